"""Topics for a content team's own tools."""

from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from sandy.insights.feed import closing, topic_order
from sandy.models import Topic

from .staff import StaffPagination, StaffView

PHRASINGS = 20


class TopicSerializer(serializers.ModelSerializer[Topic]):
    article = serializers.CharField(source="covered_by.key", read_only=True, allow_null=True)
    asked_this_week = serializers.IntegerField(source="trend.this_week", read_only=True)
    asked_week_before = serializers.IntegerField(source="trend.week_before", read_only=True)
    last_asked_at = serializers.DateTimeField(format="iso-8601", read_only=True)
    reopened_at = serializers.DateTimeField(format="iso-8601", read_only=True, allow_null=True)

    class Meta:
        model = Topic
        fields = read_only_fields = (
            *("id", "title", "status", "dismissed", "notes", "article", "asked", "gaps"),
            *("asked_this_week", "asked_week_before", "last_asked_at", "reopened_at"),
        )


class TopicDetailSerializer(TopicSerializer):
    phrasings = serializers.SerializerMethodField()

    class Meta(TopicSerializer.Meta):
        fields = (*TopicSerializer.Meta.fields, "phrasings")  # type: ignore[assignment]

    def get_phrasings(self, topic: Topic) -> list[str]:
        return [each.text for each in topic_order.wordings(topic.pk, PHRASINGS)]


class TopicStatusSerializer(serializers.Serializer[None]):
    status = serializers.ChoiceField(Topic.Status.choices)

    def validate(self, attrs: dict[str, str]) -> dict[str, str]:
        if others := sorted(set(self.initial_data) - {"status"}):
            raise serializers.ValidationError({others[0]: [_("Only the status can be set here.")]})
        return attrs


class TopicFilterSerializer(serializers.Serializer[None]):
    status = serializers.ChoiceField(Topic.Status.choices, required=False)
    dismissed = serializers.BooleanField(default=False)
    min_gaps = serializers.IntegerField(source="gaps__gte", min_value=0, max_value=10**9, required=False)
    asked_since = serializers.DateTimeField(source="last_asked_at__gte", input_formats=["iso-8601"], required=False)
    search = serializers.CharField(source="title__icontains", max_length=200, required=False)


class TopicsView(StaffView[Topic]):
    queryset = Topic.objects.select_related("covered_by")
    rate_group = "topics"


class TopicList(mixins.ListModelMixin, TopicsView):
    serializer_class = TopicSerializer
    pagination_class = StaffPagination

    @extend_schema(parameters=[TopicFilterSerializer])
    def get(self, request: Request) -> Response:
        """Topics in the feed's order: open gaps first, ranked by the saved weights."""
        return self.list(request)

    def filter_queryset(self, queryset: QuerySet[Topic]) -> QuerySet[Topic]:  # type: ignore[override]
        filters = TopicFilterSerializer(data=self.request.query_params.dict())
        filters.is_valid(raise_exception=True)
        return topic_order.ranked(queryset.filter(**filters.validated_data))

    def paginate_queryset(self, queryset: Any) -> Any:
        return topic_order.with_trends(list(super().paginate_queryset(queryset) or ()))


class TopicDetail(TopicsView):
    serializer_class = TopicDetailSerializer
    pagination_class = None

    def get(self, request: Request, pk: int) -> Response:
        """One topic, with the visitors' own phrasings."""
        return Response(self.get_serializer(topic_order.with_trends([self.get_object()])[0]).data)

    @extend_schema(request=TopicStatusSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        """Sets the status."""
        topic = self.get_object()
        change = self.valid(TopicStatusSerializer)
        closing.set_status([topic.pk], change.validated_data["status"])
        return self.get(request, pk)
