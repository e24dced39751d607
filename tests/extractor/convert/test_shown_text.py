"""Markup means what it shows: labels, icons, grids, embeds and hidden text."""

import pytest

from tests.extractor.convert.pages import main, paragraphs, site, whole

TABLE = "| Name | Type |\n| --- | --- |\n| size | int |"
TABS = "**apt**\n\n```\none\n```\n\n**dnf**\n\n```\ntwo\n```"
SWITCHES = [f'<input type="radio" id="{x}"><label for="{x}">{x}</label>' for x in ("apt", "dnf")]
CASES = {
    "a flex row": (
        '<p style="display:flex"><b>size</b><span>int[]</span><i>*</i></p>',
        "**size** int[]\\*",
    ),
    "a row by a style rule": (
        '<style>.r{display:flex}</style><p class="r"><span>size</span><span>int</span></p>',
        "size int",
    ),
    "a badge": ('<p>size<span class="badge">beta</span></p>', "size beta"),
    "a drawn separator": ('<p>Array<span class="sep"></span>get</p>', "Array get"),
    "a margin": ('<p>size<span class="ml-2">int</span></p>', "size int"),
    "a badge in a heading": ('<h2>size <span class="badge">beta</span></h2>', "## size (beta)"),
    "labels styled elsewhere": (
        '<div><span class="sc-a">size</span><span class="sc-b">int</span></div>',
        "size int",
    ),
    "an editor's runs": (
        '<p><span class="c1">har</span><span class="c2">bour</span></p>',
        "harbour",
    ),
    "a drop capital": ('<div class="a"><span class="b">T</span><span>he</span></div>', "The"),
    "animated letters": ('<div class="flex"><span>H</span><span>i</span></div>', "Hi"),
    "highlighted inline code": (
        '<code class="flex"><span class="a">max</span><span class="tag">Size</span></code>',
        "`maxSize`",
    ),
    "labels before their panels": (
        f"<div><div>{''.join(SWITCHES)}</div><div><pre>one</pre><pre>two</pre></div></div>",
        TABS,
    ),
    "labels between their panels": (
        f"<div>{SWITCHES[0]}<div><pre>one</pre></div>{SWITCHES[1]}<div><pre>two</pre></div></div>",
        TABS,
    ),
    "buttons before blocks of code": (
        '<div class="tabs"><button>apt</button><button>dnf</button></div><pre>one</pre><pre>two',
        TABS,
    ),
    "an ARIA table": (
        '<div role="grid"><div role="rowgroup"><div role="row"><div role="columnheader">Name</div>'
        '<div role="columnheader">Type</div></div></div><div role="row"><div><div role="rowheader">'
        'size</div></div><div role="gridcell">int</div></div><p>One row.</p></div>',
        f"{TABLE}\n\nOne row.",
    ),
    "Javadoc's grid": (
        '<div class="summary-table"><div class="table-header">Name</div>'
        '<div class="table-header">Type</div><div>size</div><div>int</div></div>',
        TABLE,
    ),
    "a grid of cells": (
        '<div style="display:grid;grid-template-columns:minmax(0, 1fr) 2fr"><div class="head">Name'
        '</div><div class="head">Type</div><div>size</div><div>int</div></div>',
        TABLE,
    ),
    "a grid for each row": (
        '<div class="grid grid-cols-2 font-bold"><div>Name</div><div>Type</div></div>'
        '<div class="grid grid-cols-2"><div>size</div><div>int</div></div>',
        TABLE,
    ),
    "a grid of cards": (
        '<div class="grid grid-cols-2"><div>a</div><div>b</div><div>c</div><div>d</div></div>',
        "a\n\nb\n\nc\n\nd",
    ),
    "a span longer than its group of rows": (
        '<table><tr><th>A<th>B<tbody><tr><td rowspan="3">a<td>b<tbody><tr><td>c<td>d</table>',
        "| A | B |\n| --- | --- |\n| a | b |\n| c | d |",
    ),
    "ticks beside crosses": (
        '<ul><li><i class="fa fa-check"></i>Logs<li><svg class="lucide-x"></svg>Backups</ul>',
        "- ✓ Logs\n- ✗ Backups",
    ),
    "ticks as bullets": ('<ul><li><i class="fa fa-check"></i>Logs</ul>', "- Logs"),
    "an icon in a sentence": (
        '<p>Press <svg role="img" aria-label="Settings"></svg> twice.</p>',
        "Press (Settings) twice.",
    ),
    "an abbreviation": ('<p>f(<abbr title="Keywords follow">*</abbr>, x)</p>', "f(\\*, x)"),
    "a frame": (
        '<iframe src="/demo" title="A [demo]"></iframe>',
        "> [Embedded page: A [demo]](https://example.org/demo)",
    ),
    "a gist": (
        '<div><script src="https://gist.github.com/ann/1f.js"></script></div>',
        "> [Embedded code](https://gist.github.com/ann/1f)",
    ),
    "a video": (
        '<video controls><source src="/a.mp4">No video.</video>',
        "> [Video](https://example.org/a.mp4)",
    ),
    "frames that nobody reads": (
        '<p>a</p><iframe src="https://ads.example.com/1"></iframe><iframe src="/t" width="0">'
        '</iframe><video autoplay src="/backdrop.mp4"></video>',
        "a",
    ),
    "a diagram": (
        "<svg><text>BEGIN</text><g><text>name</text></g></svg>",
        "> Diagram (labels only): BEGIN · name",
    ),
    "an operation and a response": (
        "<div><button><span class='verb'>get</span><span>/pets</span></button></div>"
        "<div><button><strong>404 </strong>Missing</button></div><button>Try it</button>",
        "get /pets\n\n**404** Missing",
    ),
    "a tooltip in a link": (
        '<a href="/a">Ann<span class="tooltip">Joined in May</span></a>',
        "[Ann](https://example.org/a)",
    ),
    "a closed shadow tree": (
        '<x-note><template shadowrootmode="closed"><p><slot name="lead">none</slot> b <slot></slot>'
        '</p></template>c<span slot="lead">a</span></x-note>',
        "a b c",
    ),
    "a warning with a title of its own": (
        '<div class="admonition danger"><p class="admonition-title">Hot</p><p>Wait.</p></div>',
        "> **Danger: Hot**\n>\n> Wait.",
    ),
    "a warning that says so": ('<div class="warning">Warning: hot.</div>', "> Warning: hot."),
}


