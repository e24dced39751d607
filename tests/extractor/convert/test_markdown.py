import pytest

from refdesk.common.document import Heading
from tests.extractor.convert.pages import main, whole

CASES = {
    "heading levels": ("<h1>A</h1><h2>B</h2><h1>C</h1>", "# A\n\n## B\n\n# C"),
    "emphasis": ("<p>a<b> b </b><i>c</i><i>d</i> <del>e</del></p>", "a **b** *cd* ~~e~~"),
    "exponent": ("<p>2<sup>31</sup> on the 1<sup>st</sup></p>", "2^31 on the 1st"),
    "line breaks": ("<p>a<br>b<br><br>c</p>", "a  \nb\n\nc"),
    "nested lists": (
        '<ol start="3"><li>a<ul><li>b</li></ul></li><li>c</li></ol>',
        "3. a\n   - b\n4. c",
    ),
    "task list": ('<ul><li><input type="checkbox" disabled checked> a</li></ul>', "- [x] a"),
    "definitions": ("<dl><dt>Term</dt><dd>Meaning</dd></dl>", "**Term**\n\nMeaning"),
    "details": ("<details><summary>Why?</summary>Because.</details>", "**Why?**\n\nBecause."),
    "admonition": (
        '<div class="admonition note"><p class="admonition-title">Note</p><p>Careful.</p></div>',
        "> **Note**\n>\n> Careful.",
    ),
    "tabs": (
        '<ul role="tablist"><li role="tab">npm</li><li role="tab">yarn</li></ul>'
        '<div><div role="tabpanel">one</div><div role="tabpanel" hidden>two</div></div>',
        "**npm**\n\none\n\n**yarn**\n\ntwo",
    ),
    "footnotes": (
        '<p>So<sup><a href="#fn1">1</a></sup>.</p>'
        '<ol><li id="fn1">Says she. <a class="footnote-backref" href="#r">↩</a></li></ol>',
        "So[^1].\n\n[^1]: Says she.",
    ),
    "KaTeX": (
        '<span class="katex"><span><math display="block"><semantics><mi>a</mi>'
        '<annotation encoding="application/x-tex">a^2</annotation></semantics></math></span>'
        '<span class="katex-html">a2</span></span>',
        "$$a^2$$",
    ),
    "MathML": (
        "<math><mfrac><mn>1</mn><msup><mi>x</mi><mn>2</mn></msup></mfrac></math>",
        r"$\frac{1}{x^{2}}$",
    ),
    "MathJax": (
        '<span class="MathJax">xi</span><script type="math/tex">x_i</script> and '
        r'<span class="math">\(a*b\)</span>',
        "$x_i$ and $a*b$",
    ),
    "links": (
        '<a href="../api/x.html">x</a> <a href="/a (b)">y</a> <a href="javascript:go()">z</a>',
        "[x](https://example.org/v2/api/x.html) [y](https://example.org/a%20%28b%29) z",
    ),
    "base": ('<base href="/v3/"><a href="x">x</a>', "[x](https://example.org/v3/x)"),
    "link around a card": (
        '<a href="/p"><div>Name</div><div>Price</div></a>',
        "[Name](https://example.org/p)\n\nPrice",
    ),
    "link around a heading": (
        '<a href="/p"><h3>Name</h3></a>',
        "### [Name](https://example.org/p)",
    ),
    "images": (
        '<img alt="A" src="data:image/png;base64,AAAA"><img alt="B" src="data:," data-src="/b">',
        "![B](https://example.org/b)",
    ),
    "hidden text": (
        '<p>a</p><p hidden>b</p><p style="DISPLAY: none">c</p><script>d</script>',
        "a",
    ),
    "shadow tree": (
        '<div><template shadowrootmode="open"><p>a <slot></slot> c</p></template>b</div>',
        "a b c",
    ),
    "text that looks like Markdown": (
        "<p># a</p><p>1. *b* &lt;i&gt; [c](d) snake_case 2 * 3</p>",
        "\\# a\n\n1\\. \\*b\\* \\<i> [c]\\(d) snake_case 2 * 3",
    ),
    "table with spans, breaks, a list and a pipe": (
        '<table><tr><th>A</th><th>B</th><th>C</th></tr><tr><td colspan="2">x<br>y</td>'
        '<td rowspan="2"><code>int | None</code></td></tr>'
        "<tr><td><ul><li>p</li><li>q</li></ul></td><td>z</td></tr></table>",
        "| A | B | C |\n| --- | --- | --- |\n| x<br>y |  | `int \\| None` |\n"
        "| - p<br>- q | z | `int \\| None` |",
    ),
    "table without a header": (
        "<table><tr><td>a</td><td>b</td></tr></table>",
        "|  |  |\n| --- | --- |\n| a | b |",
    ),
    "layout table": (
        "<table><tr><td>Menu</td><td><h1>Title</h1><p>Text</p></td></tr></table>",
        "Menu\n\n# Title\n\nText",
    ),
    "table of code": (
        "<table><tr><th>Bad</th><th>Good</th></tr>"
        "<tr><td><pre>a\nb</pre></td><td><pre>c</pre></td></tr></table>",
        "**Bad:**\n\n```\na\nb\n```\n\n**Good:**\n\n```\nc\n```",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_markup_is_written_faithfully(name):
    html, markdown = CASES[name]
    assert whole(html).text == markdown


@pytest.mark.parametrize("name", CASES)
def test_a_short_page_comes_back_whole(name):
    html, markdown = CASES[name]
    assert main(html).text == markdown


def test_headings_have_their_offsets_and_every_anchor():
    document = whole(
        '<p>日本語</p><section id="install"><span id="old"></span>'
        '<h2 id="own">Install <code>it</code><a href="#permalink">¶</a></h2></section>'
    )
    assert document.text == "日本語\n\n## Install `it`"
    assert document.headings == (
        Heading("Install it", 2, 5, ("own", "permalink", "old", "install")),
    )


def test_an_api_entry_ends_with_its_definition():
    document = main(
        '<h2>API</h2><dl><dt class="sig" id="m.C">class C(*args)<a href="#m.C">¶</a></dt>'
        '<dd><p>A class.</p><dl><dt class="sig" id="m.C.f">f()</dt><dd>A method.</dd></dl>'
        "<p>More.</p></dd></dl><p>After.</p>"
    )
    _, outer, inner = document.headings
    assert (outer.text, outer.level, outer.anchors) == ("class C(*args)", 3, ("m.C",))
    assert document.text[inner.offset : inner.end] == "#### `f()`\n\nA method."
    assert document.text[outer.offset : outer.end] == (
        "### `class C(*args)`\n\nA class.\n\n#### `f()`\n\nA method.\n\nMore."
    )
