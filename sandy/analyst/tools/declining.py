"""The tool by which the model says that no other one serves."""

from sandy.analyst.desk import Arguments, Desk
from sandy.providers.base import Json


class NoToolFits(Arguments):
    """Call this when no other tool gives what was asked. The turn ends, and the staff member is told so and what can
    be asked."""


def no_tool_fits(desk: Desk, given: NoToolFits) -> Json:
    desk.has_declined = True
    return {}
