"""The comments in which the block editor keeps a post's structure."""

import json
import re
from collections.abc import Mapping

_DELIMITER = re.compile(
    r"<!--\s+(?P<closes>/)?wp:(?P<name>[a-z0-9/_-]+)\s+(?P<settings>\{[^<>]*\}\s+)?(?P<empty>/)?-->"
)


def without_block_comments(markup: str, patterns: Mapping[str, str]) -> str:
    """A hidden block goes too. `patterns` holds the site's synced patterns by id, which posts only refer to."""
    pieces, position, hidden_depth = [], 0, 0
    for comment in _DELIMITER.finditer(markup):
        step = -1 if comment["closes"] else 0 if comment["empty"] else 1
        if hidden_depth:
            hidden_depth += step
        else:
            pieces.append(markup[position : comment.start()])
            settings = _settings(comment["settings"])
            metadata = settings.get("metadata")
            if isinstance(metadata, dict) and metadata.get("blockVisibility") is False:
                hidden_depth = max(step, 0)
            elif comment["name"] == "block":
                pieces.append(patterns.get(str(settings.get("ref")), ""))
        position = comment.end()
    return "".join(pieces) + ("" if hidden_depth else markup[position:])


def _settings(text: str | None) -> dict[str, object]:
    try:
        return dict(json.loads(text or "{}"))
    except (ValueError, RecursionError):
        return {}
