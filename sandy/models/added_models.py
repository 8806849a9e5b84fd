"""Models that operators add to the catalog."""

from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from sandy.core import openai_models
from sandy.type_aliases import LazyText

# Extra parameters must not undo what the ceilings count on: one reply, of a known length, at the listed price.
ALLOWED_OPTIONS = ("reasoning_effort", "verbosity", "thinking", "output_config", "temperature", "chat_template_kwargs")
NO_TOOLS = _("OpenAI gives this model no tools, so it cannot read articles, and visitors would get only quotes.")


def _price(label: LazyText, *, optional: bool = False) -> Any:
    return models.DecimalField(
        label,
        max_digits=10,
        decimal_places=4,
        null=optional,
        blank=optional,
        validators=[MinValueValidator(Decimal(0))],
        help_text=_("Left empty, it follows the price of input.") if optional else _("Dollars for a million tokens."),
    )


def known_options(value: object) -> None:
    if not isinstance(value, dict) or not set(value) <= set(ALLOWED_OPTIONS):
        message = _("Write a JSON object with any of these names: %(names)s.")
        raise ValidationError(message, params={"names": ", ".join(ALLOWED_OPTIONS)})


class AddedModel(models.Model):
    """A model that an operator added to the catalog, or whose listed facts they replaced."""

    VENDORS = [
        ("anthropic", "Anthropic"),
        ("openai", "OpenAI"),
        ("gemini", "Gemini"),
        ("compatible", _("an OpenAI-compatible server")),
    ]

    name = models.CharField(
        _("model id"),
        max_length=100,
        unique=True,
        validators=[RegexValidator(r"^(?!(demo|none)\Z)[!-~]+\Z", _("Write the vendor's id of the model."))],
        help_text=_("As the vendor spells it. The id of a listed model replaces that model's prices."),
    )
    vendor = models.CharField(_("vendor"), max_length=20, choices=VENDORS)
    input_price = _price(_("price of input"))
    output_price = _price(_("price of output"))
    cache_write_price = _price(_("price of a cache write"), optional=True)
    cache_read_price = _price(_("price of a cache read"), optional=True)
    can_force_tool = models.BooleanField(
        _("accepts a forced tool call"), default=True, help_text=_("Reading a source first is enforced either way.")
    )
    thinking_tokens = models.PositiveIntegerField(
        _("tokens for thinking"),
        default=0,
        validators=[MaxValueValidator(32_000)],
        help_text=_("Room beyond the answer, for a model that always thinks. Any number above 0 also waits longer."),
    )
    options = models.JSONField(
        _("extra parameters"),
        default=dict,
        blank=True,
        null=True,
        validators=[known_options],
        help_text=_("JSON that is sent with every request."),
    )
    retires_on = models.DateField(
        _("retirement date"),
        null=True,
        blank=True,
        help_text=_("From this day the model is not called. Left empty, it is the date that Sandy knows, if any."),
    )

    class Meta:
        verbose_name = _("added model")
        verbose_name_plural = _("added models")

    def __str__(self) -> str:
        return self.name

    @property
    def can_use_tools(self) -> bool:
        return self.vendor != "openai" or not openai_models.cannot_stop_reasoning(self.name)

    def clean(self) -> None:
        if not self.can_use_tools:
            raise ValidationError({"name": NO_TOOLS})
        effort = self.options.get("reasoning_effort", "none") if isinstance(self.options, dict) else "none"
        if self.vendor == "openai" and openai_models.needs_reasoning_off(self.name) and effort != "none":
            message = _("This model cannot read articles while it reasons. Remove reasoning_effort.")
            raise ValidationError({"options": message})
