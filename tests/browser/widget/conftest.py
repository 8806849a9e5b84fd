import threading

import pytest

from .harness import ANSWER, KEY, TITLE, Site, Widget


@pytest.fixture
def host():
    site = Site()
    yield site
    site.close()


@pytest.fixture
def widget(server, model, configure, publish, host, page):
    """The real server, embedded in a page of another origin."""
    configure(allowed_origins=[host.url])
    publish(key=KEY, title=TITLE, body=ANSWER)
    model.reads(KEY, ANSWER)
    return Widget(page, host, server.url)


@pytest.fixture
def gate(widget):
    """Holds the model in mid-answer. It opens before the server stops, which waits for its answers."""
    event = threading.Event()
    yield event
    event.set()


@pytest.fixture
def streams(server, host, page):
    """Returns a function that opens the widget on a stand-in server, whose chat route sends exactly these pieces."""
    sandy = Site()
    cors = {"Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "Content-Type"}
    for script in ("/sandy/widget.js", "/sandy/chat.js"):
        sandy.serve(script, "text/javascript", server.http.get(script).content, **cors)
    sandy.serve("/sandy/api/config", "application/json", server.http.get("/sandy/api/config").content, **cors)

    def open_widget(*pieces):
        sandy.serve("/sandy/api/chat", "text/event-stream", *pieces, **cors)
        return Widget(page, host, sandy.url).open()

    yield open_widget
    sandy.close()
