"""Tabs of Chromium and Firefox, with the back/forward cache on, behind one small interface.

Playwright loses a page that comes back from that cache, and cannot drive Debian's Firefox, which lacks a command that
it always sends (`emulation.setMediaFeaturesOverride`). So each gets its own protocol: CDP, and WebDriver BiDi.
"""

import json
import subprocess
from contextlib import contextmanager
from itertools import count

from playwright.sync_api import Error as PlaywrightError
from websockets.sync.client import connect

from tests.support.waiting import PATIENCE_SECONDS, wait_until

ENTER = "\ue007"
# `$` and `$$` look inside the widget.
PRELUDE = """const root = document.querySelector('sandy-chat')?.shadowRoot;
    const $ = selector => root?.querySelector(selector);
    const $$ = selector => [...root?.querySelectorAll(selector) ?? []];"""
REACHABLE_CENTRE = """(element => {
    if (!element?.checkVisibility() || root.getAnimations().some(each => each.animationName === 'rise')) return;
    element.scrollIntoView({block: 'nearest'});
    const box = element.getBoundingClientRect();
    const point = [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
    return element.contains(root.elementFromPoint(...point)) && point;
})"""


class PageFault(Exception):
    """A script threw, or its page went away under it."""


class Tab:
    def run(self, expression):
        script = f"(async () => {{ {PRELUDE} return JSON.stringify(await ({expression}) ?? null) }})()"
        return json.loads(self._evaluate(script))

    def until(self, expression, wanted=None):
        """Waits for the expression to be `wanted`, or else true, and returns its value."""
        last = [None]

        def holds():
            try:
                last[0] = self.run(expression)
            except PageFault as fault:
                last[0] = fault
                return False
            return bool(last[0]) if wanted is None else last[0] == wanted

        try:
            wait_until(holds)
        except AssertionError:
            raise AssertionError(f"{expression} is {last[0]!r}") from None
        return last[0]

    def shows(self, selector, texts):
        self.until(f"$$({selector!r}).filter(each => each.checkVisibility()).map(each => each.textContent)", texts)

    def click(self, selector):
        """With the real pointer, once nothing covers the element."""
        self._click(*self.until(f"{REACHABLE_CENTRE}($({selector!r}))"))

    def enter(self, selector, text):
        self.click(selector)
        self._type(text)

    def ask(self, question):
        answered = self.run("$$('.turn[data-outcome]').length")
        self.enter(".composer textarea", question)
        self._press_enter()
        self.until("$$('.turn[data-outcome]').length", answered + 1)

    def go(self, url):
        self.run(f"void (window.left = true, location.href = {url!r})")
        self.until("!window.left && !!$('.launcher')")

    def back(self):
        self.run("void setTimeout(() => history.back())")


class ChromiumTab(Tab):
    def __init__(self, context):
        self.page = context.new_page()
        self.session = context.new_cdp_session(self.page)

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})

    def to_front(self):
        self.session.send("Page.bringToFront")

    def _evaluate(self, script):
        try:
            reply = self.session.send("Runtime.evaluate", {"expression": script, "awaitPromise": True})
        except PlaywrightError as error:
            raise PageFault(error.message) from None
        if "exceptionDetails" in reply:
            raise PageFault(reply["result"])
        return reply["result"]["value"]

    def _click(self, x, y):
        for kind in ("mousePressed", "mouseReleased"):
            self.session.send(
                "Input.dispatchMouseEvent", {"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1}
            )

    def _type(self, text):
        self.session.send("Input.insertText", {"text": text})

    def _press_enter(self):
        for kind in ("keyDown", "keyUp"):
            self.session.send("Input.dispatchKeyEvent", {"type": kind, "key": "Enter", "text": "\r"})


class Firefox:
    def __init__(self, socket):
        self.socket, self.ids = socket, count()
        self.send("session.new", capabilities={})

    def send(self, method, **params):
        sent = next(self.ids)
        self.socket.send(json.dumps({"id": sent, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv(PATIENCE_SECONDS))).get("id") != sent:
            pass
        if reply["type"] == "error":
            raise PageFault(reply["message"])
        return reply["result"]


@contextmanager
def start_firefox(path, profile):
    command = [path, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        notice = profile / "WebDriverBiDiServer.json"
        port = json.loads(wait_until(lambda: notice.exists() and notice.read_text()))["ws_port"]
        with connect(f"ws://127.0.0.1:{port}/session", proxy=None, open_timeout=PATIENCE_SECONDS) as socket:
            yield Firefox(socket)
    finally:
        process.terminate()
        process.wait(PATIENCE_SECONDS)


class FirefoxTab(Tab):
    def __init__(self, firefox, visitor):
        self.firefox = firefox
        self.context = firefox.send("browsingContext.create", type="tab", userContext=visitor)["context"]

    def resize(self, width, height):
        self.firefox.send(
            "browsingContext.setViewport", context=self.context, viewport={"width": width, "height": height}
        )

    def to_front(self):
        self.firefox.send("browsingContext.activate", context=self.context)

    def _evaluate(self, script):
        reply = self.firefox.send(
            "script.evaluate", expression=script, target={"context": self.context}, awaitPromise=True
        )
        if reply["type"] == "exception":
            raise PageFault(reply["exceptionDetails"]["text"])
        return reply["result"]["value"]

    def _act(self, device, actions):
        self.firefox.send(
            "input.performActions", context=self.context, actions=[{"type": device, "id": device, "actions": actions}]
        )
        # Or two clicks in a row would count as a double one.
        self.firefox.send("input.releaseActions", context=self.context)

    def _click(self, x, y):
        press = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", "x": x, "y": y}, *press])

    def _type(self, text):
        self._act("key", [{"type": kind, "value": letter} for letter in text for kind in ("keyDown", "keyUp")])

    def _press_enter(self):
        self._type(ENTER)
