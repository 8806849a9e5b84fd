"""E-mail addresses that Cloudflare scrambles, and that its script restores for a reader."""

from lxml.html import HtmlElement

from sandy_text.html.elements import become_text

_PROTECTED_LINK = "/cdn-cgi/l/email-protection#"


def reveal_emails(tree: HtmlElement) -> None:
    for each in tree.xpath("//*[@data-cfemail]"):
        if email := _unscrambled(each.get("data-cfemail")):
            become_text(each, email)
    for link in tree.iter("a"):
        if email := _unscrambled(link.get("href", "").partition(_PROTECTED_LINK)[2]):
            link.set("href", f"mailto:{email}")


def _unscrambled(digits: str) -> str:
    """The first byte is the key of the rest."""
    try:
        key, *rest = bytes.fromhex(digits)
        email = bytes(byte ^ key for byte in rest).decode()
    except ValueError:
        return ""
    return email if email.isprintable() else ""
