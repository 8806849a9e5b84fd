import pytest

from sitecontent.importing import SourceError
from sitecontent.importing.formats.word import read_docx
from sitecontent.importing.formats.word.numerals import numeral
from sitecontent.markup import render_markdown
from tests.sitecontent.files import WORD, zipped

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
NAMESPACES = (
    f'{WORD} xmlns:r="{OFFICE}" xmlns:v="urn:schemas-microsoft-com:vml" xmlns:a="urn:a" xmlns:wp="urn:wp" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    'xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml"'
)
HIDDEN = "<w:vanish/>"


def parts(body, **others):
    contents = {"document": f"<w:body>{body}</w:body>", **others}
    return {f"word/{name}.xml": f"<w:{name} {NAMESPACES}>{xml}</w:{name}>" for name, xml in contents.items()}


def read(*blocks, **others):
    return read_docx(zipped(parts("".join(blocks), **others)), "a.docx")[0]


def related(kind, target):
    entry = f'<Relationship Id="r1" Type="{OFFICE}/{kind}" Target="{target}"/>'
    xmlns = "http://schemas.openxmlformats.org/package/2006/relationships"
    return {"word/_rels/document.xml.rels": f'<Relationships xmlns="{xmlns}">{entry}</Relationships>'}


def run(text, settings=""):
    return f'<w:r><w:rPr>{settings}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def p(content, settings=""):
    return f"<w:p><w:pPr>{settings}</w:pPr>{content if content.startswith('<') else run(content)}</w:p>"


def row(*cells, settings=""):
    return f"<w:tr><w:trPr>{settings}</w:trPr>{''.join(f'<w:tc>{p(cell)}</w:tc>' for cell in cells)}</w:tr>"


def style(name, inside):
    return f'<w:style w:type="paragraph" w:styleId="{name}">{inside}</w:style>'


def in_list(depth=0, number=1):
    return f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{number}"/></w:numPr>'


def rules(*levels):
    """List 1, list 2 that continues it, and list 3 that starts it again."""
    listed = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{system}"/><w:lvlText w:val="{pattern}"/>'
        f"{''.join(more)}</w:lvl>"
        for depth, (system, pattern, *more) in enumerate(levels)
    )
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride>'
    lists = "".join(
        f'<w:num w:numId="{number}"><w:abstractNumId w:val="0"/>{override}</w:num>'
        for number, override in enumerate(["", "", restart], 1)
    )
    return f'<w:abstractNum w:abstractNumId="0">{listed}</w:abstractNum>{lists}'


def field(code, result="", data=""):
    begin = f'<w:r><w:fldChar w:fldCharType="begin">{data}</w:fldChar></w:r>'
    middle = f'<w:r><w:fldChar w:fldCharType="separate"/></w:r>{run(result)}' if result else ""
    return f'{begin}<w:r><w:instrText>{code}</w:instrText></w:r>{middle}<w:r><w:fldChar w:fldCharType="end"/></w:r>'


def box(text):
    return f"<w:txbxContent>{p(text)}</w:txbxContent>"


@pytest.mark.parametrize(
    "secret",
    [
        p(run("סוד", HIDDEN)),
        p(run("סוד", '<w:rStyle w:val="secret"/>')),
        p("סוד", '<w:pStyle w:val="heir"/>'),
        f"<w:tbl>{row('סוד', settings='<w:hidden/>')}</w:tbl>",
        f"<w:tbl>{row(run('סוד', HIDDEN))}</w:tbl>",
        f'<w:tbl><w:tblPr><w:tblStyle w:val="secret"/></w:tblPr>{row("סוד")}</w:tbl>',
        p(f'<w:r><w:drawing><wp:anchor><wp:docPr hidden="1"/>{box("סוד")}</wp:anchor></w:drawing></w:r>'),
        p(f'<w:r><w:pict><v:shape style="visibility:hidden">{box("סוד")}</v:shape></w:pict></w:r>'),
        p(f"<w:r><w:rPr>{HIDDEN}</w:rPr><w:pict>{box('סוד')}</w:pict></w:r>"),
    ],
    ids=range(9),
)
def test_hidden_text_is_left_out_and_the_report_says_so(secret):
    styles = style("secret", f"<w:rPr>{HIDDEN}</w:rPr>") + style("heir", '<w:basedOn w:val="secret"/>')
    draft = read(p("גלוי"), secret, styles=styles)
    assert (draft.body, draft.notes) == ("גלוי", ("Hidden text was left out.",))


def test_text_that_turns_off_its_styles_hiding_is_kept():
    shown = p(run("גלוי", '<w:vanish w:val="0"/>'), '<w:pStyle w:val="s"/>')
    assert read(shown, styles=style("s", f'<w:basedOn w:val="s"/><w:rPr>{HIDDEN}</w:rPr>')).body == "גלוי"


