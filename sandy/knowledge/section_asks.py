"""The questions that lead to an article's sections: its search aids, and the phrasings that staff gave a section."""

from dataclasses import replace

from sandy.core.retrieval.aids import Aids
from sandy.core.retrieval.section_names import plain_heading
from sandy.models.knowledge import Phrasing

from .aid_choice import headings
from .aid_store import aids_of
from .values import Article


def aids_with_phrasings(article: Article) -> Aids:
    """A phrasing whose heading has gone still leads to the article."""
    aids = aids_of([article.key]).get(article.key, Aids())
    phrasings = Phrasing.objects.filter(entry__key=article.key).exclude(section="").values_list("section", "text")
    if not phrasings:
        return aids
    as_written = {plain_heading(heading): heading for heading in reversed(headings(article.body))}
    sections = dict(aids.sections)
    for section, text in phrasings:
        if heading := as_written.get(section):
            sections[heading] = (*sections.get(heading, ()), text)
    return replace(aids, sections=sections)
