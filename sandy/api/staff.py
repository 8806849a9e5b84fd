"""The base of the staff's routes. It takes nothing from the host's REST_FRAMEWORK setting."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.apps import apps
from django.db.models import Model
from django.utils.translation import gettext_lazy as _
from drf_spectacular.openapi import AutoSchema
from rest_framework import exceptions, generics, serializers
from rest_framework.authentication import TokenAuthentication
from rest_framework.metadata import SimpleMetadata
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.pagination import PageNumberPagination
from rest_framework.parsers import JSONParser
from rest_framework.permissions import DjangoModelPermissions
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import exception_handler

from sandy.limits import rate_limits
from sandy.limits.callers import web_caller

M = TypeVar("M", bound=Model)
S = TypeVar("S", bound=serializers.BaseSerializer[Any])

RATES = ("visitor:120/m",)


class TokensNotInstalled(exceptions.APIException):
    status_code = 501
    default_code = "tokens_not_installed"
    default_detail = _('This API needs "rest_framework.authtoken" in INSTALLED_APPS. Add it, then migrate.')


class BodyTooLarge(exceptions.APIException):
    status_code = 413
    default_code = "too_large"
    default_detail = _("The request is too large.")


class JsonOnly(DefaultContentNegotiation):
    def select_renderer(
        self, request: Request, renderers: object, format_suffix: str | None = None
    ) -> tuple[JSONRenderer, str]:
        return JSONRenderer(), JSONRenderer.media_type


class StaffPagination(PageNumberPagination):
    page_size = 50
    page_size_query_param = "page_size"
    max_page_size = 200


class StaffPermissions(DjangoModelPermissions):
    perms_map = {  # the stock class lets any user read
        method: [f"%(app_label)s.{action}_%(model_name)s"]
        for action, methods in {
            "view": ("GET", "HEAD", "OPTIONS", "DELETE"),
            "change": ("POST", "PUT", "PATCH"),
        }.items()
        for method in methods
    }


class StaffView(generics.GenericAPIView[M]):
    rate_group: str
    max_body_bytes = 4096
    authentication_classes = (TokenAuthentication,)
    permission_classes = (StaffPermissions,)
    throttle_classes = ()
    filter_backends = ()
    parser_classes = (JSONParser,)
    renderer_classes = (JSONRenderer,)
    content_negotiation_class = JsonOnly
    metadata_class = SimpleMetadata
    versioning_class = None
    schema = AutoSchema()

    def initial(self, request: Request, *args: object, **kwargs: object) -> None:
        self.headers["Cache-Control"] = "no-store"
        # Counted before the token is looked at, so that wrong tokens count too.
        if wait := rate_limits.retry_after(web_caller(request), RATES, group=self.rate_group):
            raise exceptions.Throttled(wait)
        if not apps.is_installed("rest_framework.authtoken"):
            raise TokensNotInstalled
        super().initial(request, *args, **kwargs)

    def get_exception_handler(self) -> Callable[..., Response | None]:
        return exception_handler

    def valid(self, serializer: type[S]) -> S:
        """The request's body, checked."""
        if len(self.request.body) > self.max_body_bytes:
            raise BodyTooLarge
        try:
            given = serializer(data=self.request.data)
        except RecursionError:
            raise exceptions.ParseError from None
        given.is_valid(raise_exception=True)
        return given
