from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from sandy.core.guards.links import HOLD_LIMIT, LinkGuard, guard_links, urls_in
from sandy_text.urls import canonical

BASE = "https://site.example"
OK = f"{BASE}/guides/sms"
BAD = "https://made-up.com/a"
HEBREW = f'{BASE}/דו"ח_(שנתי)'
ALLOWED = {canonical(url) for url in (OK, HEBREW, "mailto:help@site.example")}
RENDERER = MarkdownIt("gfm-like")
RENDERER.linkify.set({"fuzzy_link": True, "fuzzy_email": True})


def guarded(text):
    return guard_links(text, ALLOWED, BASE)


def streamed(pieces):
    """As the chat does it: only the addresses that the guard names are looked up."""
    guard = LinkGuard(BASE)
    readies = [*map(guard.take, pieces), guard.rest()]
    return [guard.clean(ready, guard.urls(ready) & ALLOWED) for ready in readies]


def rendered_targets(text):
    tokens = [child for block in RENDERER.parse(text) for child in block.children or []]
    assert not [token for token in tokens if token.type == "image"]
    assert not [token for token in tokens if token.type == "html_inline" and token.content.startswith(("<a ", "<img"))]
    return {canonical(token.attrs["href"], BASE) for token in tokens if token.type == "link_open"}


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (f"ראו [כאן]({BAD}).", "ראו כאן."),
        (f'[כאן]({BAD} "כותרת (א")', "כאן"),
        (f"[כאן](<{BAD} b>)", "כאן"),
        (f"[א [ב] ג]({BAD})", "א [ב] ג"),
        (f"[{BAD}]({BAD})", ""),
        (f"[כאן][1]\n\n[1]: {BAD} 'כותרת'\n", "כאן\n\n\n"),
        (f"<{BAD}>", ""),
        (f"![לוגו]({BAD})", "לוגו"),
        (f'<a class="x" href="{BAD}">לוחצים כאן</a>', "לוחצים כאן"),
        ("<img src=x onerror=alert(1)>", ""),
        ("[כאן](javascript:alert(1))", "כאן"),
        (f"ב-{BAD}, ובmade-up.co.il.", "ב-, וב."),
        ("(www.made-up.zone) a@made-up.com", "() "),
        ("ראו /guides/other.", "ראו ."),
        (f"`curl {BAD} -v`", "`curl  -v`"),
        (f"```\ncurl {BAD}\n```\n", "```\ncurl \n```\n"),
        (f"made-up.[com]({BAD})", ""),
        (f"[[א]]({BAD})(other)", "[א] (other)"),
        (f"{OK}.made-up.com {OK}?next=1 {BASE}@made-up.com", "  "),
        ("main.py ASP.NET", "main\\.py ASP\\.NET"),
        (" ```\nx\n```\n[א](other)", " ```\nx\n```\nא"),
        ("Node.js/https://made-up.zone", "Node.js/"),
        (f"`{OK}`{BAD}`", f"`{OK}` `"),
    ],
)
def test_an_address_that_is_not_allowed_goes_and_its_label_stays(text, shown):
    assert guarded(text) == shown


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ('[כאן](/guides/sms/ "כותרת")', f"[כאן]({OK}/)"),
        (f"[כאן]({OK}?utm_source=x#top)", f"[כאן]({OK}#top)"),
        (f"ב-{OK}.", f"ב-[{OK}]({OK})."),
        ("ב-/guides/sms", f"ב-[/guides/sms]({OK})"),
        ("site.example/guides/sms", f"[site.example/guides/sms]({OK})"),
        ("help@site.example", "[help@site.example](mailto:help@site.example)"),
        (f"<{OK}>", f"[{OK}]({OK})"),
        (f"![לוגו]({OK})", f"[לוגו]({OK})"),
        (f"<a href='{OK}'>כאן</a>", f"[כאן]({OK})"),
        (f"[made-up.com]({OK})", f"[{OK}]({OK})"),
        (f"[![א]({BAD})]({OK})", f"[א]({OK})"),
        (f"[1]: {OK}\n\n[כאן][1]", f"[1]({OK})\n\n[כאן]({OK})"),
        (f"[כאן][1]\n\n[1]: {OK}", f"כאן\n\n[כאן]({OK})"),
        (f"`curl {OK} -v`", f"`curl {OK} -v`"),
        (f"1. כך:\n   ```\n   {OK}\n   ```\n{OK}", f"1. כך:\n   ```\n   {OK}\n   ```\n[{OK}]({OK})"),
    ],
)
def test_an_allowed_address_survives(text, shown):
    assert guarded(text) == shown


