"""The scripted model behind OpenAI's wire format, and behind Gemini's dialect of it."""

import json

from .model_server import VENDOR_WORDS, AnthropicHandler, pieces

SIGNATURE = {"google": {"thought_signature": "signed"}}


class OpenAIHandler(AnthropicHandler):
    """A reply's `usage` is given in Anthropic's terms, with `thinking_tokens` beside them, and translated here."""

    def stream(self, request, reply):
        if reply.chunks is not None:
            for chunk in reply.chunks:
                self.data(chunk)
            self.write("data: [DONE]\n\n")
            return
        self.chunk({"role": "assistant", "content": ""})
        for piece in pieces(reply.text, reply):
            self.chunk({"content": piece})
        for index, call in enumerate(self.calls(reply)):
            self.send_call(index, *call, reply)
        if reply.breaks == "error":
            self.data({"error": {"message": VENDOR_WORDS}})
        elif reply.breaks == "garbage":
            self.write("data: {not json\n\n")
        elif not reply.breaks:
            stops = {"max_tokens": "length", "refusal": "content_filter"}
            self.chunk({}, stops.get(reply.stop) or self.finish_reason(reply))
            if reply.usage and request["stream_options"]["include_usage"]:
                self.data({"choices": [], "usage": self.usage(reply.usage)})
            self.write("data: [DONE]\n\n")

    def send_call(self, index, call_id, name, arguments, reply):
        self.chunk({"tool_calls": [{"index": index, "id": call_id, "type": "function", "function": {"name": name}}]})
        for piece in pieces(arguments, reply):
            self.chunk({"tool_calls": [{"index": index, "function": {"arguments": piece}}]})

    def finish_reason(self, reply):
        return "tool_calls" if reply.tool else "stop"

    def usage(self, usage):
        read, written = usage.get("cache_read_input_tokens", 0), usage.get("cache_creation_input_tokens", 0)
        prompt, thinking = usage["input_tokens"] + read + written, usage.get("thinking_tokens", 0)
        return {
            "prompt_tokens": prompt,
            "prompt_tokens_details": {"cached_tokens": read, "cache_write_tokens": written},
            "completion_tokens": usage["output_tokens"] + thinking,
            "completion_tokens_details": {"reasoning_tokens": thinking},
            "total_tokens": prompt + usage["output_tokens"] + thinking,
        }

    def chunk(self, delta, finish_reason=None):
        self.data({"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]})

    def data(self, body):
        self.write(f"data: {json.dumps({'id': 'chat_1', 'object': 'chat.completion.chunk'} | body)}\n\n")


class GeminiHandler(OpenAIHandler):
    """A call comes whole, signed and with no index; it ends with "stop"; thinking shows only in the total."""

    def send_call(self, index, call_id, name, arguments, reply):
        call = {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}
        self.chunk({"tool_calls": [call | {"extra_content": SIGNATURE}]})

    def finish_reason(self, reply):
        return "stop"

    def usage(self, usage):
        return super().usage(usage) | {"completion_tokens": usage["output_tokens"], "completion_tokens_details": None}
