"""One question's calls to one model: metered, retried where that is safe, traced, and reported when they fail."""

from collections import defaultdict
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import dataclass

from django.utils.module_loading import import_string

from sandy.agent import loop
from sandy.agent.events import Ended, LoopEvent
from sandy.agent.tools import Tool
from sandy.alerts import raise_alert
from sandy.conf import Credentials, deployment
from sandy.models import Alert, Config, Purpose
from sandy.providers.base import Fault, ModelSpec, Provider, ProviderError, Request
from sandy.providers.catalog import DEMO
from sandy.providers.clients import WIRE_FORMATS, client_for
from sandy.providers.resilience import Breaker, ResilientProvider
from sandy.spend import MeteredProvider
from sandy.threads import in_thread

from .trace import Trace

# Staff have their own, so that a failing model under test cannot put visitors on quotes. So does the job that writes
# search aids, which must not shut the playground. Vendors behind one gateway may share credentials, and fail apart.
_breakers: defaultdict[tuple[str, Credentials | None, Purpose | None], Breaker] = defaultdict(Breaker)


@dataclass(frozen=True, kw_only=True)
class ModelSession:
    model: ModelSpec
    provider: Provider
    meter: MeteredProvider
    breaker: Breaker

    async def run_loop(
        self,
        opening: Request,
        tools: Sequence[Tool],
        trace: Trace,
        *,
        max_calls: int,
        objection: loop.Objection | None = None,
    ) -> AsyncGenerator[LoopEvent, None]:
        steps = loop.run_loop(self.provider, opening, tools, max_calls=max_calls, objection=objection)
        async with aclosing(steps) as events:
            async for event in events:
                trace.note(event)
                if isinstance(event, Ended):
                    await self.finish(event.error)
                yield event

    async def finish(self, error: ProviderError | None = None) -> None:
        if error:
            await in_thread(self._alert_staff, error)
        else:
            self.breaker.succeeded()

    def _alert_staff(self, error: ProviderError) -> None:
        """Only of a vendor's fault. The meter tells them of ceilings and Redis."""
        if error.fault is Fault.KEY:
            raise_alert(Alert.Kind.KEY_REJECTED, subject=self.model.vendor, detail=error.detail)
        elif error.fault is Fault.REQUEST:
            raise_alert(Alert.Kind.REQUEST_REFUSED, subject=self.model.id, detail=error.detail)
        elif self.breaker.tripped and error.fault in (Fault.BUSY, Fault.UNREACHABLE, Fault.BROKEN):
            raise_alert(Alert.Kind.OUTAGE, subject=self.model.vendor, detail=error.detail)


def open_session(
    model: ModelSpec,
    config: Config,
    purpose: Purpose,
    exchange_id: int | None = None,
    *,
    demo: Provider | None = None,
    payer: str = "",
) -> ModelSession:
    """`demo` plays the demo model, since only the caller knows its own tools."""
    inner = demo if demo and model.vendor == DEMO else client_for(model.vendor)
    meter = MeteredProvider(inner, config=config, purpose=purpose, exchange_id=exchange_id, payer=payer)
    apart = purpose if purpose in (Purpose.VISITOR, Purpose.AIDS) else None
    breaker = _breakers[model.vendor, deployment().credentials.get(model.vendor), apart]
    return ModelSession(model=model, provider=ResilientProvider(meter, breaker), meter=meter, breaker=breaker)


def import_sdks() -> None:
    """An SDK takes a second to import, which would otherwise hold up every stream at the first question."""
    for vendor in deployment().credentials:
        import_string(WIRE_FORMATS[vendor])
