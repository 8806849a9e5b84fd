"""Why a call gave no answer, in words for staff."""

from django.utils.translation import gettext_lazy as _

from sandy.core.vendor_trouble import trouble_in
from sandy.models.alert_wording import TROUBLES
from sandy.providers.base import Fault
from sandy.type_aliases import LazyText

FAULTS: dict[str, LazyText] = {
    Fault.KEY: _("The call to the model failed: the vendor rejected the key, or the account cannot pay."),
    Fault.REQUEST: _("The call to the model failed: the vendor refused the request."),
    Fault.BUSY: _("The call to the model failed: the vendor had an error or was overloaded."),
    Fault.UNREACHABLE: _("The call to the model failed: the vendor could not be reached."),
    # These four can stop a later call, after the model has already read an article.
    Fault.RESTING: _("A call to the model was not sent: the vendor had failed again and again."),
    Fault.CEILING: _("A call to the model was not sent: it did not fit under a spending ceiling."),
    Fault.VISITOR_LIMIT: _(
        "A call to the model was not sent: this visitor had reached the dollar limit for one visitor. "
        "Other visitors were not affected."
    ),
    Fault.NO_COUNTERS: _("A call to the model was not sent: spending could not be counted."),
    Fault.NO_PRICE: _("No model was used: its price is not known."),
    Fault.RETIRED: _("No model was used: its vendor has shut it down."),
    Fault.BROKEN: _("The model's answer broke off, or did not come in time."),
}


def fault_in_words(fault: str, detail: str) -> str:
    if trouble := trouble_in(detail):
        return _("The call to the model failed. %(cause)s") % {"cause": TROUBLES[trouble]}
    return str(FAULTS.get(fault, fault))
