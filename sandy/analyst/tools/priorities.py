"""The tools that score, and that say how far a score depends on its weights."""

from collections import Counter
from dataclasses import asdict, replace

from django.utils.translation import gettext as _
from pydantic import Field

from sandy.agent.tools import ToolError
from sandy.analyst.desk import Arguments, Desk
from sandy.core import scoring, sensitivity
from sandy.insights.items import KINDS, Board
from sandy.providers.base import Json

from .lookups import KindName, Limit, period_of

LEADERS_SHOWN = 3


class RankByPriorities(Arguments):
    """Ranks topics as guides to write, or articles as guides to mend, under the staff's saved weights. Name criteria in
    `more` or `less` only where the question says what matters: their weights are doubled or halved."""

    kind: KindName
    more: list[str] = []
    less: list[str] = []
    limit: Limit = 3


def rank_by_priorities(desk: Desk, given: RankByPriorities) -> Json:
    board = desk.board(KINDS[given.kind])
    criteria = sensitivity.emphasise(board.criteria, given.more, given.less)
    ranking = board.ranking(criteria)
    reasons = Counter(each.reason for each in ranking.excluded)
    return {
        "weights": {each.name: each.weight for each in criteria},
        "ranked": len(ranking.ranked),
        "tied_for_first": len(ranking.leaders) > 1,
        "items": [_scored(desk, board, each) for each in ranking.ranked[: given.limit]],
        "excluded": [{"reason": reason, "count": count} for reason, count in reasons.items()],
        **period_of(KINDS[given.kind]),
    }


class CompareItems(Arguments):
    """Scores items of one kind against each other, on the scale and weights of their ranking."""

    ids: list[str] = Field(min_length=2, max_length=6)


def compare_items(desk: Desk, given: CompareItems) -> Json:
    kinds, items = zip(*map(desk.item, dict.fromkeys(given.ids)), strict=True)
    if len(items) < 2 or any(kind is not kinds[0] for kind in kinds):
        raise ToolError("Give two or more different items, all topics or all articles.")
    board = desk.board(kinds[0])
    # The ranking's bounds come from its own items, and would make a tie of two left-out ones that lie past them.
    outside = [item.fields for item in items if item.left_out]
    criteria = [
        replace(each, upper=max([each.upper, *(fields.get(each.name) or 0 for fields in outside)]))
        for each in board.criteria
    ]
    ranking = scoring.rank({item.id: item.fields for item in items}, criteria)
    scores = [each.score for each in ranking.ranked]
    return {
        "items": [_scored(desk, board, each) for each in ranking.ranked],
        "margin": scores[0] - scores[1] if len(scores) > 1 else None,
        "tied_for_first": len(ranking.leaders) > 1,
        "excluded": [desk.named(board.item(each.id)) | {"reason": each.reason} for each in ranking.excluded],
        "left_out": [desk.named(item) | {"reason": item.left_out} for item in items if item.left_out],
        **period_of(kinds[0]),
    }


class AnalyzeWeightSensitivity(Arguments):
    """The top of a ranking as one criterion's weight moves from zero to triple, and the weight at which the winner
    flips."""

    kind: KindName
    criterion: str


def analyze_weight_sensitivity(desk: Desk, given: AnalyzeWeightSensitivity) -> Json:
    board = desk.board(KINDS[given.kind])
    steps = [
        {"weight": step.weight, "items": [_placed(desk, board, each) for each in step.ranking.ranked[:LEADERS_SHOWN]]}
        for step in sensitivity.sweep(board.candidates, board.criteria, given.criterion)
    ]
    flip = sensitivity.flip_point(board.candidates, board.criteria, given.criterion)
    leaders = board.ranking().leaders
    about = {"steps": steps} | period_of(KINDS[given.kind])
    return _leaders(desk, board, leaders) | _flip(desk, board, given.criterion, flip) | about


class WeightRobustnessReport(Arguments):
    """How firm first place is: its margin, and for each criterion the weight at which another item would win."""

    kind: KindName


def weight_robustness_report(desk: Desk, given: WeightRobustnessReport) -> Json:
    board = desk.board(KINDS[given.kind])
    report = sensitivity.robustness(board.candidates, board.criteria)
    return _leaders(desk, board, report.leaders) | {
        "runner_up": desk.named(board.item(report.runner_up)) if report.runner_up else None,
        "margin": report.margin,
        "flips": [_flip(desk, board, name, flip) for name, flip in report.flips.items()],
        **period_of(KINDS[given.kind]),
    }


def _leaders(desk: Desk, board: Board, leaders: tuple[str, ...]) -> Json:
    named = [desk.named(board.item(leader)) for leader in leaders[:LEADERS_SHOWN]]
    result: Json = {"leaders": named, "tied_for_first": len(leaders) > 1}
    if len(leaders) != 1:
        result["problem"] = _("There is no single winner to unseat.")
    return result


def _flip(desk: Desk, board: Board, criterion: str, flip: sensitivity.Flip | None) -> Json:
    return {
        "criterion": criterion,
        "weight": next(each.weight for each in board.criteria if each.name == criterion),
        "flips_at": flip and flip.at,
        "change": flip and flip.change,
        "new_winner": desk.named(board.item(flip.new_winner)) if flip and flip.new_winner else None,
    }


def _placed(desk: Desk, board: Board, scored: scoring.Scored) -> Json:
    return desk.named(board.item(scored.id)) | {"rank": scored.rank, "score": scored.score}


def _scored(desk: Desk, board: Board, scored: scoring.Scored) -> Json:
    return _placed(desk, board, scored) | {"components": [*map(asdict, scored.components)], "missing": scored.missing}
