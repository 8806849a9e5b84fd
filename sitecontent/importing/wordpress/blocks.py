"""The comments in which the block editor keeps a post's structure."""

import json
import re
from collections.abc import Mapping

from sitecontent.importing import files

from .stripped import Stripped

_DELIMITER = re.compile(
    r"<!--\s+(?P<closes>/)?wp:(?P<name>[a-z0-9/_-]+)\s+(?P<settings>\{[^<>]*\}\s+)?(?P<empty>/)?-->"
)


def without_block_comments(markup: str, patterns: Mapping[str, str]) -> Stripped:
    """A hidden block goes too. `patterns` holds the site's synced patterns by id, which posts only refer to."""
    result = Stripped()
    pieces, position, hidden_depth, filled_in = [], 0, 0, 0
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
                result.had_hidden_text = True
            elif comment["name"] == "block" and str(settings.get("ref")) in patterns:
                pieces.append(patterns[str(settings["ref"])])
                files.check_size(filled_in := filled_in + len(pieces[-1]), files.MAX_PAGE_BYTES)
            elif comment["empty"]:
                result.dropped.append(comment["name"])
        position = comment.end()
    result.markup = "".join(pieces) + ("" if hidden_depth else markup[position:])
    return result


def _settings(text: str | None) -> dict[str, object]:
    try:
        return dict(json.loads(text or "{}"))
    except (ValueError, RecursionError):
        return {}
