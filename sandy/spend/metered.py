"""A provider whose every call is reserved before it is made, and settled however it ends."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from dataclasses import dataclass, replace

from sandy.alerts import raise_alert
from sandy.core.money import Bill, Prices, Usage, bill, worst_case
from sandy.models import Alert, Config, Purpose
from sandy.providers import retirement
from sandy.providers.base import Completion, Fault, PromptCounted, Provider, ProviderError, Request, StreamEvent
from sandy.threads import in_thread

from .reservations import Reservation, reserve, settle


@dataclass(frozen=True, kw_only=True)
class MeteredCall:
    usage: Usage | None  # None: the vendor did not report all of it
    cost: int  # nanodollars


@dataclass(kw_only=True)
class _CallState:
    """What is known so far about one call."""

    request: Request
    prices: Prices  # those of the longest prompt that the request can be
    bound: Bill
    reservation: Reservation | None = None
    may_be_billed: bool = False
    prompt: Usage | None = None
    usage: Usage | None = None

    def owed(self) -> Bill:
        known = self.usage or self.prompt
        if not known:
            return self.bound if self.may_be_billed else Bill()
        prices = self.request.model.prices_for(known.prompt) or self.prices
        return bill(self.usage or replace(known, output=self.request.most_output_tokens()), prices)


class MeteredProvider:
    """Made for one question. Afterwards `calls` and `cost` say what it spent."""

    def __init__(
        self, inner: Provider, *, config: Config, purpose: Purpose, exchange_id: int | None, payer: str = ""
    ) -> None:
        self.inner = inner
        self.config = config
        self.purpose = purpose
        self.exchange_id = exchange_id
        self.payer = payer
        self.calls: list[MeteredCall] = []

    @property
    def cost(self) -> int:
        return sum(call.cost for call in self.calls)

    async def stream(self, request: Request) -> AsyncGenerator[StreamEvent, None]:
        if retirement.has_come(request.model.retires_on):
            raise ProviderError(Fault.RETIRED, request.model.id)
        call = await self._price(request)
        began = False
        try:
            await _uninterrupted(self._reserve, call)
            call.may_be_billed = True
            async with aclosing(self.inner.stream(request)) as events:
                async for event in events:
                    began = True
                    if isinstance(event, Completion):
                        call.usage = _credible(event.usage)
                        break
                    if isinstance(event, PromptCounted):
                        call.prompt = _credible(event.usage)
                    yield event
                else:
                    raise ProviderError(Fault.BROKEN, "no completion")
        except ProviderError as error:
            call.may_be_billed = began or error.may_be_billed
            raise
        finally:
            if call.reservation:
                await _uninterrupted(self._settle, call)
        yield event

    async def _price(self, request: Request) -> _CallState:
        tokens, model = request.most_prompt_tokens(), request.model
        prices = model.prices_for(tokens)
        if prices is None or model.prices is None:
            await in_thread(raise_alert, Alert.Kind.NO_PRICE, subject=model.id, exchange_id=self.exchange_id)
            raise ProviderError(Fault.NO_PRICE, model.id)
        # The prompt may turn out to be in either tier.
        bounds = [worst_case(tokens, request.most_output_tokens(), tier) for tier in {prices, model.prices}]
        return _CallState(request=request, prices=prices, bound=max(bounds, key=lambda bound: bound.total))

    def _reserve(self, call: _CallState) -> None:
        call.reservation = reserve(
            call.bound.total,
            config=self.config,
            purpose=self.purpose,
            model=call.request.model.id,
            exchange_id=self.exchange_id,
            payer=self.payer,
            question_cost=self.cost,
        )

    def _settle(self, call: _CallState) -> None:
        assert call.reservation
        owed = call.owed()
        self.calls.append(MeteredCall(usage=call.usage, cost=owed.total))
        estimated = call.may_be_billed and not call.usage
        settle(call.reservation, owed, call.usage or call.prompt, estimated=estimated)


def _credible(usage: Usage | None) -> Usage | None:
    """Some servers report zeros where they did not count. No real call is free of tokens."""
    if usage is None:
        return None
    counts = vars(usage).values()
    return usage if min(counts) >= 0 and any(counts) else None


async def _uninterrupted(function: Callable[[_CallState], None], call: _CallState) -> None:
    """Runs `function` on a thread to its end. A cancellation that comes meanwhile is raised afterwards."""
    work = asyncio.ensure_future(in_thread(function, call))
    cancellation = None
    while not work.done():
        try:
            await asyncio.wait([work])
        except asyncio.CancelledError as error:
            cancellation = error
    try:
        work.result()
    finally:
        if cancellation:
            raise cancellation
