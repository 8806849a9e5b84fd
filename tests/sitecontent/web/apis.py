"""WordPress's and Zendesk's APIs on the loopback site. Both give two articles a page."""

import json
from urllib.parse import parse_qsl, urlsplit

from .site import html

PAGE_SIZE = 2


def as_json(value, status=200, **headers):
    return status, {"Content-Type": "application/json"} | headers, json.dumps(value).encode()


class WordPress:
    def __init__(self, site):
        self.site, self.lists = site, {"pages": [], "posts": []}
        self.faults = {}  # the next answers for a route and a page number
        self.link = f'<{site.url}/wp-json/>; rel="https://api.w.org/"'
        site.api = self._answer
        site.serve("/", html("בית"), Link=self.link)

    def add(self, name, content=None, route="posts", protected=False, **more):
        self.site.serve(f"/{name}/", html(name, text=f"{name} בעמוד"), Link=self.link)
        content = {"rendered": f"<p>{name} בממשק</p>" if content is None else content, "protected": protected}
        post = {"link": f"{self.site.url}/{name}/", "status": "publish", "title": {"rendered": name}}
        self.lists[route].append(post | {"content": content} | more)
        return self.lists[route][-1]

    def delete(self, name):
        self.lists["posts"] = [post for post in self.lists["posts"] if post["title"]["rendered"] != name]
        del self.site.routes[f"/{name}/"]

    def _answer(self, target):
        parts = urlsplit(target)
        query = dict(parse_qsl(parts.query))
        route = query.get("rest_route", parts.path.removeprefix("/wp-json")).removeprefix("/wp/v2/")
        if route not in self.lists:
            return None
        number, posts = int(query["page"]), self.lists[route]
        if faults := self.faults.get((route, number)):
            return faults.pop(0)
        pages = -(-len(posts) // PAGE_SIZE)
        if number > max(pages, 1):
            return as_json({"code": "rest_post_invalid_page_number"}, 400)
        return as_json(posts[(number - 1) * PAGE_SIZE :][:PAGE_SIZE], **{"X-WP-TotalPages": str(pages)})


class Zendesk:
    def __init__(self, site):
        self.site, self.articles, self.locales = site, {}, ["en-us", "he"]
        self.faults = {}  # the next answers for a cursor
        site.api = self._answer

    def add(self, number, title, locale="he", **more):
        url = f"{self.site.url}/hc/{locale}/articles/{number}-{title}"
        article = {"id": number, "title": title, "body": f"<p>על {title}</p>", "html_url": url, "locale": locale}
        self.articles[number] = article | {"draft": False, "user_segment_id": None, "section_id": 1} | more

    def _answer(self, target):
        parts = urlsplit(target)
        if not parts.path.startswith("/api/v2/help_center/"):
            return None
        locale, *rest = parts.path.split("/")[4:]
        if locale == "locales":
            return as_json({"locales": self.locales, "default_locale": self.locales[0]})
        after = int(dict(parse_qsl(parts.query)).get("page[after]", 0))
        if faults := self.faults.get(after):
            return faults.pop(0)
        listed = [each for each in self.articles.values() if each["locale"] == locale]
        if rest[0] == "sections":
            listed = [each for each in listed if each["section_id"] == int(rest[1])]
        end = after + PAGE_SIZE
        links = {"next": f"https://shop.zendesk.example{parts.path}?page%5Bafter%5D={end}&page%5Bsize%5D=100"}
        return as_json({"articles": listed[after:end], "meta": {"has_more": end < len(listed)}, "links": links})