@pytest.mark.parametrize("url", [HEBREW, quote(HEBREW, safe=":/"), quote(HEBREW, safe=":/").lower()])
def test_a_hebrew_address_is_accepted_raw_and_in_either_encoding(url):
    assert rendered_targets(guarded(f"[דוח]({url})")) == rendered_targets(guarded(f"({url}).")) == {canonical(HEBREW)}


def test_an_email_at_an_ip_address_is_no_link():
    assert guarded("כתבו אל help@203.0.113.7") == "כתבו אל help\\@203.0.113.7"
    assert rendered_targets(guarded("help@203.0.113.7")) == set()


def test_what_was_removed_is_listed():
    guard = LinkGuard(BASE)
    guard.clean(f"[א]({BAD}) {OK} made-up.net", ALLOWED)
    assert guard.removed == [BAD, "made-up.net"]


def test_addresses_are_found_in_every_form_of_a_read_text():
    text = f'[א](/a) <{BASE}/b> `{BASE}/c`\n[1]: {BASE}/d\n<a href="/e">ה</a> דוא"ל:help@site.example'
    assert urls_in(text, BASE) == {f"{BASE}/{page}" for page in "abcde"} | {"mailto:help@site.example"}


def test_plain_text_streams_word_by_word():
    assert streamed(["אפשר לש", "לוח ו/או", " 24/7"]) == ["אפשר ", "לשלוח ", "ו/או ", "24/7"]


def test_an_open_bracket_is_held_only_to_the_end_of_its_line():
    assert streamed(["א [ב ג", " ד\nה"]) == ["א ", "[ב ג ד\n", "ה"]


@pytest.mark.parametrize("text", ["[" + "מילה " * 900, "א" * 4500, "a" * (HOLD_LIMIT - 1) + ".com " + BAD])
def test_text_past_the_limit_is_released_and_still_guarded(text):
    shown = streamed(text[at : at + 50] for at in range(0, len(text), 50))
    assert len(shown[-1]) < HOLD_LIMIT
    assert "".join(shown) == guarded(text)
    assert not rendered_targets("".join(shown))


FRAGMENTS = [
    *"[]()<>!\\`*_\"':./@|#- \n",
    *[
        "](",
        "]: ",
        "][",
        "\n\n",
        "```",
        "\n```\n",
        "~~~",
        "    ",
        "\n- ",
        "\n> ",
        "&#46;",
        "\u200f",
        "א",
        "ב-",
        "x",
        "1",
    ],
    *[OK, BAD, HEBREW, "/guides/sms", "/x", "made-up", ".com", ".py", "www.", "https://", "//", "mailto:", "foo:"],
    *["help@site.example", f"[א]({OK})", f"[א]({BAD})", f"<{BAD}>", "<a href=", "</a>", "<img src=", f"`{OK}`"],
]
MARKDOWN = st.lists(st.sampled_from(FRAGMENTS), max_size=16).map("".join)


@settings(max_examples=300)
@given(MARKDOWN, st.sets(st.integers(0, 120)))
def test_the_result_is_the_same_however_the_stream_is_cut(text, cuts):
    edges = [0, *sorted(cuts), None]
    pieces = [text[edges[at] : edges[at + 1]] for at in range(len(edges) - 1)]
    assert "".join(streamed(pieces)) == "".join(streamed(text)) == guarded(text)


@settings(max_examples=500)
@given(MARKDOWN)
def test_a_renderer_finds_no_other_link_in_the_result(text):
    assert rendered_targets(guarded(text)) <= ALLOWED


@given(st.text(alphabet="אבג ab12,*_#>-!?\n\t()'\"🌍"))
def test_text_with_no_link_is_unchanged(text):
    assert guarded(text) == text
