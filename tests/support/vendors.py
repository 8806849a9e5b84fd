"""Each vendor's loopback stand-in, with one of its models."""

import asyncio
import uuid

import pytest

from sandy.chat.answering import answer
from sandy.chat.values import Delta, Question
from sandy.models import Config, Purpose
from sandy.providers.clients import closing_clients

from .model_server import AnthropicHandler, ModelServer
from .openai_server import GeminiHandler, OpenAIHandler
from .shop import QUESTION

VENDORS = {
    "anthropic": (AnthropicHandler, "claude-haiku-4-5"),
    "openai": (OpenAIHandler, "gpt-6-luna"),
    "gemini": (GeminiHandler, "gemini-3.5-flash-lite"),
    "compatible": (OpenAIHandler, "local-model"),
}


def start_vendor(name, sandy_settings):
    handler, model_id = VENDORS[name]
    scripted = ModelServer(handler)
    scripted.vendor, scripted.model_id = name, model_id
    prefix = name.upper()
    sandy_settings(**{f"{prefix}_API_KEY": f"dummy-{uuid.uuid4()}", f"{prefix}_BASE_URL": scripted.url})
    return scripted


def only(*names):
    return pytest.mark.parametrize("vendor", names, indirect=True)


every_vendor = only(*VENDORS)


def ask():
    """The answer, and the pieces that the visitor was shown."""
    return ask_again_and_again(1)[0]


def ask_again_and_again(times):
    """Through one client, as a web process does."""

    @closing_clients()
    async def each_answers_events(config):
        questions = [Question(text=QUESTION, config=config, purpose=Purpose.VISITOR) for _ in range(times)]
        return [[event async for event in answer(question)] for question in questions]

    return [
        (result, [event.text for event in progress if isinstance(event, Delta)])
        for *progress, result in asyncio.run(each_answers_events(Config.load()))
    ]
