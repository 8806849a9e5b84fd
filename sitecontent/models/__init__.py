from .articles import Article, Kind
from .imports import ArticleOrigin, ImportJob, UploadPart
from .revisions import Revision
from .search_tables import SearchBacklog, SearchEntry, SearchState, SearchTerm
from .web_sources import WebPage, WebSource

__all__ = [
    "Article",
    "ArticleOrigin",
    "ImportJob",
    "Kind",
    "Revision",
    "SearchBacklog",
    "SearchEntry",
    "SearchState",
    "SearchTerm",
    "UploadPart",
    "WebPage",
    "WebSource",
]
