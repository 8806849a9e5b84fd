"""Django REST framework has no Hebrew for its screen of API tokens. Naming its words here puts them in our catalog."""

from django.utils.translation import gettext_noop

WORDS = (
    gettext_noop("Auth Token"),
    gettext_noop("Token"),
    gettext_noop("Tokens"),
    gettext_noop("Key"),
    gettext_noop("Created"),
    gettext_noop("Username"),
)
