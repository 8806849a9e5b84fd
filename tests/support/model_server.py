"""A scripted model behind Anthropic's wire format, on loopback, for the real SDK to talk to."""

import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import takewhile

VENDOR_WORDS = "the vendor's own words"


@dataclass
class Reply:
    """One turn of the model."""

    text: str = ""
    tool: str = ""
    arguments: dict | str = field(default_factory=dict)  # a string is sent as it is
    more_tools: tuple = ()  # (name, arguments) pairs
    thinking: str | None = None
    stop: str = ""
    usage: dict = field(default_factory=lambda: {"input_tokens": 1000, "output_tokens": 100})
    chunk: int = 8
    pause: float = 0.0
    gate: threading.Event | None = None  # the stream waits for it after `gate_after` pieces
    gate_after: int = 3
    status: int = 200
    error_code: str = ""
    retry_after: str = ""
    breaks: str = ""  # "error", "cut", "reset" or "garbage" after the text; "hang_up" before any reply
    error: object = None  # the whole body of a refusal. With status 200 it is the stream's first event
    chunks: object = None  # in OpenAI's format, the whole stream


def strings_in(value):
    if isinstance(value, dict):
        return strings_in(list(value.values()))
    if isinstance(value, list):
        return "\n".join(strings_in(item) for item in value)
    return value if isinstance(value, str) else ""


def results_in(request):
    """The tool results that this call is the first to see."""
    messages = request["messages"]
    if "stream_options" in request:  # OpenAI's format
        return list(takewhile(lambda message: message["role"] == "tool", reversed(messages)))[::-1]
    return [block for block in messages[-1]["content"] if block["type"] == "tool_result"]


def read(key="", query="", **options):
    arguments = {name: value for name, value in {"key": key, "query": query}.items() if value}
    return Reply(tool="get_article", arguments=arguments, **options)


class ModelServer(ThreadingHTTPServer):
    """Script it with `reads`, `plays` or by setting `script`; then look at `requests`."""

    request_queue_size = 1024
    block_on_close = False

    def __init__(self, handler=None):
        super().__init__(("127.0.0.1", 0), handler or AnthropicHandler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.headers = []
        self.plays(Reply(status=500))
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def reads(self, key, answer, **options):
        """For every question, reads one article and then answers. `options` shape the answer's Reply."""
        self.script = lambda request: Reply(text=answer, **options) if results_in(request) else read(key)

    def plays(self, *replies):
        """Gives these replies in order, and the last one from then on."""
        waiting = list(replies)
        self.script = lambda _: waiting.pop(0) if len(waiting) > 1 else waiting[0]

    def close(self):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        pass  # a client may hang up


class AnthropicHandler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.headers.append(self.headers)
        reply = self.server.script(request)
        if reply.breaks == "hang_up":
            self.close_connection = True
        elif reply.status != 200:
            self.refuse(reply)
        else:
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.send_header("Transfer-Encoding", "chunked")
            self.end_headers()
            if reply.error:
                self.write(f"event: error\ndata: {json.dumps(reply.error)}\n\n")
            else:
                self.stream(request, reply)
            if reply.breaks == "reset":
                self.close_connection = True
            else:
                self.write("")

    def refuse(self, reply):
        error = {"type": "api_error", "message": VENDOR_WORDS, "details": {"error_code": reply.error_code or None}}
        usual = {"type": "error", "error": error | {"code": reply.error_code or None}}
        body = json.dumps(reply.error or usual).encode()
        self.send_response(reply.status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        if reply.retry_after:
            self.send_header("Retry-After", reply.retry_after)
        self.end_headers()
        self.wfile.write(body)

    def stream(self, request, reply):
        message = {"id": "msg_1", "type": "message", "role": "assistant", "model": request["model"], "content": []}
        self.event("message_start", message=message | {"usage": reply.usage | {"output_tokens": 1}})
        self.event("ping")
        for index, (block, deltas) in enumerate(self.blocks(reply)):
            self.event("content_block_start", index=index, content_block=block)
            for delta in deltas:
                self.event("content_block_delta", index=index, delta=delta)
            self.event("content_block_stop", index=index)
        if reply.breaks == "error":
            self.event("error", error={"type": "overloaded_error", "message": VENDOR_WORDS})
        elif reply.breaks == "garbage":
            self.write("event: content_block_delta\ndata: {not json\n\n")
        elif not reply.breaks:
            stop = reply.stop or ("tool_use" if reply.tool else "end_turn")
            usage = {"input_tokens": None, "output_tokens": reply.usage["output_tokens"]}
            self.event("message_delta", delta={"stop_reason": stop}, usage=usage)
            self.event("message_stop")

    def blocks(self, reply):
        if reply.thinking is not None:
            deltas = [{"type": "thinking_delta", "thinking": reply.thinking}]
            yield {"type": "thinking", "thinking": ""}, [*deltas, {"type": "signature_delta", "signature": "signed"}]
        if reply.text:
            yield {"type": "text", "text": ""}, ({"type": "text_delta", "text": p} for p in pieces(reply.text, reply))
        for call_id, name, arguments in self.calls(reply):
            deltas = ({"type": "input_json_delta", "partial_json": piece} for piece in pieces(arguments, reply))
            yield {"type": "tool_use", "id": call_id, "name": name, "input": {}}, deltas

    def calls(self, reply):
        for position, (name, arguments) in enumerate([(reply.tool, reply.arguments), *reply.more_tools]):
            if name:
                text = arguments if isinstance(arguments, str) else json.dumps(arguments)
                yield f"call_{len(self.server.requests)}_{position}", name, text

    def event(self, kind, **data):
        self.write(f"event: {kind}\ndata: {json.dumps({'type': kind} | data)}\n\n")

    def write(self, text):
        data = text.encode()
        self.wfile.write(f"{len(data):x}\r\n".encode() + data + b"\r\n")

    def log_message(self, *_):
        pass


def pieces(text, reply):
    for number, start in enumerate(range(0, len(text), reply.chunk)):
        if reply.gate and number == reply.gate_after:
            reply.gate.wait(60)
        if reply.pause:
            time.sleep(reply.pause)
        yield text[start : start + reply.chunk]
