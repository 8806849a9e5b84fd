from django.urls import path

from . import views

urlpatterns = [
    path("content/articles", views.ArticleList.as_view(), name="api-articles"),
    path("content/articles/<path:key>", views.ArticleDetail.as_view(), name="api-article"),
    path("content/revisions", views.RevisionList.as_view(), name="api-revisions"),
    path("content/revisions/<int:id>/restore", views.Restore.as_view(), name="api-restore"),
    path("content/batch", views.Batch.as_view(), name="api-batch"),
    path("schema", views.Schema.as_view(), name="api-schema"),
]
