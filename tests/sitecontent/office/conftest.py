import pytest


@pytest.fixture(autouse=True)
def _in_english(english):
    """The tests read the notes."""
