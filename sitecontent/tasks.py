"""What Celery discovers."""

from sitecontent.importing.import_jobs import run_job
from sitecontent.importing.web.syncing import sync_source
from sitecontent.search.backlog import index_backlog
from sitecontent.search.mending import mend_search_index

__all__ = ["index_backlog", "mend_search_index", "run_job", "sync_source"]
