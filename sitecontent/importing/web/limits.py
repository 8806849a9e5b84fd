"""How far a crawl goes. docs/guides/crawling.md lists these figures."""

from sitecontent.importing.pages import limits as page_limits

ROBOT_NAME = page_limits.ROBOT_NAME

PAGES = 20_000
SITEMAPS = 1_000
SITEMAP_ENTRIES = 100_000
API_ENTRIES = 100_000
REDIRECTS = 10
FAILURES_IN_A_ROW = 20

PAGE_BYTES = page_limits.PAGE_BYTES
SITEMAP_BYTES = 50 * 2**20
API_BYTES = 50 * 2**20
ROBOTS_BYTES = 2**20
CRAWL_BYTES = 10 * 2**30

CONNECT_SECONDS = 10.0
REQUEST_SECONDS = 60.0
CRAWL_SECONDS = 8 * 3600.0
PAUSE_SECONDS = 0.25
BACK_OFF_SECONDS = 10
RETRY_AFTER_SECONDS = 120
