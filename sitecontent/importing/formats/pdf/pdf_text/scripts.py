"""Letters by their direction."""

import re

RTL_LETTERS = "\u05d0-\u05f2\u0620-\u064a\u066e-\u06d3"
POINTS = "\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u064b-\u065f"  # which sit on a letter
RTL_MARK = "\u200f"
RTL_LETTER = re.compile(f"[{RTL_LETTERS}]")
LTR_LETTER = re.compile(rf"[^\W\d_{RTL_LETTERS}]")
CLUSTER = re.compile(f".[{POINTS}]*", re.DOTALL)


def backwards(text: str) -> str:
    """Each letter keeps its points after it."""
    return "".join(reversed(CLUSTER.findall(text)))
