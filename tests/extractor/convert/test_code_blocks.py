from html import escape
from pathlib import Path

import pygments
import pytest
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from tests.extractor.convert.pages import main, paragraphs, site, whole

HIGHLIGHTED = Path(__file__).with_name("highlighted")
SOURCE = (HIGHLIGHTED / "source.txt").read_text()


def lines(template: str) -> str:
    numbered = enumerate(SOURCE.splitlines(), 1)
    return "".join(template.format(n=number, code=escape(line)) for number, line in numbered)


GENERATED = {file.stem: file.read_text() for file in sorted(HIGHLIGHTED.glob("*.html"))}
PYGMENTS = {
    f"pygments-{name}": pygments.highlight(
        SOURCE, PythonLexer(), HtmlFormatter(cssclass="highlight-python", **options)
    )
    for name, options in {
        "table": {"linenos": "table"},
        "inline": {"linenos": "inline", "linespans": "line"},
        "styled-table": {"linenos": "table", "noclasses": True},
        "styled-inline": {"linenos": "inline", "noclasses": True},
    }.items()
}
# No tool can be run for these: GitHub's markup, and shapes that sites make for themselves.
IMITATED = {
    "github-readme": f'<div class="highlight highlight-source-python"><pre>{escape(SOURCE)}</pre>'
    "<clipboard-copy>Copy</clipboard-copy></div>",
    "github-gist": '<table class="highlight" data-tagsearch-lang="Python">\n'
    + lines('<tr>\n  <td class="blob-num">{n}</td>\n  <td class="blob-code">{code}</td>\n</tr>\n')
    + "</table>",
    "line-spans": '<pre data-language="python"><code>'
    + lines('<span class="line">{code}</span>')
    + "</code></pre>",
    "breaks": '<div><code class="lang-python">'
    + lines("{code}<br>").replace(" ", "&nbsp;")
    + "</code></div>",
    "flex-rows": '<pre lang="python">'
    + lines('<div class="flex"><span class="w-8">{n}</span><span>{code}</span></div>')
    + "</pre>",
    "flex-gutter": f'<div class="flex"><div>{lines("<div>{n}</div>")}</div>'
    f'<pre class="brush: python">{escape(SOURCE)}</pre></div>',
}
MARKUP = GENERATED | PYGMENTS | IMITATED


def fenced(name: str) -> str:
    # CodeMirror 5 writes the language nowhere in the page.
    language = "" if name == "codemirror-5" else "python"
    return f"```{language}\n{SOURCE}```"


@pytest.mark.parametrize("name", MARKUP)
def test_highlighted_code_comes_back_exact_and_alone(name):
    assert whole(MARKUP[name]).text == fenced(name)


@pytest.mark.parametrize("name", MARKUP)
def test_highlighted_code_survives_the_choice_of_content(name):
    page = site(f"<article><h1>Harbour</h1>{paragraphs()}{MARKUP[name]}</article>")
    assert main(page).text.endswith(f"\n\n{fenced(name)}")


def test_spaces_between_tokens_are_kept():
    html = "<pre><code><span>def</span> <span>f</span>(x):\n    return 0</code></pre>"
    assert main(html).text == "```\ndef f(x):\n    return 0\n```"


def test_turning_links_off_leaves_code_untouched():
    html = '<p><a href="/x">Call</a> <code>handlers[0](x)</code></p><pre>handlers[0](x)</pre>'
    assert whole(html, links=False).text == "Call `handlers[0](x)`\n\n```\nhandlers[0](x)\n```"


def test_numbers_that_are_the_code_are_kept():
    html = '<div><pre>seq 2\necho</pre><pre class="line-numbers">1\n2</pre></div>'
    assert whole(html).text == "```\nseq 2\necho\n```\n\n```\n1\n2\n```"


def test_the_fence_outgrows_backticks_in_the_code():
    assert whole("<pre>```\nx\n```</pre>").text == "````\n```\nx\n```\n````"


def test_code_in_a_list_is_indented_with_its_item():
    html = "<ol><li><p>Run:</p><pre>a\n  b</pre></li></ol>"
    assert whole(html).text == "1. Run:\n\n   ```\n   a\n     b\n   ```"
