"""Blocking work for async code: the database, Redis and the search index."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from django.db import close_old_connections

from sandy.outages.database_watch import watched

P = ParamSpec("P")
T = TypeVar("T")

# The number of threads bounds the database connections, however many streams are open.
_executor = ThreadPoolExecutor(max_workers=6, thread_name_prefix="sandy")


async def in_thread(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Runs `function` on Sandy's own small pool, and gives its database connection back afterwards."""

    def call() -> T:
        with watched():
            try:
                return function(*args, **kwargs)
            finally:
                close_old_connections()

    return await asyncio.get_running_loop().run_in_executor(_executor, call)
