from urllib.parse import quote

from playwright.sync_api import expect

from .harness import ANSWER, KEY, START, TITLE, done, event

RECORD_FRAMES = """log => {
    window.drawn = [];
    new MutationObserver(() => {
        const text = log.querySelector('.answer .text');
        if (text && !log.querySelector('[data-outcome]')) drawn.push(text.textContent);
        if (text?.children.length > 1) window.firstBlock ??= text.firstChild.firstChild;
    }).observe(log, {childList: true, subtree: true, characterData: true});
}"""


def in_threes(text):
    return [piece for at in range(0, len(text), 3) for piece in (event("delta", text=text[at : at + 3]), 0.02)]


def test_an_answer_streams_in_after_a_status_line_and_ends_with_its_source(widget, model, gate):
    model.reads(KEY, ANSWER, gate=gate, gate_after=0)
    widget.open().send()
    expect(widget.page.locator(".status")).to_contain_text(TITLE)
    gate.set()

    expect(widget.answer).to_have_text(ANSWER)
    assert widget.link(TITLE).get_attribute("href").startswith(widget.sandy_url)
    expect(widget.page.locator(".status")).to_have_count(0)


def test_a_stream_cut_into_single_bytes_gives_the_exact_text(streams):
    sent = (": waiting\n\n" + event("delta", text="שלום 🌍")).encode()
    widget = streams(START, *(piece for byte in sent for piece in (bytes([byte]), 0.003)), 30.0)
    widget.log.evaluate(RECORD_FRAMES)
    widget.send()

    expect(widget.answer).to_have_text("שלום 🌍")
    assert all("שלום 🌍".startswith(frame) for frame in widget.page.evaluate("drawn"))


def test_no_frame_shows_half_a_link_and_finished_blocks_are_kept(streams):
    url = f"https://help.example/{quote('שם-שולח')}"
    text = f"פתיחה.\n\nהכול **מוסבר** [במדריך המלא]({url}) עם `code` בסוף."
    widget = streams(START, *in_threes(text), done(text))
    widget.log.evaluate(RECORD_FRAMES)
    widget.ask()

    frames = widget.page.evaluate("drawn")
    assert len(set(frames)) > 3
    assert all("פתיחה.הכול מוסבר במדריך המלא עם code בסוף.".startswith(frame) for frame in frames), frames
    assert widget.page.evaluate("firstBlock.isConnected")
    expect(widget.link("במדריך המלא")).to_have_attribute("href", url)


def test_markup_images_and_script_links_are_inert_text(streams, host):
    tag = f'<img src="{host.url}/tag.png" onerror="window.ran=1">'
    text = f"{tag}\n\n![תמונה]({host.url}/image.png)\n\n[קישור](javascript:window.ran=(1))"
    source = {"title": "<b>מקור</b>", "url": "javascript:window.ran=1"}
    widget = streams(START, event("delta", text=text), 0.2, done(text, sources=[source])).ask()
    widget.answer.get_by_text("קישור").click()

    expect(widget.answer.locator("p")).to_have_text([tag, "תמונה", "קישור"])
    expect(widget.log.locator("a, img, b")).to_have_count(0)
    assert widget.page.evaluate("window.ran") is None
    assert set(host.asked) <= {"/", "/favicon.ico"}


def test_lists_tables_code_and_escapes_are_drawn(streams):
    text = (
        "## כותרת\n3. שלוש\n   - פנימי\n\n4. ארבע\n\n"
        "| חבילה | מחיר |\n|---|--:|\n| א \\| ב | 49 ₪ |\n\n"
        '```json\n{\n  "a": "**b**"\n}\n```\n'
        "1\\. \\*לא\\* \\[קישור\\] snake_case_name *כן*"
    )
    answer = streams(START, *in_threes(text)[::2], 0.3, done(text)).ask().answer

    expect(answer.locator("h3")).to_have_text("כותרת")
    expect(answer.locator("ol[start='3'] > li > p")).to_have_text(["שלוש", "ארבע"])
    expect(answer.locator("ol ul li")).to_have_text(["פנימי"])
    expect(answer.locator("th, td")).to_have_text(["חבילה", "מחיר", "א | ב", "49 ₪"])
    assert answer.locator("pre[dir=ltr]").text_content() == '{\n  "a": "**b**"\n}'
    expect(answer.locator("> p")).to_have_text("1. *לא* [קישור] snake_case_name כן")
    expect(answer.locator("em")).to_have_text(["כן"])


def test_pathological_markdown_is_still_drawn(streams):
    text = "\n\n".join(
        [mark * 3000 for mark in ("[", "> ", "- ", "**a", "[a](", "`", "_a ", "a@", "1 - ", "1.", "1 x ")] + ["סוף"]
    )
    widget = streams(START, event("delta", text=text), 0.1, done(text)).ask()

    expect(widget.answer.locator("> p").last).to_have_text("סוף")


def test_the_view_follows_the_answer_until_the_visitor_scrolls_up(widget, model, gate):
    lines = [f"שורה מספר {number:02}\n\n" for number in range(1, 61)]
    model.reads(KEY, "".join(lines), chunk=len(lines[0]), gate=gate, gate_after=20)
    widget.open().send()
    expect(widget.answer.get_by_text("שורה מספר 19")).to_be_in_viewport()
    assert widget.log.evaluate("log => log.scrollTop") > 0

    widget.log.evaluate("log => log.scrollTop = 40")
    gate.set()
    expect(widget.finished).to_have_count(1)
    widget.settle()
    assert widget.log.evaluate("log => log.scrollTop") == 40

    widget.button("מעבר להודעה האחרונה").click()
    expect(widget.answer.get_by_text("שורה מספר 60")).to_be_in_viewport()


def test_a_long_answer_that_arrives_at_once_is_shown_from_its_start(streams):
    widget = streams(START, done("\n\n".join(f"שורה {number}" for number in range(60)))).ask()
    widget.settle()

    expect(widget.answer.locator("p").first).to_be_in_viewport()


def test_the_view_keeps_following_while_the_input_box_grows_and_a_question_is_refused(widget, model, configure):
    model.reads(KEY, "שורה\n\n" * 25 + "סוף", chunk=40)
    widget.open().ask()
    model.reads(KEY, ANSWER)
    widget.ask()
    configure(enabled=False)
    for key in ["a", "Shift+Enter", "b", "Shift+Enter", "c", "d", "Enter"]:
        widget.input.press(key)
    expect(widget.notice).to_be_visible()

    expect(widget.answer).to_be_in_viewport(ratio=1)
