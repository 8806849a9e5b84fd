import pytest

from sandy.providers.thinking import TAGS, ThinkingFilter


def every_split(text):
    return [[text], list(text), *([text[:at], text[at:]] for at in range(1, len(text)))]


def shown(pieces, *, may_begin_inside, is_whole=True):
    thinking = ThinkingFilter(may_begin_inside=may_begin_inside)
    given = [text for piece in pieces for text in thinking.take(piece)] + thinking.finish(is_whole=is_whole)
    assert "".join(given) == thinking.text
    return thinking.text


@pytest.mark.parametrize("may_begin_inside", [False, True])
@pytest.mark.parametrize(
    ("written", "expected"),
    [
        *((f"{opening}\nsecret\n{closing}\n\nשלום", "שלום") for opening, closing in TAGS.items()),
        ("\n [THINK]secret[/THINK]שלום", "שלום"),
        ("<think></think>שלום <think>secret</think>רב", "שלום רב"),
        ("<think>a < b, <think> and </thought> secret</think>שלום", "שלום"),
        ("<think>secret</think>שלום</think>", "שלום"),
        ("<think>secret, never closed </thi", ""),
        ("</think>\nשלום", "שלום"),
        ("<<think>secret</think>3", "<3"),
        ("a < b, <thinker>, [the link](/a) and <th", "a < b, <thinker>, [the link](/a) and <th"),
    ],
)
def test_thinking_is_left_out_wherever_the_pieces_are_split(written, expected, may_begin_inside):
    assert {shown(pieces, may_begin_inside=may_begin_inside) for pieces in every_split(written)} == {expected}


def test_a_reply_may_begin_inside_its_thinking():
    assert {shown(pieces, may_begin_inside=True) for pieces in every_split("secret\n</think>\n\nשלום")} == {"שלום"}
    assert shown(["secret, and cut"], may_begin_inside=True, is_whole=False) == ""


def test_only_what_may_become_a_tag_is_delayed():
    thinking = ThinkingFilter(may_begin_inside=False)

    assert [thinking.take(piece) for piece in ("שלום <t", "able> רב")] == [["שלום "], ["<table> רב"]]