def test_a_document_that_is_all_hidden_says_why_it_is_empty():
    with pytest.raises(SourceError, match="Hidden text"):
        read(p(run("סוד", HIDDEN)))


def test_tracked_changes_are_accepted_and_comments_left_out():
    first = p(run("עולה ") + f"<w:del>{run('90')}</w:del>", "<w:rPr><w:del/></w:rPr>")
    second = p(f'<w:ins>{run("80")}</w:ins><w:r><w:commentReference w:id="1"/></w:r>')
    draft = read(first, second, comments=f'<w:comment w:id="1">{p("סוד")}</w:comment>')
    assert draft.body == "עולה 80"
    assert [note.split()[0] for note in draft.notes] == ["Tracked", "Comments"]


@pytest.mark.parametrize("strike", ["<w:strike/>", "<w:dstrike/>", '<w:rStyle w:val="old"/>'])
def test_struck_text_stays_struck(strike):
    price = p(run("320", strike) + run(" ₪ ", strike) + run("250 ₪"))
    assert read(price, styles=style("old", "<w:rPr><w:strike/></w:rPr>")).body == "~~320 ₪~~ 250 ₪"


def test_numbers_continue_after_an_interruption_until_they_are_restarted():
    blocks = p("א", in_list()), p("ב", in_list()), p("הערה"), p("ג", in_list(0, 2)), p("עוד"), p("ד", in_list(0, 3))
    draft = read(*blocks, p("ה", in_list(0, 3)), numbering=rules(("decimal", "%1.")))
    assert draft.body == "1. א\n2. ב\n\nהערה\n\n3. ג\n\nעוד\n\n1. ד\n2. ה"


def test_a_restart_with_nothing_between_is_not_renumbered_on_the_page():
    blocks = p("א", in_list()), p("ב", in_list()), p("ג", in_list(0, 3)), p("ד", in_list(0, 3))
    page = render_markdown(read(*blocks, numbering=rules(("decimal", "%1."))).body).html
    assert '<p>1. ג</p>\n<ol start="2">' in page


def test_each_level_counts_in_its_own_way_and_starts_again_under_its_parent():
    levels = rules(("decimal", "%1."), ("decimal", "%1.%2"), ("hebrew1", "(%3)"), ("bullet", "o"))
    body = read(*(p("x", in_list(depth)) for depth in (0, 1, 2, 2, 3, 1, 2, 0, 1)), numbering=levels).body
    assert body.replace("x", "").split() == ["1.", "1.1", "(א)", "(ב)", "-", "1.2", "(א)", "2.", "2.1"]


def test_legal_numbering_and_a_level_that_never_restarts():
    levels = rules(("upperRoman", "%1."), ("decimal", "%1.%2", '<w:isLgl/><w:lvlRestart w:val="0"/>'))
    body = read(*(p("x", in_list(depth)) for depth in (0, 1, 0, 1)), numbering=levels).body
    assert body.replace("x", "").split() == ["I.", "1.1", "II.", "2.2"]


def test_headings_and_cells_are_numbered_through_their_styles():
    styles = style("2", f'<w:name w:val="heading 2"/><w:pPr>{in_list()}</w:pPr>') + style("c", '<w:basedOn w:val="2"/>')
    heading, heir = '<w:pStyle w:val="2"/>', '<w:pStyle w:val="c"/>'
    table = f"<w:tbl><w:tr><w:tc>{p('תא', heir)}</w:tc></w:tr></w:tbl>"
    blocks = p("כללי", heading), p("מבוא", heading + in_list(0, 0)), table
    body = read(*blocks, styles=styles, numbering=rules(("hebrew1", "פרק %1:"))).body
    assert body.startswith("## פרק א: כללי\n\n## מבוא\n\n| פרק ב: תא |")


def test_a_deleted_or_hidden_clause_takes_no_number():
    deleted = p(f"<w:del>{run('ישן')}</w:del>", f"{in_list()}<w:rPr><w:del/></w:rPr>")
    hidden = p(run("סוד", HIDDEN), f"{in_list()}<w:rPr>{HIDDEN}</w:rPr>")
    draft = read(p("א", in_list()), deleted, hidden, p("ב", in_list()), numbering=rules(("decimal", "%1.")))
    assert draft.body == "1. א\n2. ב"


@pytest.mark.parametrize(
    ("count", "system", "shown"),
    [
        (11, "hebrew1", "יא"),
        (15, "hebrew1", "טו"),
        (116, "hebrew1", "קטז"),
        (11, "hebrew2", "כ"),
        (28, "lowerLetter", "bb"),
        (49, "upperRoman", "XLIX"),
        (7, "decimalZero", "07"),
    ],
)
def test_numerals(count, system, shown):
    assert numeral(count, system) == shown


