"""Writes small PDFs. Every glyph is a wedge half an em wide, so no font is needed. Heights are from the top."""

import re
import zlib
from hashlib import md5

from pdfminer.arcfour import Arcfour
from pdfminer.pdfdocument import PDFStandardSecurityHandler

WIDTH, HEIGHT, MARGIN = 600, 800, 50
LETTERS = [*map(chr, range(32, 127)), *map(chr, range(0x5D0, 0x5EB)), *"₪•", *map(chr, range(0xE0, 0xFB))]
NAMES = dict(enumerate(LETTERS, 1))
PICTURE = "q 600 0 0 800 0 0 cm BI /W 2 /H 2 /BPC 8 /CS /G /F /AHx ID 00 ff ff 00> EI Q"


def seen(text):
    """A Hebrew line from left to right. What is in braces, and any number, runs from the left."""
    parts = re.findall(r"\{[^}]*\}|\d+(?:[.,]\d+)*|.", text)
    return "".join(part.strip("{}") if len(part) > 1 else {"(": ")", ")": "("}.get(part, part) for part in parts[::-1])


def english(text, y, x=MARGIN, size=10, before=""):
    codes = bytes(LETTERS.index(char) + 1 for char in text).hex()
    return f"q {before} BT /F {size} Tf {x} {HEIGHT - y} Td <{codes}> Tj ET Q"


def hebrew(text, y, x=WIDTH - MARGIN, size=10, before=""):
    """`x` is where the line starts, at its right."""
    return english(seen(text), y, x - len(seen(text)) * size / 2, size, before)


def line(x, y, to_x, to_y):
    return f"{x} {HEIGHT - y} m {to_x} {HEIGHT - to_y} l S"


def stream(content, entries=""):
    data = content if isinstance(content, bytes) else content.encode()
    return entries, data


def pdf(*pages, names=NAMES, page_entries="", resources="", more=(), password=None):
    """A page is a list of drawing operations, or a stream. `more` are objects, numbered from 7.

    An empty `password` locks the file for editing alone.
    """
    mapped = "".join(f"<{code:02x}> <{name.encode('utf-16-be').hex()}>\n" for code, name in names.items())
    first, count = 7 + len(more), len(LETTERS)
    kids = " ".join(f"{first + 2 * at} 0 R" for at in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]/MediaBox[0 0 {WIDTH} {HEIGHT}]>>",
        "<</Type/Font/Subtype/Type3/FontBBox[0 0 500 700]/FontMatrix[.001 0 0 .001 0 0]/ToUnicode 4 0 R"
        f"/CharProcs<</blank 5 0 R/wedge 6 0 R>>/Encoding<</Differences[1/blank{'/wedge' * (count - 1)}]>>"
        f"/FirstChar 1/LastChar {count}/Widths[{'500 ' * count}]>>",
        stream(f"begincmap {len(names)} beginbfchar\n{mapped}endbfchar endcmap"),
        stream("500 0 0 0 0 0 d1"),
        stream("500 0 0 0 500 700 d1 50 0 m 450 0 l 250 700 l f"),
        *more,
    ]
    for at, page in enumerate(pages):
        entries = f"/Resources<</Font<</F 3 0 R>>{resources}>>/Contents {first + 2 * at + 1} 0 R{page_entries}"
        content = page if isinstance(page, tuple) else stream(zlib.compress("\n".join(page).encode()), "/Filter/Fl")
        objects += [f"<</Type/Page/Parent 2 0 R{entries}>>", content]
    key, encryption = _encryption(password) if password is not None else (b"", "")
    data, offsets = bytearray(b"%PDF-1.4\n"), []
    for number, each in enumerate(objects, 1):
        offsets.append(len(data))
        data += b"%d 0 obj\n%b\nendobj\n" % (number, _written(each, number, key))
    table = "".join(f"{offset:010} 00000 n \n" for offset in offsets)
    trailer = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R{encryption}>>\nstartxref\n{len(data)}\n%%EOF\n"
    return bytes(data) + f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n{table}{trailer}".encode()


def _written(each, number, key):
    if isinstance(each, str):
        return each.encode()
    entries, data = each
    if key:
        data = Arcfour(md5(key + number.to_bytes(3, "little") + b"\0\0").digest()[:10]).encrypt(data)
    return b"<<%b/Length %d>>\nstream\n%b\nendstream" % (entries.encode(), len(data), data)


def _encryption(password):
    """The standard handler's second revision, with every permission withheld."""
    padding, owner, identity = PDFStandardSecurityHandler.PASSWORD_PADDING, b"o" * 32, b"i" * 16
    key = md5((password.encode() + padding)[:32] + owner + (-64).to_bytes(4, "little", signed=True) + identity)
    user = Arcfour(key.digest()[:5]).encrypt(padding)
    entries = f"/Filter/Standard/V 1/R 2/P -64/O<{owner.hex()}>/U<{user.hex()}>"
    return key.digest()[:5], f"/Encrypt<<{entries}>>/ID[<{identity.hex()}><{identity.hex()}>]"
