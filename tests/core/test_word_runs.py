"""A long article is looked up by term, and must score as if it were read through."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sandy.core.retrieval.bm25 import Matcher
from sandy.core.retrieval.passage_choice import slice_article
from sandy.core.retrieval.search_terms import weighted_terms
from sandy.core.retrieval.word_runs import IndexedRuns, TermWords
from sandy_text import hebrew

WORDS = st.sampled_from(hebrew.search_words("משלוח משלוחים המשלוח שליח לשלוח זיכוי הזיכוי החזר החזרה SMS 2024 E14"))


@given(st.lists(st.lists(WORDS, max_size=8), min_size=1, max_size=8).filter(any), st.lists(WORDS, max_size=4))
def test_indexed_runs_score_as_plain_ones_do(runs, asked):
    matcher, indexed = Matcher(weighted_terms(asked)), IndexedRuns(runs, TermWords(runs))
    assert matcher.bm25(indexed, b=0.6) == pytest.approx(matcher.bm25(runs, b=0.6), rel=1e-12)
    assert matcher.coverages(indexed) == pytest.approx(matcher.coverages(runs), rel=1e-12)


def test_a_second_question_reads_none_of_a_long_articles_words(monkeypatch):
    body = "\n\n".join(f"## דגם {7000 + n}\n\nמחיר הדגם הוא {n} שקלים. {'המשלוח מגיע מהר. ' * 20}" for n in range(200))
    first, second = weighted_terms(["7001"]), weighted_terms(["7150"])
    slice_article(body, first, 2000)
    looked_at, real = [], hebrew.terms
    monkeypatch.setattr(hebrew, "terms", lambda word: looked_at.append(word) or real(word))
    assert "הוא 150 שקלים" in slice_article(body, second, 2000).text
    assert "המשלוח" not in looked_at
