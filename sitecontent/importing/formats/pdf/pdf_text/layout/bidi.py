"""Turns a line as it is seen into the order in which it is read."""

import re

from ..scripts import CLUSTER, POINTS, RTL_LETTERS, RTL_MARK, backwards
from ..values import PLAIN, Piece, Style
from .habits import Habits

Styled = list[tuple[str, Style]]  # a style for each character

_RTL = f"{RTL_LETTERS}{RTL_MARK}"
_LATIN = rf"[^\W\d_{_RTL}]"
_SIGN = "[%$€£₪°#‰]"
_NUMBER = rf"{_SIGN}?\d+(?:[.,:/+-]\d+)*{_SIGN}?"
_LEFT_TO_RIGHT = re.compile(
    # A number below zero, where the dash can be nothing else.
    rf"(?<![^ ])[-−](?:\d+°[CF]?|{_NUMBER}$)|"
    # Latin words, with the numbers and signs among them, and the ends of C++, C# and Wi-Fi®.
    rf"(?:{_NUMBER}[ -]?|(?<![^ ])@)?{_LATIN}(?:[^{_RTL}]*[^\W_{_RTL}])?[{POINTS}]*(?:[+#]+(?![{_RTL}])|{_SIGN}|[®™])?"
    # A phone number may be dialled with a star or a plus, and be grouped by spaces.
    rf"|\*\d{{4}}(?!\d)|\+\d{{1,3}}(?:[ -]?\d){{7,}}|(?<!\d)0\d{{1,2}} \d{{3}} ?\d{{4}}(?!\d)|\^?{_NUMBER}"
)
_RIGHT_TO_LEFT = re.compile(rf"[{_RTL}](?:(?:(?!{_LATIN}).)*[{_RTL}])?[{POINTS}]*")
_RTL_WORD = re.compile(rf"[{RTL_LETTERS}](?:[{RTL_LETTERS}{POINTS}\"'׳״]*[{RTL_LETTERS}{POINTS}])?")
# What is no part of the English words beside it: an item's number, and a comma that stands at the left of its word.
_APART = re.compile(rf"(?<= )(?:[.()]\d{{1,3}}[()]?$|[,;:](?={_LATIN}|\d))")
_MIRRORED = str.maketrans("()[]{}<>«»", ")(][}{><»«")


def read_line(pieces: list[Piece], right_to_left: bool, habits: Habits) -> Styled:
    """`pieces` are those of one row, from left to right."""
    visual = " ".join(piece.visual for piece in pieces)
    styles = [style for piece in pieces for style in (*(piece.styles or [PLAIN] * len(piece.visual)), PLAIN)]
    apart = list(_APART.finditer(visual)) if right_to_left else []
    for marker in reversed(apart):
        visual = visual[: marker.start()] + RTL_MARK + visual[marker.start() :]
        styles.insert(marker.start(), PLAIN)
    if habits.spells_forwards:
        visual = _RTL_WORD.sub(lambda word: backwards(word[0]), visual)
    order = _from_the_right(visual, 0, len(visual)) if right_to_left else _from_the_left(visual)
    mirrored = visual.translate(_MIRRORED) if habits.mirrors_brackets else visual
    return [((mirrored if turned else visual)[at], styles[at]) for at, turned in order if visual[at] != RTL_MARK]


def text_of(styled: Styled) -> str:
    return "".join(char for char, _style in styled)


def _from_the_left(visual: str) -> list[tuple[int, bool]]:
    order = [(at, False) for at in range(len(visual))]
    for run in _RIGHT_TO_LEFT.finditer(visual):
        start, end = _with_brackets(visual, *run.span(), 0, len(visual))
        order[start:end] = _from_the_right(visual, start, end)
    return order


def _from_the_right(visual: str, start: int, end: int) -> list[tuple[int, bool]]:
    """Each character's place in `visual`, and whether it was turned around."""
    units: list[tuple[int, int, bool]] = []
    at = start
    for run in _LEFT_TO_RIGHT.finditer(visual, start, end):
        run_start, run_end = _with_brackets(visual, max(at, run.start()), run.end(), at, end)
        units += [(*cluster.span(), True) for cluster in CLUSTER.finditer(visual, at, run_start)]
        units.append((run_start, run_end, False))
        at = run_end
    units += [(*cluster.span(), True) for cluster in CLUSTER.finditer(visual, at, end)]
    return [(at, turned) for first, last, turned in reversed(units) for at in range(first, last)]


def _with_brackets(visual: str, start: int, end: int, least: int, most: int) -> tuple[int, int]:
    """A run takes the bracket or quotation mark beside it whose partner it holds, as in "Pay (beta)"."""
    for opening, closing in ("()", "[]", '""'):
        run = visual[start:end]
        unpaired = run.count(opening) % 2 if opening == closing else run.count(opening) - run.count(closing)
        if unpaired > 0 and end < most and visual[end] == closing:
            end += 1
        elif unpaired and start > least and visual[start - 1] == opening:
            start -= 1
    return start, end
