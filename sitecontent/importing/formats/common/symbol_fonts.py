"""Text in fonts such as Wingdings, where "ü" is a tick."""

_FONTS = ("Symbol", "Webdings", "Wingdings", "Wingdings 2", "Wingdings 3")
# The exact characters are missing from most fonts.
_FAMILIAR = str.maketrans("🗸🗶🗴🗙🗹🗷🗵⮽⌧🞎🞏□❑", "✓✗✗✗☑☒☒☒☒☐☐☐☐")
_PRIVATE_AREA = 0xF000  # Word often stores a symbol's code this far up


def as_shown(text: str, font: str) -> str:
    if font not in _FONTS:
        return text
    from mammoth.docx.dingbats import dingbats  # slow to load, and most processes never read a document

    codes = ((char, ord(char) - _PRIVATE_AREA if ord(char) >= _PRIVATE_AREA else ord(char)) for char in text)
    return "".join(chr(dingbats.get((font, code), ord(char))) for char, code in codes).translate(_FAMILIAR)
