"""Visitors who keep asking, whatever happens to the site."""

import threading
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

from benchmarks.harness.script import shuffled_questions
from benchmarks.harness.visitors import CHAT, Visit, visit

VISITORS_FOR_A_PROCESS = 4
PAUSE_SECONDS = 0.2


@dataclass(kw_only=True)
class TimedVisit(Visit):
    url: str
    began_at: float = field(default_factory=time.monotonic)


class Traffic:
    """Runs inside a `with` block, which ends once every visitor has had an answer or a refusal."""

    def __init__(self, urls: Iterable[str]) -> None:
        self.visits: list[TimedVisit] = []
        self._questions = shuffled_questions()
        self._is_over = threading.Event()
        self._visitors = [
            threading.Thread(target=self._keep_asking, args=[url], daemon=True)
            for url in urls
            for _ in range(VISITORS_FOR_A_PROCESS)
        ]

    def __enter__(self) -> Self:
        for visitor in self._visitors:
            visitor.start()
            time.sleep(PAUSE_SECONDS)  # so that a fault meets answers at every stage
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        self._is_over.set()
        if not failure:
            for visitor in self._visitors:
                visitor.join()

    def listening(self) -> list[TimedVisit]:
        """Those whose question was taken, and whose answer has not ended."""
        return [each for each in self.visits if each.message_id and not each.ended_at]

    def answering_since(self, moment: float) -> set[str]:
        """The web processes in which the model has answered a question that was asked after `moment`."""
        asked = [each for each in self.visits if each.began_at > moment]
        return {each.url for each in asked if each.outcome == "answered"}

    def _keep_asking(self, url: str) -> None:
        while not self._is_over.wait(PAUSE_SECONDS):
            self.visits.append(asking := TimedVisit(question=next(self._questions), url=url))
            visit(url + CHAT, [asking], at_once=1)
