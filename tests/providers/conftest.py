import pytest

from sandy.models import AddedModel
from sandy.providers import resilience
from tests.support.shop import ANSWER, DELIVERY, WARRANTY
from tests.support.vendors import start_vendor


@pytest.fixture
def vendor(request, sandy_settings, configure, publish, monkeypatch, no_root_certificates):
    monkeypatch.setattr(resilience, "RETRY_PAUSES", (0.001, 0.001))
    scripted = start_vendor(request.param, sandy_settings)
    AddedModel.objects.create(name="local-model", vendor="compatible", input_price=1, output_price=2)
    configure(model=scripted.model_id)
    publish(**DELIVERY)
    publish(**WARRANTY)
    scripted.reads(DELIVERY["key"], ANSWER)
    yield scripted
    scripted.close()
