import pytest

from config.starting import welcome
from sandy.models import Config


@pytest.mark.parametrize(
    ("model", "words"),
    [("claude-haiku-4-5", "claude-haiku-4-5\n"), ("gpt-6-luna", "until SANDY_OPENAI_API_KEY")],
)
def test_the_banner_asks_only_for_a_key_that_is_missing(transactional_db, sandy_settings, model, words):
    sandy_settings(ANTHROPIC_API_KEY="dummy", ANTHROPIC_BASE_URL="http://127.0.0.1:1")
    Config(pk=1, model=model).save()

    banner = welcome("http://127.0.0.1:8000", None)

    assert words in banner and "ANTHROPIC" not in banner
