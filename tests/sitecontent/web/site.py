"""A web site on loopback whose answers a test sets."""

import hashlib
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

from sitecontent.models import Article


def published():
    return sorted(Article.objects.published().values_list("title", flat=True))


def html(title, *links, text=None, head="", footer=""):
    menu = "".join(f'<a href="{link}">קישור</a>' for link in links)
    text = text or f"כאן מוסבר כל מה שצריך לדעת על {title}."
    return (
        f"<!doctype html><html><head><title>{title} | החנות</title>{head}</head><body><nav>תפריט {menu}</nav>"
        f"<main><h1>{title}</h1><p>{text}</p></main><footer>כל הזכויות שמורות{footer}</footer></body></html>"
    )


def sitemap(*addresses, index=False):
    root, entry = ("sitemapindex", "sitemap") if index else ("urlset", "url")
    entries = "".join(f"<{entry}><loc>{address}</loc></{entry}>" for address in addresses)
    namespace = "http://www.sitemaps.org/schemas/sitemap/0.9"
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<{root} xmlns="{namespace}">{entries}</{root}>'


class Site:
    def __init__(self, tls=None):
        self.routes, self.answered, self.hosts = {}, [], []
        self.api = lambda target: None
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                with suppress(OSError):
                    site._answer(self)

            def log_message(self, *args):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def serve(self, path, body="", status=200, **headers):
        kind = {"xml": "application/xml", "txt": "text/plain"}.get(path.rpartition(".")[2], "text/html")
        named = {"Content-Type": kind} | {name.replace("_", "-"): value for name, value in headers.items()}
        self.routes[path] = (status, named, body.encode() if isinstance(body, str) else body)

    def pages(self, *names):
        """Serves /name for each, and a sitemap of them."""
        for name in names:
            self.serve(f"/{name}", html(name))
        self.serve("/sitemap.xml", sitemap(*(f"{self.url}/{name}" for name in names)))
        return f"{self.url}/sitemap.xml"

    def statuses(self, path):
        return [status for asked, status in self.answered if asked == path]

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def _answer(self, request):
        path = unquote(request.path)
        route = self.routes.get(path) or self.api(request.path) or (404, {}, b"")
        if callable(route):
            return route(request)
        status, headers, body = route
        if status == 200 and "Last-Modified" not in headers:
            headers = headers | {"ETag": f'"{hashlib.sha256(body).hexdigest()}"'}
        for ours, theirs in (("ETag", "If-None-Match"), ("Last-Modified", "If-Modified-Since")):
            if ours in headers and headers[ours] == request.headers[theirs]:
                status, body = 304, b""
        self.answered.append((path, status))
        self.hosts.append(request.headers["Host"])
        request.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            request.send_header(name, value)
        request.end_headers()
        request.wfile.write(body)