def test_text_boxes_come_once_and_in_order():
    newer, older = f"<w:drawing>{box('אחת')}</w:drawing>", f"<w:pict>{box('אחת')}</w:pict>"
    versions = f"<mc:Choice>{newer}</mc:Choice><mc:Fallback>{older}</mc:Fallback>"
    both = f"<mc:AlternateContent>{versions}</mc:AlternateContent>"
    anchor = p(f"{run('לפני')}<w:r>{both}</w:r><w:r><w:pict><v:oval>{box('שתיים')}</v:oval></w:pict></w:r>")
    assert read(anchor, p("אחרי")).body.split() == ["לפני", "אחת", "שתיים", "אחרי"]


@pytest.mark.parametrize(
    ("content", "shown"),
    [
        ('<w:r><w:sym w:font="Wingdings" w:char="F0FC"/></w:r>', "✓"),
        (run("û", '<w:rFonts w:ascii="Wingdings"/>'), "✗"),
        (run("\uf050", '<w:rFonts w:ascii="Wingdings 2"/>'), "✓"),
        (field("FORMCHECKBOX", data="<w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData>"), "☑"),
        (f"<w:sdt><w:sdtPr><w14:checkbox/></w:sdtPr><w:sdtContent>{run('☐')}</w:sdtContent></w:sdt>", "☐"),
        (field("FORMDROPDOWN", data='<w:ffData><w:ddList><w:listEntry w:val="כן"/></w:ddList></w:ffData>'), "כן"),
        (field('HYPERLINK "https://a.example/" \\l "b" \\o "עצה"', "כאן"), "[כאן](https://a.example/#b)"),
        (f"<w:fldSimple w:instr='HYPERLINK \"b.docx\"'>{run('כאן')}</w:fldSimple>", "[כאן](b.docx)"),
        (field('HYPERLINK \\l "_Toc1"', "פרק"), "פרק"),
        (f'<w:dir w:val="rtl">{run("מימין")}</w:dir>', "מימין"),
    ],
    ids=range(10),
)
def test_symbols_check_boxes_and_fields(content, shown):
    assert read(p(content + run(" סוף"))).body == f"{shown} סוף"


def test_a_tick_or_a_cross_as_a_bullet_is_kept():
    cross = ("bullet", "\uf0fb", '<w:rPr><w:rFonts w:ascii="Wingdings"/></w:rPr>')
    assert read(p("הובלה", in_list()), numbering=rules(cross)).body == "- ✗ הובלה"


def test_a_row_that_starts_late_keeps_its_columns():
    table = row("א", "ב") + row("2", settings='<w:gridBefore w:val="1"/>')
    assert read(f"<w:tbl>{table}</w:tbl>").body.endswith("|  | 2 |")


def test_footnotes_follow_the_text():
    note = f'<w:footnote w:id="7">{p(run("למעט אילת.") + run("סוד", HIDDEN))}</w:footnote>'
    draft = read(p(run("משלוח חינם") + '<w:r><w:footnoteReference w:id="7"/></w:r>'), footnotes=note)
    assert draft.body == "משלוח חינם[1]\n\n[1] למעט אילת."


@pytest.mark.parametrize(
    ("content", "named"),
    [
        ("<w:drawing><a:blip/></w:drawing>", "Pictures"),
        ("<w:drawing><a:chart/></w:drawing>", "Charts"),
        ("<w:object><v:imagedata/></w:object>", "Embedded"),
    ],
)
def test_what_cannot_be_kept_is_named(content, named):
    (note,) = read(p(f"{run('טקסט')}<w:r>{content}</w:r>")).notes
    assert note.startswith(named)


def test_the_strict_format_reads_the_same():
    link = p(f'<w:hyperlink r:id="r1">{run("כאן")}</w:hyperlink>{run("סוד", HIDDEN)}')
    strict = {
        name: xml.replace(
            "schemas.openxmlformats.org/wordprocessingml/2006", "purl.oclc.org/ooxml/wordprocessingml"
        ).replace("schemas.openxmlformats.org/officeDocument/2006", "purl.oclc.org/ooxml/officeDocument")
        for name, xml in (parts(link) | related("hyperlink", "https://a.example/")).items()
    }
    assert read_docx(zipped(strict), "a.docx")[0].body == "[כאן](https://a.example/)"


@pytest.mark.parametrize(("watermark", "published"), [("טיוטה", False), ("העתק", True)])
def test_a_draft_watermark_keeps_the_article_unpublished(watermark, published):
    members = parts(p("טקסט"), hdr=f'<v:textpath string="{watermark}"/>') | related("header", "hdr.xml")
    assert read_docx(zipped(members), "a.docx")[0].published is published
