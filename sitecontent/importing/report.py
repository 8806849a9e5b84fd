"""What an import did, or in a dry run would do."""

from dataclasses import asdict, dataclass, field

from sitecontent.differences import Differences

from .items import Skipped

MAX_LISTED = 1000
MAX_PREVIEWED_CHARS = 2_000_000
_DESCRIBED = ("skipped", "notes", "twins", "absent", "previews")


@dataclass(frozen=True)
class Titled:
    key: str
    title: str


@dataclass(frozen=True)
class Twin:
    new: Titled
    old: Titled


@dataclass(frozen=True)
class Note:
    """What a reader could not keep of an article."""

    key: str
    title: str
    text: str


@dataclass(frozen=True)
class Preview:
    """A new article has its text, and a changed one its differences."""

    key: str
    title: str
    published: bool
    text: str = ""
    differences: Differences = field(default_factory=list)

    @property
    def chars(self) -> int:
        return len(self.text) + sum(len(line) for _label, lines in self.differences for _side, line in lines)


@dataclass
class Report:
    """Keys, by what happened to them. An article can be both changed and kept, in different fields."""

    dry_run: bool = False
    read: int = 0
    created: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    unpublished: list[str] = field(default_factory=list)
    summarised: list[str] = field(default_factory=list)  # written with a summary made from the opening
    kept: dict[str, list[str]] = field(default_factory=dict)  # the fields in which an editor's version stayed
    skipped: list[Skipped] = field(default_factory=list)
    drafts: list[str] = field(default_factory=list)  # created or changed, and not published, as the source says
    notes: list[Note] = field(default_factory=list)
    twins: list[Twin] = field(default_factory=list)
    absent: list[Titled] = field(default_factory=list)  # still published, though the file holds them no more
    previews: list[Preview] = field(default_factory=list)  # in a dry run

    def __str__(self) -> str:
        counts = self.counts()
        shown = ["created", "changed", "unchanged"]
        shown += [name for name in ("unpublished", "kept", "skipped") if counts[name]]
        return ", ".join(f"{counts[name]} {name}" for name in shown) + "."

    def counts(self) -> dict[str, int]:
        names = ("created", "changed", "unchanged", "unpublished", "summarised", "kept", "skipped")
        return {name: len(getattr(self, name)) for name in names}

    def as_dict(self) -> dict[str, object]:
        """As JSON can hold it. The counts are whole, and each list stops at MAX_LISTED."""
        return {
            "dry_run": self.dry_run,
            "read": self.read,
            "counts": self.counts(),
            **{name: getattr(self, name)[:MAX_LISTED] for name in ("created", "changed", "unpublished", "drafts")},
            **{name: [asdict(each) for each in getattr(self, name)[:MAX_LISTED]] for name in _DESCRIBED},
            "lengths": {name: len(getattr(self, name)) for name in (*_DESCRIBED, "drafts")},
            "kept": [{"key": key, "fields": self.kept[key]} for key in list(self.kept)[:MAX_LISTED]],
        }
