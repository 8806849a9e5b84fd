"""What the owner is told of a PDF, or of some of its pages, that could not be read."""

from itertools import groupby

from django.utils.translation import gettext as _

from sitecontent.importing.items import SourceError

from .pdf_text.outcome import Limits, Loss, Refusal


def refused(refusal: Refusal, limits: Limits) -> SourceError:
    messages = {
        Refusal.DAMAGED: _("It is not a PDF file, or it is damaged."),
        Refusal.PASSWORD: _("It is protected by a password. Save a copy without one."),
        Refusal.SCAN: _("It is a scan or a picture, with no text to read. Run it through OCR, or import the original."),
        Refusal.GARBLED: _(
            "Its text is garbled: its fonts do not say which letters they draw. Export it again from the original."
        ),
        Refusal.EMPTY: _("It holds no text."),
        Refusal.TOO_MANY_PAGES: _("It is over the limit of %(limit)d pages. Split it.") % {"limit": limits.pages},
        Refusal.TOO_LONG: _("Its text is over the limit of %(limit)d characters. Split it.") % {"limit": limits.chars},
        Refusal.TOO_SLOW: _("Reading it took too long. It may be damaged: export it again, or split it."),
        Refusal.TOO_HEAVY: _("Reading it took too much memory. It may be damaged: export it again, or split it."),
    }
    return SourceError(messages[refusal])


def notes_on(losses: dict[str, list[int]]) -> tuple[str, ...]:
    messages = {
        Loss.SCAN: _("Pages that are a scan or a picture, whose content was not read: %(pages)s."),
        Loss.GARBLED: _("Pages left out because their text is garbled: %(pages)s."),
        Loss.DAMAGED: _("Pages left out because they are damaged: %(pages)s."),
        Loss.LETTERS: _("Pages with some garbled characters, which are shown as �: %(pages)s."),
        Loss.HIDDEN: _("Pages with invisible text, which was left out: %(pages)s."),
        Loss.SLANTED: _("Pages with slanted or sideways text, which was left out: %(pages)s."),
        Loss.FILLED_IN: _("Pages with filled-in fields or typed comments, which were left out: %(pages)s."),
    }
    return tuple(message % {"pages": _ranges(losses[loss])} for loss, message in messages.items() if loss in losses)


def _ranges(pages: list[int]) -> str:
    runs = ([page for _at, page in run] for _key, run in groupby(enumerate(pages), lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
