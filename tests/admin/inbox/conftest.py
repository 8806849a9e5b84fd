import pytest

from sandy.models import Config
from tests.support.help_desk import Supporter


@pytest.fixture
def dana(db):
    Config.objects.update_or_create(pk=Config.ONLY_ROW, defaults={"inbox": True})
    return Supporter("dana", "Dana")


@pytest.fixture
def yossi(db):
    return Supporter("yossi")


@pytest.fixture
def no_mail_server(settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
