"""A number in each of the ways that Word counts."""

from string import ascii_lowercase

_HEBREW_LETTERS = "אבגדהוזחטיכלמנסעפצקרשת"
_HEBREW_VALUES = (*range(1, 10), *range(10, 100, 10), *range(100, 500, 100))
_HEBREW = tuple(zip(_HEBREW_VALUES, _HEBREW_LETTERS, strict=True))[::-1]
_ROMAN_VALUES = (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1)
_ROMAN = tuple(zip(_ROMAN_VALUES, ["m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"], strict=True))
_MAX_IN_LETTERS = 4000


def numeral(count: int, system: str) -> str:
    """`system` is a `numFmt`. One that is not known gives digits."""
    if system in ("none", "bullet"):
        return ""
    if not 0 < count < _MAX_IN_LETTERS:
        return str(count)
    match system:
        case "hebrew1":
            return _added_up(count, _HEBREW).replace("יה", "טו").replace("יו", "טז")
        case "hebrew2":  # the alphabet, with a ת in front for each time that it ran out
            rounds, place = divmod(count - 1, len(_HEBREW_LETTERS))
            return "ת" * rounds + _HEBREW_LETTERS[place]
        case "lowerLetter" | "upperLetter":
            rounds, place = divmod(count - 1, len(ascii_lowercase))
            letters = ascii_lowercase[place] * (rounds + 1)
        case "lowerRoman" | "upperRoman":
            letters = _added_up(count, _ROMAN)
        case _:
            return f"{count:02}" if system == "decimalZero" else str(count)
    return letters.upper() if system.startswith("upper") else letters


def _added_up(count: int, signs: tuple[tuple[int, str], ...]) -> str:
    written = ""
    for worth, sign in signs:
        times, count = divmod(count, worth)
        written += sign * times
    return written