@pytest.mark.parametrize("name", CASES)
def test_markup_is_written_as_it_is_shown(name):
    html, markdown = CASES[name]
    assert whole(html).text == markdown


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ('<svg aria-label="Partly"></svg>', "Partly"),
        ("<svg><title>Planned</title></svg>", "Planned"),
        ('<span title="Planned"><i class="dot"></i></span>', "Planned"),
        ('<svg></svg><span class="sr-only">Not included</span>', "Not included"),
        ('<img src="data:image/png;base64,AA" alt="Included">', "Included"),
        ('<i class="bi bi-check-lg space-x-2"></i>', "Yes"),
        ('<svg><use href="#icon-cross"></use></svg>', "No"),
        ('<span class="material-icons">close</span>', "No"),
        ('<input type="checkbox" disabled checked>', "[x]"),
        ('<svg class="text-green-500"><path d="M1 1"/></svg>', "(green icon 1)"),
        ('<img src="/img/tick.svg" alt="">', "Yes"),
        ('<span class="spacer"></span>', ""),
    ],
)
def test_an_icon_in_a_cell_is_put_into_words(cell, text):
    html = f"<table><tr><th>Feature<th>Free<tr><td>Logs<td>{cell}</table>"
    assert whole(html).text.endswith(f"| Logs | {text} |")


def styled(rules, attributes):
    return whole(f"<style>{rules}</style><p>Open.<span {attributes}> Extra.</span></p>").text


@pytest.mark.parametrize(
    ("rules", "attributes"),
    [
        ("", 'style="font-size: 0px"'),
        ("", 'style="opacity:0"'),
        ("", 'style="width:0;height:0;overflow:hidden"'),
        ("", 'style="position:absolute;left:-9999px"'),
        ("/* } */ b, span.aside { color: red; display: none !important }", 'class="aside"'),
        ("@media print{b{color:red}} #aside{visibility:hidden}", 'id="aside"'),
        (".aside{font-size:0}", 'class="aside"'),
    ],
)
def test_text_that_is_never_shown_is_left_out(rules, attributes):
    assert styled(rules, attributes) == "Open."


@pytest.mark.parametrize(
    ("rules", "attributes"),
    [
        ("", 'class="material-list" style="border:none"'),
        ("", 'style="font-size:0.8em"'),
        ("", 'style="opacity:0;transform:translateY(9px)"'),
        ("@media print{.aside{display:none}}", 'class="aside"'),
        (".menu .aside{display:none}", 'class="aside"'),
        (".aside{display:none} .open .aside{display:inline}", 'class="aside"'),
        (".aside{display:none} @media (min-width:9em){.wide{display:block}}", 'class="aside wide"'),
        (".hidden{display:none}", 'class="hidden md:inline"'),
        (".spoiler{display:none}", 'class="spoiler"'),
    ],
)
def test_text_that_may_be_shown_is_kept(rules, attributes):
    assert styled(rules, attributes) == "Open. Extra."


def test_only_the_frames_among_the_content_are_linked():
    article = f'<article>{paragraphs()}<iframe src="/demo"></iframe></article>'
    text = main(site(article).replace("<ul>", '<iframe src="/side"></iframe><ul>')).text
    assert "https://example.org/demo" in text
    assert "/side" not in text


def test_lines_in_unclosed_elements_are_all_kept():
    lines = [f"Reading {number} was taken at the north quay." for number in range(1000)]
    html = "<main><h1>Readings</h1>" + "".join(f"<div>{line}" for line in lines) + "</main>"
    assert main(site(html)).text.split("\n\n")[1:] == lines
