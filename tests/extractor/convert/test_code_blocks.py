from html import escape
from pathlib import Path

import pygments
import pytest
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from tests.extractor.convert.pages import main, paragraphs, site, whole

HIGHLIGHTED = Path(__file__).with_name("highlighted")
SOURCE = (HIGHLIGHTED / "source.txt").read_text()
FENCED = f"```python\n{SOURCE}```"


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
# Written by hand, after the markup of each tool.
IMITATED = {
    "chroma": '<div class="highlight"><table class="lntable"><tr><td class="lntd"><pre><code>'
    + lines('<span class="lnt">{n}\n</span>')
    + '</code></pre></td><td class="lntd"><pre class="chroma"><code data-lang="python">'
    + lines('<span class="line"><span class="cl">{code}\n</span></span>')
    + "</code></pre></td></tr></table></div>",
    "shiki": '<div class="language-python"><span class="lang">py</span><pre class="shiki"><code>'
    + lines('<span class="line"><span style="color:#fff">{code}</span></span>\n')
    + "</code></pre></div>",
    "prism": '<div class="code-toolbar"><pre class="language-python line-numbers">'
    f'<code>{escape(SOURCE)}</code></pre><div class="toolbar"><span>Python</span>'
    "<button>Copy</button></div></div>",
    "highlight.js": f'<pre><code class="hljs python">{escape(SOURCE)}</code></pre>',
    "docusaurus": '<div class="language-python"><div><pre class="prism-code"><code>'
    + lines('<span class="token-line"><span class="token plain">{code}</span><br></span>')
    + '</code></pre><div><button aria-label="Copy code">Copy</button></div></div></div>',
    "codemirror-5": '<div class="CodeMirror" data-lang="python"><div class="CodeMirror-measure">'
    '<pre>xxxxxxxxxx</pre></div><div class="CodeMirror-code">'
    + lines(
        '<div><div class="CodeMirror-gutter-wrapper"><div>{n}</div></div>'
        '<pre class="CodeMirror-line"><span>{code}</span></pre></div>'
    )
    + "</div></div>",
    "codemirror-6": f'<div><div class="cm-gutters">{lines("<div>{n}</div>")}</div>'
    '<div class="cm-content" data-language="python">'
    + lines('<div class="cm-line">{code}<br></div>')
    + "</div></div>",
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


@pytest.mark.parametrize("name", MARKUP)
def test_highlighted_code_comes_back_exact_and_alone(name):
    assert whole(MARKUP[name]).text == FENCED


@pytest.mark.parametrize("name", MARKUP)
def test_highlighted_code_survives_the_choice_of_content(name):
    page = site(f"<article><h1>Harbour</h1>{paragraphs()}{MARKUP[name]}</article>")
    assert main(page).text.endswith(f"\n\n{FENCED}")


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
