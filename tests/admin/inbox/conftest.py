import pytest

from sandy.models import Config
from tests.support.help_desk import Supporter
from tests.support.receivers import set_mail_server


@pytest.fixture
def dana(db):
    Config.objects.update_or_create(pk=Config.ONLY_ROW, defaults={"inbox": True})
    return Supporter("dana", "Dana")


@pytest.fixture
def yossi(db):
    return Supporter("yossi")


@pytest.fixture
def no_mail_server(settings):
    set_mail_server(settings, "localhost", 25)
