"""Code comes back as the page shows it, whichever elements hold it."""

import pytest

from refdesk.extractor.convert.normalise import normalise
from refdesk.extractor.convert.parsing import parse_html
from tests.extractor.convert.pages import main, paragraphs, site, whole

CODE = "if ready:\n    go()\n\nstop()"
LINES = CODE.split("\n")


def each(template, lines=LINES):
    return "".join(template.format(n=n, line=line or " ") for n, line in enumerate(lines, 1))


NUMBERED = '<div class="line"><a id="l0000{n}"></a><span class="lineno">  {n}</span>'
BLOCKS = {
    "Doxygen": '<div class="fragment">'
    + each('<div class="line">{line}</div>\n')
    + '<div class="ttc" id="ago"><div class="ttname">go</div></div></div>',
    "Doxygen with numbers": f'<div class="fragment">{each(NUMBERED + "&#160;{line}</div>")}</div>',
    "Doxygen with folds": '<div class="fragment"><div class="line">if ready:</div>\n'
    '<div class="foldopen">\n<div class="line">    go()</div>\n</div>\n'
    '<div class="line">&#160;</div>\n<div class="line">stop()</div>\n</div>',
    "a style": f'<div style="white-space: pre">{CODE}</div>',
    "a style rule": f'<style>.x1{{white-space:pre}}</style><div class="x1">{CODE}</div>',
    "utility classes": f'<div class="font-mono whitespace-pre-wrap">{CODE}</div>',
    "lines in a monospaced box": f'<div class="font-mono">{each("<div>{line}</div>")}</div>',
    "lines in a named box": f'<div class="code-block">{each("<div>{line}</div>")}</div>',
    "lines under a header": '<div class="code-block"><div class="bar">Copy</div><div class="body">'
    + each('<div class="line">{line}</div>')
    + "</div></div>",
    "a table with numbers": "<table>"
    + each('<tr><td class="lineno">{n}</td><td>{line}</td></tr>')
    + "</table>",
    "a box named code": f'<div class="code">{CODE}</div>',
    "a blog's line breaks": "<p><code>" + CODE.replace("\n", "<br>\n") + "</code></p>",
    "indented HTML": "<p><code>\n  if\n  ready:<br>\n  &nbsp;&nbsp;&nbsp;&nbsp;go()<br>\n  <br>\n"
    "  stop()\n</code></p>",
    "a text area": f"<textarea readonly>{CODE}</textarea>",
    "an editor's two copies": f"<div><textarea>{CODE}</textarea><pre>{CODE}</pre></div>",
    "a button": f'<button class="copy"><pre>{CODE}</pre></button>',
    "a Run link": f'<div><pre>{CODE}</pre><a class="test-arrow" href="/run?code=1">Run</a></div>',
    "numbers after the code": f'<div><pre>{CODE}</pre><div aria-hidden="true">'
    + each("<span>{n}</span><br>")
    + "</div></div>",
    "a tooltip": "<pre>"
    + CODE.replace("go", '<span class="tooltip">go<span class="tooltiptext">Starts.</span></span>')
    + "</pre>",
    "a hover menu": "<pre>"
    + CODE.replace("go", '<span>go<span class="menu"><a href="/d">Definition</a></span></span>')
    + "</pre>",
}


@pytest.mark.parametrize("name", BLOCKS)
def test_code_is_exact_and_fenced(name):
    page = site(f"<article><h1>Harbour</h1>{paragraphs()}{BLOCKS[name]}</article>")
    assert whole(BLOCKS[name]).text == f"```\n{CODE}\n```"
    assert main(page).text.endswith(f"\n\n```\n{CODE}\n```")


