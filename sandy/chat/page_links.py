"""The page of a PDF that an answer rests on."""

import math
import re
from dataclasses import replace

from sandy import knowledge
from sandy_text import hebrew
from sandy_text.filler import STOP_WORDS
from sandy_text.page_marks import Pages

from .citing import SENTENCE_END
from .values import Citation

LEADING_SENTENCES = 5
_MARKUP = " #>|-…"  # which stands before a page's mark
_TABLE_HEADER = re.compile(r"^(\|.*\|)\n\| ?:?---", re.MULTILINE)
_NOT_TEXT = re.compile(r"\]\([^()\s]*\)")


def citation(article: knowledge.Article, used: str, about: str) -> Citation:
    """`used` is what was quoted or read of the article. Where that spans pages, the words of `about` choose one."""
    plain = Citation.of(article)
    page = _page(article.pages, used, about) if article.pages else None
    return replace(plain, url=f"{article.url.partition('#')[0]}#page={page}") if page else plain


def _page(pages: Pages, used: str, about: str) -> int | None:
    sentences = [bare for each in dict.fromkeys(SENTENCE_END.split(used)) if _stems(bare := each.strip(_MARKUP))]
    scores = _scores(sentences, about)
    for header in {line.strip(_MARKUP) for line in _TABLE_HEADER.findall(used)} & scores.keys():
        scores[header] /= 2  # it comes along with a row from any page
    places = []
    for sentence in sorted(sentences, key=lambda each: -scores[each])[:LEADING_SENTENCES]:
        if numbers := [number for number, text in pages if sentence in text]:
            places.append((numbers, scores[sentence]))
    if not places:
        return None
    # The best sentence may stand on several pages. The next best then decide.
    return max(places[0][0], key=lambda page: sum(1 + score for numbers, score in places if page in numbers))


def _scores(sentences: list[str], about: str) -> dict[str, float]:
    """A word counts for more the fewer sentences have it."""
    stems = {sentence: frozenset().union(*_stems(sentence)) for sentence in sentences}
    scores = dict.fromkeys(sentences, 0.0)
    for word in dict.fromkeys(_stems(about)):
        having = [sentence for sentence in sentences if not word.isdisjoint(stems[sentence])]
        for sentence in having:
            scores[sentence] += math.log(1 + len(sentences) / len(having))
    return scores


def _stems(text: str) -> list[frozenset[str]]:
    words = hebrew.search_words(_NOT_TEXT.sub(" ", text))
    return [frozenset(hebrew.stems(word)) for word in words if word not in STOP_WORDS]
