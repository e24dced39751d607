import re
from html import escape

from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from refdesk.common.document import Style
from refdesk.extractor.convert import convert
from tests.extractor.convert.pages import URL, whole

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=300)
TAGS = (
    "a aside b blockquote br button caption code dd details div dl dt h1 h2 hr i img li math mfrac "
    "nav noscript ol p pre q slot span summary sup table td template th time tr ul x-y"
)
ATTRIBUTES = [
    *("", "", "", "hidden", 'id="n"', 'href="#n"', 'href="http://["', 'class="comment"'),
    *('hidden id="S:0"', 'id="B:0"', 'role="tablist"', 'role="tab"', 'role="tabpanel"'),
    *('colspan="999"', 'rowspan="0"', 'start="²"', 'class="line"', 'class="lineno"'),
    *('class="note"', 'class="math"', 'class="sig" id="s"', 'class="author"', 'class="katex"'),
    *('shadowrootmode="open"', 'role="doc-noteref" href="#n"', 'class="cm-content"'),
]
TEXTS = st.sampled_from(
    [" alpha ", " beta gamma. ", " 日本語 ", " delta " * 40, "1", "\n", "&#0;`|*"]
)
OPENINGS = st.tuples(st.sampled_from(TAGS.split()), st.sampled_from(ATTRIBUTES))
SOUP = st.lists(
    TEXTS | OPENINGS.map("<{0[0]} {0[1]}>".format) | OPENINGS.map("</{0[0]}>".format),
    min_size=10,
    max_size=60,
).map("".join)
STYLES = st.builds(Style, st.booleans(), st.booleans(), st.booleans())


@SEEDED
@given(SOUP, STYLES)
def test_no_html_raises_invents_words_or_misplaces_a_heading(html, style):
    document = convert(html.encode(), "text/html", URL, style)
    text = re.sub(r"\]\([^)]*\)|<br>|\\frac", " ", document.text)
    assert set(re.findall(r"[^\W\d]+", text)) <= {"alpha", "beta", "gamma", "delta", "日本語"}
    assert "\0" not in document.text
    for heading in document.headings:
        if heading.end is None:
            assert document.text.startswith("#" * heading.level + " ", heading.offset)
        else:
            assert heading.offset < heading.end <= len(document.text)


@SEEDED
@given(st.lists(st.text("ab1 .#*_`[]()<>!&;~-+=|:/\\", min_size=1), min_size=1, max_size=4))
def test_text_stays_text_for_a_markdown_parser(pieces):
    markdown = whole("<p>" + "".join(f"<span>{escape(piece)}</span>" for piece in pieces)).text
    tokens = MarkdownIt("commonmark").enable("strikethrough").parse(markdown)
    inline = [child for token in tokens for child in token.children or ()]
    assert {token.type for token in tokens} <= {"paragraph_open", "inline", "paragraph_close"}
    assert {child.type for child in inline} <= {"text"}
    if "\\(" not in "".join(pieces):  # TeX is left as it is written.
        assert "".join(child.content for child in inline) == " ".join("".join(pieces).split())
