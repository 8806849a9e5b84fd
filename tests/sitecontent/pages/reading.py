"""The ways in which HTML comes in."""

import pytest

from sandy_text.markdown import from_html
from sitecontent.importing.html_content import markdown_from_html
from sitecontent.importing.pages.page import HtmlPage, markdown_from_fragment

URL = "https://shop.example/help/delivery"
PROSE = "".join(f"<p>אפשר להחזיר מוצר מספר {number} בתוך ארבעה עשר יום, באריזה המקורית.</p>" for number in range(30))


def page(markup, url=URL):
    return HtmlPage(f"<!doctype html><meta charset=utf-8>{markup}".encode(), url)


def article(content, around=""):
    return page(f"<main><h1>עזרה</h1>{content}</main>{around}").article()


def marked(content):
    return article(content).body


def unmarked(content):
    return page(f"<div><h1>עזרה</h1>{content}</div>").article().body


def lines(markdown):
    return [" ".join(line.split()) for line in markdown.splitlines() if line.strip() and "---" not in line]


every_door = pytest.mark.parametrize("read", [marked, unmarked, markdown_from_fragment, markdown_from_html, from_html])
