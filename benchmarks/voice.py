"""Time to first audio, beside the time to synthesise the whole answer first. The services' delays are scripted."""

import time
from collections.abc import Iterator
from contextlib import closing
from importlib.util import find_spec
from itertools import islice
from statistics import median

import httpx2

from tests.support.speech_server import SpeechServer, clip
from tests.support.web import events_of

from .harness.model import loopback_model
from .harness.processes import Failed, Missing
from .harness.report import Figure, at_most
from .harness.script import shuffled_questions
from .harness.site import scratch_site

TURNS = 5
LISTENING_SECONDS = 0.4
SPEAKING_SECONDS = 0.25
SPEAKING_SECONDS_A_CHARACTER = 0.005


def run() -> Iterator[Figure]:
    if not find_spec("av"):
        raise Missing("the voice extra is not installed (make setup-voice)")
    with closing(SpeechServer()) as speech, loopback_model() as model_url:
        speech.listening.pause = lambda _: LISTENING_SECONDS
        speech.speaking.pause = lambda request: SPEAKING_SECONDS + SPEAKING_SECONDS_A_CHARACTER * len(request["input"])
        with (
            scratch_site(model_url=model_url, speech_url=f"{speech.url}/v1") as site,
            httpx2.Client(base_url=f"{site.url}/sandy/api/", timeout=60, trust_env=False) as http,
        ):
            site.manage("sandy_config", "voice=true", "speaking_model=stand-in", "speaking_price=15")
            timings = []
            for speech.transcript in islice(shuffled_questions(), TURNS + 1):
                timings.append(turn(http, speech))
    transcript, first_audio, whole = (median(column) for column in zip(*timings[1:], strict=True))  # the first warms up
    yield Figure("Transcript", f"{transcript:.2f} s")
    yield Figure("First audio, sentence by sentence", f"{first_audio:.2f} s")
    yield Figure("First audio, the whole answer first", f"{whole:.2f} s")
    yield at_most("Sentence by sentence / the whole answer first", first_audio / whole, 0.5, "×")


def turn(http: httpx2.Client, speech: SpeechServer) -> tuple[float, float, float]:
    """Seconds from sending the clip. Both ways of speaking are timed on the same answer."""
    recording, began = clip(seconds=3), time.monotonic()
    heard = http.post("voice/transcript", content=recording).raise_for_status().json()
    transcript = time.monotonic() - began
    with http.stream("POST", "chat", json={"message": heard["text"]}) as answer:
        _, start = next(chat := events_of(answer.iter_lines()))
        body = {"message_id": start["message_id"], "turn": heard["turn"]}
        with http.stream("POST", f"conversations/{start['conversation']}/speech", json=body) as spoken:
            _, sentence = next(events_of(spoken.iter_lines()))
            first_audio = time.monotonic() - began
        *_, (_, done) = chat
    if done["outcome"] != "answered" or not sentence.get("audio"):
        raise Failed("a turn was not answered aloud")
    http.post(
        f"{speech.url}/v1/audio/speech", json={"input": done["text"], "response_format": "mp3"}
    ).raise_for_status()
    return transcript, first_audio, time.monotonic() - began
