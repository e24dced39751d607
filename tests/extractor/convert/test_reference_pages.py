"""Reference pages lose nothing, and each fact stays with its entry."""

import pytest

from tests.extractor.convert.pages import SENTENCES, main, paragraphs, site, whole

ERRORS = "<div>" + "".join(f"<p>{sentence}</p>" for sentence in SENTENCES) + "</div>"
HINT = "prefer_readable_text: false"


def test_a_label_before_its_heading_moves_below_it():
    entry = '<section id="{0}"><span>{1}</span><h4>fn {0}()</h4></section><p>It will {0}.</p>'
    text = whole(entry.format("rise", "1.1") + entry.format("fall", "1.7")).text
    assert text.split("\n\n") == [
        *("#### fn rise()", "1.1", "It will rise."),
        *("#### fn fall()", "1.7", "It will fall."),
    ]


def test_an_entry_named_like_furniture_stays():
    entries = "".join(
        f'<section id="{name}()"><h3>{name}</h3><div class="member-signature">void {name}()</div>'
        '<div class="deprecation-comment">Use <a href="x">something else</a>.</div></section>'
        for name in ("next", "subscribe", "share", "comment")
    )
    text = main(site(f"<main><h1>Class Feed</h1>{paragraphs()}{entries}</main>")).text
    assert text.count("Use [something else]") == text.count("`void ") == 4
    assert "Menu entry" not in text


def test_an_unknown_tool_keeps_descriptions_that_it_calls_comments_but_not_its_readers():
    entries = "".join(
        f"<h2><code>step{n}()</code></h2><pre>step{n}()</pre>"
        f'<p>{sentence} See <code>x</code>.</p><div class="comment">Gone in 2.{n}.</div>'
        for n, sentence in enumerate(SENTENCES)
    )
    reader = '<div class="comment"><span class="author">Kim</span><p>Thanks a lot!</p></div>'
    page = f"<article><h1>Steps</h1>{entries}{paragraphs()}{reader}</article>"
    text = main(site(page), "https://example.org/docs/steps").text
    assert text.count("Gone in 2.") == len(SENTENCES)
    assert "Thanks" not in text


def test_text_that_two_sections_share_is_in_both():
    sections = "".join(
        f"<section><h2>{name}</h2><p>This is how to {name} the harbour gate.</p>{ERRORS}</section>"
        for name in ("raise", "lower")
    )
    assert main(site(f"<article><h1>Gate</h1>{sections}</article>")).text.count(SENTENCES[3]) == 2


def test_a_second_layout_of_one_section_is_dropped():
    assert main(site(f"<article><h1>Gate</h1>{ERRORS * 2}</article>")).text.count(SENTENCES[3]) == 1


def test_a_heading_in_a_description_ranks_below_its_entry():
    html = '<h4 class="code-header">fn f()</h4><div class="docblock"><h1>Panics</h1>Never.</div>'
    assert whole(html).text == "#### `fn f()`\n\n##### Panics\n\nNever."


def test_declarations_in_a_table_keep_their_lines_and_standards():
    code = '<span class="mw-geshi">template&lt;class T&gt; // any<br>T* f(T*);</span>'
    html = (
        f'<main><h1>f</h1><table><tr class="t-dcl"><td>{code}<td>(since C++17)</table>'
        '<table><tr><td><div class="t-dsc-member-div">'
        '<span class="t-lines"><span>end</span><span>cend</span></span>'
        '<span class="t-lines"><span></span><span>(C++11)</span></span></div><td>the end'
        "<tr><td colspan=2><h5>Size</h5><tr><td>size<td>the size</table></main>"
    )
    document = main(html)
    assert "| `template<class T> // any`<br>`T* f(T*);` | (since C++17) |" in document.text
    assert "| end<br>cend (C++11) | the end |" in document.text
    assert [heading.text for heading in document.headings] == ["f", "Size"]


