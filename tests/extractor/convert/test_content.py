import subprocess
import sys

import pytest

import refdesk
from refdesk.common.document import Style
from refdesk.extractor.convert import convert
from refdesk.extractor.convert.content import fallback
from tests.extractor.convert.pages import SENTENCES, URL, main, paragraphs, site, whole

ARTICLE = f"<article><h1>Harbour wall</h1>{paragraphs()}</article>"
SCRIPTS = {
    "Japanese": "市議会は火曜日、嵐で壊れた港の防波堤を再建すると決めた。工事には{}年かかる。",
    "Russian": "Совет решил восстановить разрушенную штормами стену гавани. Работы займут {} года.",
    "Arabic": "صوت المجلس يوم الثلاثاء على إعادة بناء جدار الميناء، وسيستغرق العمل {} سنوات.",
    "Thai": "สภาเมืองลงมติให้สร้างกำแพงท่าเรือที่พังเพราะพายุขึ้นใหม่ โดยจะใช้เวลา {} ปี",
}


def test_an_article_comes_without_its_surroundings():
    assert main(site(ARTICLE)).text == whole(ARTICLE).text


def test_the_whole_page_includes_the_surroundings():
    assert "Menu entry 3" in whole(site(ARTICLE)).text


@pytest.mark.parametrize("script", SCRIPTS)
def test_any_script_is_found_without_telling_classes(script):
    text = paragraphs(tuple(SCRIPTS[script].format(number) for number in range(9)))
    assert main(site(f"<div>{text}</div>")).text == whole(text).text


def test_comments_credits_and_related_boxes_stay_out_of_an_article():
    comments = "".join(
        f'<li class="comment"><b class="author">reader{n}</b><p>In my opinion, and I have lived '
        f"here for {n} years, this is a waste of money. Nobody asked. It will fall.</p></li>"
        for n in range(30)
    )
    page = site(
        f"<article><h1>Harbour wall</h1>{paragraphs(SENTENCES[:3])}"
        '<figure><figcaption class="credit">Photo: Agency</figcaption></figure>'
        '<div class="related"><h3>Related</h3><a href="/x">Ferry fares rise again</a></div>'
        f'{paragraphs(SENTENCES[3:])}</article><div id="comments"><ol>{comments}</ol></div>'
    )
    text = main(page).text
    assert all(sentence in text for sentence in SENTENCES)
    assert not any(stray in text for stray in ("opinion", "Agency", "Related", "Ferry"))


@pytest.mark.parametrize("url", ["", "https://example.org/questions/1/why"])
def test_a_question_and_its_answers_come_with_their_authors(url):
    texts = [f"{SENTENCES[0]} {SENTENCES[1]}" * 4, SENTENCES[2] * 3, SENTENCES[3], "Just wait."]
    posts = "".join(
        f'<div class="{"answer" if n else "question"}"><div class="text"><p>{text}</p></div>'
        f'<div class="info"><a href="/users/{n}">member{n}</a></div></div>'
        for n, text in enumerate(texts)
    )
    found = main(site(f"<div><h1>Why rebuild?</h1>{posts}</div>"), url).text
    for number, text in enumerate(texts):
        assert f" by member{number}\n\n{text}" in found
    assert "Menu entry" not in found


def test_a_warning_in_an_aside_is_kept_in_documentation():
    warning = '<aside class="warning"><p>This deletes your data.</p></aside>'
    page = site(f"<main><h1>Reset</h1>{paragraphs()}{warning}<pre>reset --hard</pre></main>")
    assert "> This deletes your data." in main(page).text


def test_a_long_manual_comes_back_whole():
    sections = "".join(
        f'<section id="{name}"><h2>{name}</h2><p>{SENTENCES[n % 6]} Use <code>{name}</code>.</p>'
        f'<dl><dt id="f{n}">f{n}()</dt><dd><p>Same as above.</p></dd></dl><pre>f{n}()</pre>'
        f'<table><tr><th>Key</th><th>See</th></tr><tr><td>k{n}</td><td><a href="/t">T</a></td></tr>'
        "</table></section>"
        for n, name in enumerate(["intro", "comments", "navigation", "cookies", "footer"] * 20)
    )
    manual = f"<div><h1>Manual</h1>{sections}</div>"
    assert main(site(manual)).text == whole(manual).text


def test_a_page_laid_out_twice_is_given_once():
    assert main(site(f"<div>{paragraphs()}</div>" * 2)).text == whole(paragraphs()).text


def test_streamed_react_content_is_found():
    assert "the article" in main('<p>Loading</p><div hidden id="S:0">the article</div>').text


def test_streamed_react_content_replaces_its_placeholder():
    html = (
        '<body><!--$?--><template id="B:0"></template><p>Loading</p><!--/$--><p>End</p>'
        '<div hidden id="S:0"><p>The article</p></div>'
    )
    assert main(html).text == "The article\n\nEnd"


@pytest.mark.parametrize("tag", ["div", "span", "blockquote", "b", "ul><li", "table><tr><td"])
def test_deep_nesting_keeps_the_paragraph(tag):
    assert "The paragraph." in main(f"<{tag}>" * 10_000 + "<p>The paragraph.</p>").text


def test_a_page_without_text_is_empty_not_an_error():
    assert main('<div id="root"></div><script>start()</script>').text == ""


def test_readability_supplies_the_content_when_the_classifier_is_lost(monkeypatch):
    def favour_the_first_block(_, columns):
        return (columns["position"] == 0) * 0.9

    monkeypatch.setattr(
        "refdesk.extractor.convert.content.model.Model.probabilities", favour_the_first_block
    )
    untitled = site(f"<article>{paragraphs()}</article>")
    assert SENTENCES[2] in main(untitled).text
    monkeypatch.setattr(fallback, "ALMOST_NOTHING_CHARS", 0)
    assert SENTENCES[2] not in main(untitled).text


def test_raw_html_is_the_chosen_content_or_the_whole_page():
    page = site(ARTICLE).encode()
    chosen = convert(page, "text/html", URL, Style(raw_html=True)).raw_html
    everything = convert(page, "text/html", URL, Style(False, raw_html=True)).raw_html
    assert ARTICLE in chosen
    assert "Menu entry" not in chosen
    assert everything == site(ARTICLE)


def test_the_library_takes_text_or_bytes():
    page = site(ARTICLE)
    extraction = refdesk.extract(page, URL)
    assert extraction == refdesk.extract(page.encode("utf-16"), URL)
    assert extraction.markdown.startswith("# Harbour wall\n\n")
    assert extraction.metadata.title == "Harbour wall"


def test_heavy_modules_load_only_when_needed():
    script = (
        "import sys, refdesk; assert 'numpy' not in sys.modules; refdesk.extract('<p>Hello</p>');"
        "print(*{'pydantic', 'lightgbm', 'pypdfium2', 'readability'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""
