"""Holds back the drafts that link to other files, until every file's article has an address."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from itertools import islice
from typing import IO

from sitecontent.importing.items import Draft
from sitecontent.importing.rows import made_key
from sitecontent.models import Article
from sitecontent.models.articles import assign_slugs

from .file_links import names_of, with_links_resolved
from .origins import Origins

_BATCH = 200


class LinkedFiles:
    def __init__(self, origins: Origins, scratch: IO[str]) -> None:
        self.slugs: dict[str, str] = {}  # by key, for the articles that are yet to be created
        self._origins, self._scratch = origins, scratch
        self._keys: dict[str, str | None] = {}  # by a file's names; None for a file of many articles
        self._urls: dict[str, str] = {}
        self._is_holding = False

    def note(self, draft: Draft) -> None:
        """Call it once the draft's key is chosen."""
        key = self._origins.key_of(draft) if draft.published else None
        exact, as_page = names_of(draft.part)
        self._keys[exact] = key if self._keys.get(exact, key) == key else None
        self._keys.setdefault(as_page, key if as_page != exact else None)

    def hold(self, draft: Draft) -> None:
        self._is_holding = True
        self._scratch.write(json.dumps(asdict(draft)) + "\n")

    def release(self) -> Iterator[Draft]:
        if not self._is_holding:
            return
        new = []
        held = self._held()
        while drafts := list(islice(held, _BATCH)):
            self._origins.choose_keys(drafts)
            by_key = {self._origins.key_of(draft): draft for draft in drafts}
            stored = set(Article.objects.filter(key__in=by_key).values_list("key", flat=True))
            for key, draft in by_key.items():
                if key not in stored:
                    new.append(Article(key=key, title=draft.title, url=draft.url))
                self.note(draft)
        assign_slugs(new)
        self.slugs = {article.key: article.slug for article in new}
        self._urls = {article.key: article.link for article in new}
        for draft in self._held():
            yield with_links_resolved(draft, self._url_of)

    def _held(self) -> Iterator[Draft]:
        self._scratch.seek(0)
        for fields in map(json.loads, self._scratch):
            yield Draft(**fields | {"notes": tuple(fields["notes"])})

    def _url_of(self, name: str) -> str | None:
        # A file that is imported alone may link to one that was imported before.
        key = self._keys.get(name, made_key("file", name))
        if key and key not in self._urls:
            article = Article.objects.published().filter(key=key).only("url", "slug").first()
            # In a dry run, an article that would be created is not there.
            self._urls[key] = article.link if article else "#" if name in self._keys else ""
        return self._urls[key] if key else None
