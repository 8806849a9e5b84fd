"""A refusal has a code for programs and words for people."""

from django.http import JsonResponse
from django.utils.translation import gettext_lazy as _

REFUSALS = {
    "malformed": (400, _("The message could not be read. Try writing it again.")),
    "too_long": (400, _("The message is too long. Shorten it to 2,000 characters or fewer.")),
    "conversation_full": (400, _("This conversation has grown too long. Start a new one.")),
    "bad_address": (400, _("That e-mail address does not look right.")),
    "bad_contact": (400, _("Some of the details need correcting.")),
    "origin": (403, _("The chat is not available on this site.")),
    "no_conversation": (404, _("This conversation is no longer available. Start a new one.")),
    "no_message": (404, _("That answer was not found.")),
    "no_request": (404, _("This conversation has no request for a person.")),
    "link_expired": (404, _("This link no longer works. You can write to us again in the chat on the site.")),
    "method": (405, _("This address does not take that kind of request.")),
    "too_large": (413, _("The message is too long. Shorten it to 2,000 characters or fewer.")),
    "rate_limited": (429, _("Too many messages were sent. Try again a little later.")),
    "disabled": (503, _("The chat is switched off for now.")),
    "unavailable": (503, _("Something went wrong on our side. Try again in a moment.")),
}


class Refusal(Exception):
    table = REFUSALS

    def __init__(self, code: str, *, retry_after: int = 0, fields: dict[str, str] | None = None) -> None:
        super().__init__(code)
        self.code = code
        self.retry_after = retry_after
        self.fields = fields  # what is wrong with each, in words

    def response(self) -> JsonResponse:
        status, message = self.table[self.code]
        body: dict[str, object] = {"error": self.code, "message": str(message)}
        if self.fields:
            body["fields"] = self.fields
        headers = {}
        if self.retry_after:
            body["retry_after"] = self.retry_after
            headers["Retry-After"] = str(self.retry_after)
        return JsonResponse(body, status=status, headers=headers, json_dumps_params={"ensure_ascii": False})
