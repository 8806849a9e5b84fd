"""What the id of an OpenAI model tells about it, for the models that the catalog does not list."""

import re

# Also as a gateway or a fine-tuning spells it. Azure writes GPT-3.5 as "gpt-35", which is no 35th generation.
_GPT = re.compile(r"(?:^|[/:])gpt-(\d)(?:\.(\d+))?(?!\d)(?:-([a-z]+))?", re.IGNORECASE)
_O_SERIES = re.compile(r"(?:^|[/:])o\d(?:-|$)", re.IGNORECASE)


def generation(model_id: str) -> tuple[int, int] | None:
    """(5, 6) for gpt-5.6-luna, and None for an id that is not of OpenAI's making."""
    if gpt := _GPT.search(model_id):
        return int(gpt[1]), int(gpt[2] or 0)
    return (5, 0) if _O_SERIES.search(model_id) else None  # the o series takes what GPT-5 takes


def refuses_max_tokens(model_id: str) -> bool:
    return _is_from(model_id, (5, 0))


def charges_for_cache_writes(model_id: str) -> bool:
    return _is_from(model_id, (5, 6))


def needs_reasoning_off(model_id: str) -> bool:
    """Chat completions, the API that Sandy speaks, give the newer models no tools while they reason."""
    return _is_from(model_id, (5, 6)) and not cannot_stop_reasoning(model_id)


def cannot_stop_reasoning(model_id: str) -> bool:
    """Such a model gets no tools on chat completions."""
    gpt, version = _GPT.search(model_id), generation(model_id)
    size = (gpt[3] or "").lower() if gpt else ""
    return size == "astra" or (version, size) == ((6, 1), "sol") or version in ((6, 2), (6, 3))


def _is_from(model_id: str, first: tuple[int, int]) -> bool:
    return (generation(model_id) or (0, 0)) >= first
