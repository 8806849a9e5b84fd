"""Hands on the questions that a reader knows its article answers, as search aids."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from sitecontent.models import Article
from sitecontent.signals import aids_offered


def offer_aids(asks: Mapping[str, Sequence[str]]) -> None:
    """`asks` is by the keys of articles that were just written."""
    lines = [json.dumps({"key": key, "asks": questions}) for key, questions in asks.items() if questions]
    if not lines:
        return
    with TemporaryDirectory(prefix="sitecontent-") as folder:
        path = Path(folder, "aids.jsonl")
        path.write_text("\n".join(lines), encoding="utf-8")
        aids_offered.send_robust(sender=Article, path=path)
