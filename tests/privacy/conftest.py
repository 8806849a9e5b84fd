import pytest

from sandy.inbox.staff_actions import Colleague
from tests.admin.conftest import operator  # noqa: F401  (a fixture)
from tests.support.editing import member


@pytest.fixture
def colleague(db):
    return Colleague(member("noa.login"), "נועה")
