"""The models in the settings that their vendors are shutting down, and what staff are told of them."""

from dataclasses import dataclass
from datetime import date, timedelta

from django.utils import formats, translation
from django.utils.translation import gettext_lazy as _

from sandy.alerts import raise_alert
from sandy.alerts.standing import Present, Standing, standing_of
from sandy.conf import VENDOR_URLS, deployment
from sandy.models import Alert, Config
from sandy.providers import retirement
from sandy.providers.catalog import listed_retirement

from .availability import known_models

# Staff are alerted once in each of these periods before the day, and once after it.
REMINDERS = (retirement.WARNING_PERIOD, timedelta(days=30), timedelta(days=7), timedelta())
WITHOUT_IT = {
    "model": _("Visitors now get quotes from the site, until another model is chosen."),
    "listening_model": _("Visitors can only type now, until another listening model is chosen."),
    "speaking_model": _("The browser's own voice reads now, until another speaking model is chosen."),
}
FROM_THAT_DAY = {
    "model": _("From that day visitors will get quotes from the site, unless another model is chosen."),
    "listening_model": _("From that day visitors will only be able to type, unless another listening model is chosen."),
    "speaking_model": _("From that day the browser's own voice will read, unless another speaking model is chosen."),
}


@dataclass(frozen=True, kw_only=True)
class Retirement:
    setting: str
    model_id: str
    day: date

    @property
    def has_come(self) -> bool:
        return retirement.has_come(self.day)

    @property
    def alert_kind(self) -> Alert.Kind:
        return Alert.Kind.MODEL_RETIRED if self.has_come else Alert.Kind.MODEL_RETIRING

    @property
    def fact(self) -> str:
        if self.has_come:
            text = _("The vendor shut %(model)s down on %(day)s.")
        else:
            text = _("The vendor shuts %(model)s down on %(day)s.")
        return text % {"model": self.model_id, "day": formats.date_format(self.day)}

    def __str__(self) -> str:
        return f"{self.fact} {(WITHOUT_IT if self.has_come else FROM_THAT_DAY)[self.setting]}"


def retirement_of(config: Config, setting: str) -> Retirement | None:
    """Of the model that this setting names, however far off it is."""
    model_id = getattr(config, setting)
    if setting == "model":
        model = known_models().get(model_id)
        day = model.retires_on if model else None
    else:
        day = None if _is_self_hosted(config, setting.removesuffix("_model")) else listed_retirement("openai", model_id)
    return Retirement(setting=setting, model_id=model_id, day=day) if day else None


def _is_self_hosted(config: Config, role: str) -> bool:
    """Speech servers borrow OpenAI's names. One that charges OpenAI's list price is taken for a gateway to it."""
    server = deployment().speech_server(role)
    return bool(server and server.base_url != VENDOR_URLS["openai"] and getattr(config, f"{role}_price") is not None)


def retirements_to_warn_of(config: Config) -> list[Retirement]:
    in_use = [retirement_of(config, setting) for setting in (WITHOUT_IT if config.voice else ["model"])]
    return [each for each in in_use if each and retirement.is_near(each.day)]


def alert_of_retirements() -> None:
    config = Config.load()
    for each in retirements_to_warn_of(config):
        kind = each.alert_kind
        period = min(before for before in REMINDERS if each.day - retirement.today() <= before)
        told_on = Alert.objects.filter(kind=kind, subject=each.model_id).datetimes("last_at", "day").last()
        if told_on is None or each.day - told_on.date() > period:
            with translation.override(config.language):
                raise_alert(kind, subject=each.model_id, detail=str(each))


def standing_of_retirement(alert: Alert, present: Present, retirements: list[Retirement]) -> Standing:
    """Since the alert, the model may have been replaced, its date changed, or its day come."""
    current = next((each for each in retirements if each.model_id == alert.subject), None)
    if current is None:
        text = _("This model is no longer in use, or its date was put off, so this calls for nothing more.")
        return Standing(str(text), is_over=True)
    if (standing := standing_of(alert, present)).is_over:
        return Standing(f"{current.fact} {standing.text}", is_over=True)
    if alert.handled_at:
        return Standing(str(current))
    return Standing(Alert(kind=current.alert_kind, detail=str(current)).advice_under(present.config))
