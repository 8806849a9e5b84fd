"""A link that opens the article editor on a draft, beside the questions that it should answer."""

from collections.abc import Sequence
from urllib.parse import urlencode

from django.urls import reverse


def new_article_url(title: str, questions: Sequence[str]) -> str:
    """The draft rides in the fragment, which browsers never send, so no question reaches an access log."""
    draft = {"title": title, "question": [" ".join(question.split()) for question in questions]}
    return f"{reverse('admin:sitecontent_article_add')}#{urlencode(draft, doseq=True)}"