def test_a_document_laid_out_in_pre_has_its_numbered_sections():
    body = "\n".join(f"   {sentence}" for sentence in SENTENCES)
    pages = [f"1.  Scope\n\n{body}\n\n2.  Frames\n\n{body}", f"{body}\n\n2.1.  Length\n\n{body}"]
    document = main("".join(f"<pre>{page}</pre>" for page in pages))
    assert [(x.text, x.level, x.anchors) for x in document.headings] == [
        ("1. Scope", 2, ("section-1",)),
        ("2. Frames", 2, ("section-2",)),
        ("2.1. Length", 3, ("section-2.1",)),
    ]
    assert document.text.count(f"```\n{body}\n```") == 4


def test_leaving_out_much_prose_is_said_and_the_remedy_works():
    comments = "".join(
        f'<div class="comment"><span class="author">r{n}</span><p>Reader {n}: {text}</p></div>'
        for n, text in enumerate(SENTENCES * 2)
    )
    html = site(
        f'<article><h1>Wall</h1>{paragraphs()}</article><div id="comments">{comments}</div>'
    )
    document = main(html)
    assert "Reader 3" not in document.text
    assert HINT in document.warnings[0]
    assert "Reader 3" in whole(html).text
    assert not whole(html).warnings


def test_leaving_out_menus_is_not():
    assert not main(site(f"<article><h1>Wall</h1>{paragraphs()}</article>")).warnings


def test_an_article_in_a_pop_up_beats_the_stories_behind_it():
    stories = "".join(f"<li><h3>Story {n}</h3><p>{n}: {SENTENCES[n % 6]}</p>" for n in range(18))
    article = f'<div class="modal"><h1>Wall</h1>{paragraphs()}</div>'
    text = main(f"<title>Wall</title><ul>{stories}</ul>{article}").text
    assert text.startswith("# Wall")
    assert "Story" not in text


@pytest.mark.parametrize("name", ['id="cookieNotice"', 'class="consent-bar"'])
def test_a_short_page_loses_its_cookie_notice(name):
    notice = f"<div {name}><p>{SENTENCES[0]} This site stores cookies on your device.</p></div>"
    assert main(f"{notice}<h1>Tides</h1><p>High at noon.</p>").text == "# Tides\n\nHigh at noon."


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("log<sub>10</sub>5", "log₁₀5"),
        ("x<sub>i</sub> and x<sub>i+1</sub>", "x_i and x\\_(i+1)"),
        ("a<sup>2</sup>b", "a^(2)b"),
        ("<code>2<sup>31</sup>-1</code>", "`2^31-1`"),
        ("<code>max&#x200b;_age</code> is op&shy;tional&#xe0041;", "`max_age` is optional"),
        ("می&zwnj;روم", "می\u200cروم"),
        ("<i>db.</i><b>mode</b>", "*db*.**mode**"),
        ("<b>Note:</b>wait", "**Note**:wait"),
    ],
)
def test_small_marks_mean_what_they_show(html, markdown):
    assert whole(f"<p>{html}</p>").text == markdown


def test_a_manual_with_only_anchors_keeps_a_note_that_it_repeats():
    entries = "".join(
        f'<a name="option_no{n}"></a><p><b>OPTION {n}</b></p>{paragraphs(SENTENCES[n:])}'
        '<p style="color: red">Deprecated: see <a href="x">the list of changes</a></p>'
        for n in range(5)
    )
    assert main(site(f"<div><h1>Options</h1>{entries}</div>")).text.count("Deprecated: see") == 5


def test_notes_that_follow_their_labels_as_headings_are_footnotes():
    notes = "".join(
        f'<h5><a id="FOOT{n}" href="#DOCF{n}">({n})</a></h5><p>Note {n}.</p>' for n in (1, 2)
    )
    cited = "".join(f'<a id="DOCF{n}" href="#FOOT{n}"><sup>{n}</sup></a>' for n in (1, 2))
    page = f'<div class="section">{paragraphs()}<p>So.{cited}</div><div class="footnote">{notes}'
    assert main(page).text.endswith("So.[^1][^2]\n\n[^1]: Note 1.\n\n[^2]: Note 2.")
