"""Keeps token estimates honest, by comparing them with what providers report."""

import threading
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from sandy.models.knowledge import CatalogState

CALLS_PER_SAMPLE = 20
DEAD_BAND = 0.1
MOST_VISITOR_SHARE = DEAD_BAND / 2
HOLD = timedelta(days=1)
LOWEST, HIGHEST = 0.4, 2.0

_sample: list[tuple[int, int]] = []
_sampling = threading.Lock()


def calibrate(estimated_tokens: int, reported_tokens: int, *, visitor_text: str = "") -> None:
    """Takes one call's input, as `core.tokens.estimate` put it and as it was billed, cached tokens included.

    The factor is stored, so every process decides alike. It moves only by more than a tenth and at most once a day,
    since each move may switch between catalog and shortlist, and so lose the prompt cache.

    `visitor_text` is the part of the input that a visitor wrote or steered. Vendors count only the whole, so a call
    is left out unless that part is too small to matter, even at a token for each of its bytes.
    """
    if len(visitor_text.encode()) > MOST_VISITOR_SHARE * min(estimated_tokens, reported_tokens):
        return
    if estimated_tokens <= 0 or reported_tokens <= 0:
        return
    with _sampling:
        _sample.append((estimated_tokens, reported_tokens))
        if len(_sample) < CALLS_PER_SAMPLE:
            return
        estimated, reported = map(sum, zip(*_sample, strict=True))
        _sample.clear()
    factor, now = min(max(reported / estimated, LOWEST), HIGHEST), timezone.now()
    CatalogState.objects.filter(Q(calibrated_at=None) | Q(calibrated_at__lt=now - HOLD)).exclude(
        token_factor__range=(factor / (1 + DEAD_BAND), factor * (1 + DEAD_BAND))
    ).update(token_factor=round(factor, 2), calibrated_at=now)


def token_factor() -> float:
    """What to multiply an estimate by."""
    return CatalogState.objects.values_list("token_factor", flat=True).first() or 1.0
