"""The classic editor stores no paragraph tags: an empty line ends a paragraph, and a line's end is a break."""

import re

_BLOCKS = (
    "address|article|aside|blockquote|caption|col|colgroup|dd|details|div|dl|dt|fieldset|figcaption|figure|footer|form"
    "|h[1-6]|header|hr|legend|li|nav|ol|p|section|summary|table|tbody|td|tfoot|th|thead|tr|ul"
)
_BOUNDARY = re.compile(
    rf"<(pre|script|style|textarea|svg|select)\b.*?(?:</\1>|\Z)|</?(?:{_BLOCKS})\b[^<>]*>", re.DOTALL | re.IGNORECASE
)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_TAG = re.compile(r"<[a-z][^<>]*>", re.IGNORECASE)
_EMPTY_LINE = re.compile(r"\n\s*\n")
_LINE_END = re.compile(r"(?:<br\s*/?>[ \t]*)?\n", re.IGNORECASE)
_HOLDS_ONE_LINE = re.compile(r"<(?:p|h[1-6]|li|t[dh]|d[td]|summary|legend|caption|figcaption)\b", re.IGNORECASE)


def with_paragraphs(markup: str) -> str:
    markup = _COMMENT.sub("", markup)
    pieces, position, opening = [], 0, ""
    for boundary in _BOUNDARY.finditer(markup):
        pieces += [_paragraphs(markup[position : boundary.start()], opening), boundary[0]]
        position, opening = boundary.end(), boundary[0]
    return "".join(pieces) + _paragraphs(markup[position:], opening)


def _paragraphs(run: str, opening: str) -> str:
    run = _TAG.sub(lambda tag: tag[0].replace("\n", " "), run)
    texts = [_LINE_END.sub("<br>", text.strip()) for text in _EMPTY_LINE.split(run) if text.strip()]
    if len(texts) == 1 and _HOLDS_ONE_LINE.match(opening):
        return texts[0]
    return "".join(f"<p>{text}</p>" for text in texts)
