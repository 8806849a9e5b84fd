"""Keeps the thinking that a model writes among its text away from the visitor."""

import re

TAGS = {
    "<think>": "</think>",
    "<thinking>": "</thinking>",
    "<thought>": "</thought>",
    "<reasoning>": "</reasoning>",
    "<seed:think>": "</seed:think>",
    "[think]": "[/think]",
    "◁think▷": "◁/think▷",
}
_EVERY_TAG = (*TAGS, *TAGS.values())
_TAG = re.compile("|".join(map(re.escape, _EVERY_TAG)), re.IGNORECASE | re.ASCII)
_TAG_STARTS = {tag[:length] for tag in _EVERY_TAG for length in range(1, len(tag))}
_START_OF_A_TAG = re.compile(f"({'|'.join(map(re.escape, sorted(_TAG_STARTS)))})\\Z", re.IGNORECASE | re.ASCII)


class ThinkingFilter:
    """Takes one reply in pieces that are split anywhere, and gives back the pieces that are not thinking.

    Some chat templates write the opening tag into the prompt, so that only the closing one shows what the reply began
    with. With `may_begin_inside`, text is held until a tag or the reply's end settles that.
    """

    def __init__(self, *, may_begin_inside: bool) -> None:
        self.text = ""  # all that was given back
        self.began_inside: bool | None = None  # None: nothing has shown it yet
        self.leaked = False  # text that was given back turned out to be thinking
        self._is_holding = may_begin_inside
        self._held: list[str] = []
        self._tail = ""  # the next piece may make a tag of it
        self._closing_tag = ""  # set while inside thinking

    def take(self, piece: str) -> list[str]:
        rest = self._tail + piece
        while tag := _TAG.search(rest):
            self._keep(rest[: tag.start()])
            self._pass_tag(tag[0].lower())
            rest = rest[tag.end() :]
        start = _START_OF_A_TAG.search(rest)
        self._tail = start[0] if start else ""
        self._keep(rest.removesuffix(self._tail))
        return [] if self._is_holding else self._release()

    def thinks_apart(self) -> None:
        """The server sends thinking in a field of its own, so the text does not begin with any."""
        self._settle(began_inside=False)

    def finish(self, *, is_whole: bool) -> list[str]:
        """A reply that was cut while it was held may be all thinking, so nothing of it is given back."""
        if not is_whole:
            return [] if self._is_holding else self._release()
        self._keep(self._tail)
        if (self.text + "".join(self._held)).strip():
            self._settle(began_inside=False)
        return self._release()

    def _pass_tag(self, tag: str) -> None:
        if self._closing_tag:
            if tag == self._closing_tag:
                self._closing_tag = ""
        elif tag in TAGS:
            self._closing_tag = TAGS[tag]
            self._settle(began_inside=False)
        elif self.began_inside is None:
            self._held.clear()
            self.leaked = bool(self.text)
            self._settle(began_inside=True)

    def _settle(self, *, began_inside: bool) -> None:
        if self.began_inside is None:
            self.began_inside, self._is_holding = began_inside, False

    def _keep(self, text: str) -> None:
        if not self._closing_tag:
            self._held.append(text)

    def _release(self) -> list[str]:
        pieces = []
        for held in self._held:
            if piece := held if self.text else held.lstrip():
                pieces.append(piece)
                self.text += piece
        self._held.clear()
        return pieces
