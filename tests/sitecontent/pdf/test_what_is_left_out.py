import pytest

from sitecontent.importing import SourceError
from sitecontent.importing.formats.pdf import read_pdf
from sitecontent.importing.formats.pdf.pdf_text.outcome import Refusal, Refused
from tests.support.pdfs import NAMES, PICTURE, english, hebrew, pdf

from .reading import extracted, text_of

SHOWN = hebrew("טקסט גלוי", 200)
MISREAD = english("שלום לכל הלקוחות".encode("cp1255").decode("cp1252"), 200)
NAMELESS_FONT = (
    "/Font<</G<</Subtype/Type0/BaseFont/X/Encoding/Identity-H/DescendantFonts[<</Subtype/CIDFontType2/BaseFont/X>>]>>>>"
)
HIDDEN = {
    "white": [hebrew("סוד", 300, before="1 g")],
    "the colour of its background": ["q 0 0 1 rg 0 400 600 150 re f Q", hebrew("סוד", 300, before="0 0 1 rg")],
    "unpainted": [hebrew("סוד", 300, before="3 Tr")],
    "transparent, across other text": [hebrew("סוד", 200, before="/Clear gs")],
    "off the page": [hebrew("סוד", 300, 900)],
    "clipped, across other text": [hebrew("סוד", 200, before="0 0 10 10 re W n")],
    "blacked out": [hebrew("סוד", 300), "530 495 30 15 re f"],
    "too small to see": [hebrew("סוד", 300, size=1)],
}


@pytest.mark.parametrize("drawn", HIDDEN.values(), ids=HIDDEN)
def test_text_that_a_reader_cannot_see_is_left_out_and_noted(drawn):
    found = extracted(pdf([*drawn, SHOWN], resources="/ExtGState<</Clear<</ca 0>>>>"))
    assert (found.body, found.losses) == ("[](#page=1)טקסט גלוי", {"hidden": [1]})


def test_a_price_that_was_painted_over_gives_way_to_the_new_one():
    page = [hebrew("המחיר 100", 200), "q 1 g 503 595 19 15 re f Q", hebrew("250", 200, 520)]
    assert text_of(pdf(page)) == "המחיר 250"


def test_text_outside_the_crop_box_is_left_out():
    assert text_of(pdf([SHOWN, hebrew("סוד", 700)], page_entries="/CropBox[20 300 580 790]")) == "טקסט גלוי"


@pytest.mark.parametrize("stored", ["שלום לכם חברים", "םולש םכל םירבח"], ids=["as seen", "each word from its start"])
def test_an_ocr_layer_over_a_scan_is_read(stored):
    found = extracted(pdf([PICTURE, hebrew(stored, 200, before="3 Tr")]))
    assert (found.body, found.losses) == ("[](#page=1)שלום לכם חברים", {})


@pytest.mark.parametrize(
    ("data", "refusal"),
    [
        (pdf([PICTURE, english("Scanned with a phone", 780, before=".5 g")]), Refusal.SCAN),
        (pdf(["BT /G 10 Tf 50 600 Td <000500060007> Tj ET"], resources=NAMELESS_FONT), Refusal.GARBLED),
        (pdf([english("!\"#$ %&'( )*#+ ,$-!", 200)]), Refusal.GARBLED),
        (pdf([SHOWN], names={code: chr(0x2A0 + code % 27) for code in NAMES}), Refusal.GARBLED),
        (pdf([SHOWN], names={code: chr(0xE000 + code) for code in NAMES}), Refusal.GARBLED),
        (pdf([MISREAD]), Refusal.GARBLED),
        (pdf([]), Refusal.EMPTY),
    ],
    ids=["a stamped scan", "cid codes", "signs", "glyph numbers", "private use", "windows-1255 as Latin", "blank"],
)
def test_a_file_with_nothing_to_read_is_refused_for_its_own_reason(data, refusal):
    with pytest.raises(Refused) as raised:
        extracted(data)
    assert raised.value.refusal is refusal


def test_accented_latin_is_not_taken_for_garbled_hebrew():
    assert text_of(pdf([english("créée à côté", 200)])) == "créée à côté"


def test_a_password_for_editing_alone_is_no_bar():
    assert text_of(pdf([SHOWN], password="")) == "טקסט גלוי"


@pytest.mark.parametrize(
    ("data", "word"), [(pdf([PICTURE]), "scan"), (pdf([SHOWN], password="x"), "password"), (b"text", "not a PDF")]
)
@pytest.mark.usefixtures("english")
def test_the_owner_is_told_why_a_file_was_refused(data, word):
    with pytest.raises(SourceError, match=word):
        read_pdf(data, "a.pdf")


@pytest.mark.usefixtures("english")
def test_single_pages_that_could_not_be_read_are_named():
    watermark = english("DRAFT", 400, before=".7 .7 -.7 .7 300 0 cm")
    (draft,) = read_pdf(pdf([SHOWN, watermark], [PICTURE], [PICTURE], [MISREAD], [PICTURE], []), "תקנון_2026.pdf")
    assert (draft.title, draft.body) == ("תקנון 2026", "[](#page=1)טקסט גלוי")
    assert draft.notes == (
        "Pages that are a scan or a picture, whose content was not read: 2-3, 5.",
        "Pages left out because their text is garbled: 4.",
        "Pages with slanted or sideways text, which was left out: 1.",
    )


def test_a_few_garbled_characters_are_marked_and_noted_but_a_bullet_is_not_one():
    names = {code: "\ue000" if name == "7" else name for code, name in NAMES.items()}
    page = [hebrew("7 המשלוח מגיע תוך 7 ימים לכל הארץ", 200), english("ùìåí", 300)]
    found = extracted(pdf(page, names=names))
    assert (found.body, found.losses) == ("- [](#page=1)המשלוח מגיע תוך � ימים לכל הארץ\n\n����", {"letters": [1]})
