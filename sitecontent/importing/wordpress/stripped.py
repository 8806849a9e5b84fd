"""A post's HTML without WordPress's own markup, and what went with that."""

from dataclasses import dataclass, field


@dataclass
class Stripped:
    markup: str = ""
    dropped: list[str] = field(default_factory=list)  # the names of those whose output only the site can draw
    had_hidden_text: bool = False
