"""The inbox's webhook, signed as the Standard Webhooks specification says."""

import base64
import hmac
import time

from django.utils.crypto import salted_hmac

from sandy.alerts import outbound
from sandy.inbox import records
from sandy.models import Config, InboxDelivery

from . import wording

SALT = "sandy.inbox.webhook"  # receivers hold the secret that it gives, so it never changes
MAX_TEXT_CHARS = 30_000  # Slack takes 40,000, and the messages follow in full


def signing_secret(config: Config) -> str:
    """Each URL has its own, so a former receiver cannot sign for the next one."""
    return "whsec_" + base64.b64encode(_key(config)).decode()


def post_notice(delivery: InboxDelivery, config: Config) -> None:
    # The same on every attempt, so that a receiver can drop a repeat.
    notice_id, timestamp = f"sandy_{delivery.pk}", str(int(time.time()))
    about = delivery.occasion if delivery.message_id or delivery.exchange_id else None
    fields = {"event": delivery.event, "message_id": about, **records.whole_thread(delivery.thread)}
    fields["messages"] = [message for message in fields["messages"] if message["role"] != "note"]
    body = outbound.webhook_body(wording.notice_text(delivery, config)[:MAX_TEXT_CHARS], fields)
    signature = hmac.digest(_key(config), f"{notice_id}.{timestamp}.".encode() + body, "sha256")
    headers = {
        "webhook-id": notice_id,
        "webhook-timestamp": timestamp,
        "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
    }
    outbound.post(config.handoff_webhook_url, body, headers)


def _key(config: Config) -> bytes:
    return salted_hmac(SALT, config.handoff_webhook_url, algorithm="sha256").digest()
