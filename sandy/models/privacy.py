"""The record of exports and erasures that operators made."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from .conversations import Conversation


class PrivacyRequest(models.Model):
    """Who did what, and when. It never holds the contact, and is kept for good."""

    class Action(models.TextChoices):
        EXPORT = "export", pgettext_lazy("privacy request", "export")
        ERASE = "erase", pgettext_lazy("privacy request", "erasure")

    action = models.CharField(max_length=10, choices=Action)
    done_at = models.DateTimeField(default=timezone.now)
    author_name = models.CharField(max_length=255, blank=True)  # outlives the account; blank for the command
    contact_hash = models.CharField(max_length=64, blank=True, db_index=True)  # keyed
    # In place of a contact, where one conversation was erased from its transcript.
    conversation = models.ForeignKey(Conversation, models.SET_NULL, "+", null=True, blank=True)
    conversation_count = models.PositiveIntegerField()
    copy_count = models.PositiveIntegerField()  # of what staff had saved, and of mentions in other conversations

    class Meta:
        verbose_name = _("privacy request")
        verbose_name_plural = _("privacy requests")
        default_permissions = ()
        permissions = [("handle_privacyrequest", "Can find, export and erase a visitor's data")]

    def __str__(self) -> str:
        return f"{self._meta.verbose_name} {self.pk}"