PROSE = {
    "a slide's fragment": '<div class="fragment">One<br>two</div>',
    "verse": '<div class="line-block"><div class="line">One</div><div class="line">two</div></div>',
    "a comment that keeps its lines": '<div class="whitespace-pre-wrap">One\ntwo</div>',
    "a pasted document": '<p style="white-space:pre;white-space:pre-wrap">One\ntwo</p>',
    "pasted HTML": '<div class="code-block code-block-3">One two</div>',
    "inline code that the HTML wraps": "<p>One <code>two\nthree</code></p>",
    "a box to write in": "<p>One</p><textarea>Your comment</textarea>",
}


@pytest.mark.parametrize("name", PROSE)
def test_prose_is_not_fenced(name):
    text = whole(PROSE[name]).text
    assert text.startswith("One")
    assert "```" not in text


DIFFS = {
    "Shiki": ('span class="line diff remove"', 'span class="line diff add"', "span"),
    "Expressive Code": ('div class="ec-line del"', 'div class="ec-line ins"', "div"),
    "Docusaurus": (
        'span class="token-line code-block-diff-remove-line"',
        'span class="token-line code-block-diff-add-line"',
        "span",
    ),
    "an attribute": ('span data-line data-diff="-"', 'span data-line data-diff="+"', "span"),
}
DIFF = "```diff\n hosts:\n-- old\n+- new\n```"


@pytest.mark.parametrize("name", DIFFS)
def test_signs_that_a_style_draws_are_written(name):
    removed, added, tag = DIFFS[name]
    lines = f"<div>hosts:</div><{removed}>- old</{tag}><{added}>- new</{tag}>"
    assert whole(f'<pre class="language-yaml">{lines}</pre>').text == DIFF


CASES = {
    "a change within a line": ("<pre>hosts:\n- <del>old</del><ins>new</ins></pre>", DIFF),
    "a table of changes": (
        '<table class="diff-table"><tr><td class="blob-num">1</td><td class="blob-code">hosts:'
        '<tr><td class="blob-num">2</td><td class="blob-code blob-code-deletion">\n <b>- old</b>\n'
        '<tr><td class="blob-num">2</td><td class="blob-code blob-code-addition">- new</table>',
        DIFF,
    ),
    "signs that are in the text": (
        '<pre class="language-diff"> hosts:\n<span class="token deleted">-- old\n</span>'
        '<span class="token inserted">+- new</span></pre>',
        DIFF,
    ),
    "a keyword named like a change": (
        '<pre><span class="token keyword keyword-delete">DELETE</span>\nFROM t</pre>',
        "```\nDELETE\nFROM t\n```",
    ),
    "a method named like a change": (
        '<pre>a.<span class="identifier rubyid_remove_line">remove_line</span></pre>',
        "```\na.remove_line\n```",
    ),
    "Mermaid": (
        '<div class="mermaid">\n  graph LR\n    A[x<br>y] --&gt; B\n</div>',
        "```mermaid\ngraph LR\n  A[x<br>y] --> B\n```",
    ),
    "one line in a box of examples": (
        '<div class="example"><p><code>\n  tail -f\n  log</code></p></div>',
        "```\ntail -f log\n```",
    ),
    "a command in a button": ("<button><code>make all</code></button>", "`make all`"),
    "a command that copies itself": (
        '<button data-clipboard-text="make all">$ make all</button>',
        "`$ make all`",
    ),
    "a command in a field": ('<input readonly value="make all">', "`make all`"),
    "a title": (
        '<figure><figcaption>main.c</figcaption><pre class="c">int x;</pre></figure>',
        "**main.c**\n\n```c\nint x;\n```",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_code_keeps_its_meaning(name):
    html, markdown = CASES[name]
    assert whole(html).text == markdown


def test_ids_in_code_outlive_it_unless_they_number_its_lines():
    lines = '<b id="L1">a</b>\n<b id="L2"><i id="setup">b</i></b>'
    assert whole(f'<pre id="sample">{lines}</pre>').text == "```\na\nb\n```"
    body = normalise(parse_html(f'<pre id="sample">{lines}</pre>')).element
    assert [element.attr("id") for element in body.select("[id]")] == ["setup", "sample"]
