"""Any anchor gives the entry that it marks, and so does the name in a signature."""

import pytest

from tests.gateway.reading.pages import html_page
from tests.support.gateway import fail, succeed

TOOL = "web_fetch"
WHOLE = {"prefer_readable_text": False}

# The markup, and what `#x.y` gives.
ANCHORED = [
    (
        '<dl><dt><a name="x.y">depth</a> (3)<dd>How deep.<dt>width<dd>How wide.</dl>',
        "**depth (3)**\n\nHow deep.",
    ),
    (
        '<ul><li>a<li><p><span id="x.y"></span>depth</p><p>How deep.</p><li>b</ul>',
        "- depth\n\n  How deep.",
    ),
    ('<ul><li>a<li>depth <a name="x.y"></a><li>b</ul>', "- depth"),
    ('<table><tr><th>a<th>b<tr><td>c<td id="x.y">d<tr><td>e<td>f</table>', "| c | d |"),
    ('<table><tr><th>a<th>b<tr id="x.y"><td>c<td><a id="z"></a>d</table>', "| c | d |"),
    (
        '<a name="x.y"></a><a name="old"></a><p>depth<p>How deep.</p><a name="z"></a><p>width',
        "depth\n\nHow deep.",
    ),
    ('<p>depth <code id="x.y">n</code><p>How deep.<h2>Next</h2><p>width', "depth `n`\n\nHow deep."),
    ('<div id="x.y"><p>depth<p>How deep.</div>width', "depth\n\nHow deep."),
    ('<div id="x.y"><h3>a</h3><p>b<h3>c</h3><p>d</div><h3>e</h3>', "### a\n\nb\n\n### c\n\nd"),
    (
        '<div><div id="x.y">depth</div><h4>Use</h4><p>Dig.</div><p>width',
        "depth\n\n#### Use\n\nDig.",
    ),
    (
        '<dl><dt>width<dd>Wide.<span id="x.y"></span><dt>depth<dd>Deep.<dt>height<dd>High.</dl>',
        "**depth**\n\nDeep.",
    ),
    ('<pre id="x.y">dig()</pre><p>width', "```\ndig()\n```"),
    (
        '<dl><div id="x.y"><dt>depth<dd>How deep.</div><div><dt>width<dd>Wide.</div></dl>',
        "**depth**\n\nHow deep.",
    ),
]


async def test_an_anchor_gives_its_entry_as_a_fragment_and_as_a_section(client, origin):
    for number, (html, entry) in enumerate(ANCHORED):
        url = origin.serve(f"/{number}", html_page(f"<h2>API</h2><p>Intro.</p>{html}"))
        assert (await succeed(client, TOOL, url=f"{url}#x.y", **WHOLE))["text"] == entry
        assert (await succeed(client, TOOL, url=url, section="X.Y", **WHOLE))["text"] == entry
    assert (await succeed(client, TOOL, url=url, section="y", **WHOLE))["text"] == entry


async def test_an_anchor_at_the_top_gives_the_whole_page(client, origin):
    url = origin.serve("/", html_page('<a name="top"></a><p>Home<h1>API</h1><p>Last.'))
    assert "Last." in (await succeed(client, TOOL, url=f"{url}#top", **WHOLE))["text"]


SIGNATURES = [
    "pub(crate) fn dig&lt;F: Fn(u8) -&gt; u8&gt;(&amp;self, f: F)",
    "method pkg.Mole.dig(depth)",
    "func (m *Mole[T]) Dig(depth int) error",
    "@Deprecated(since=2) public void dig(int depth)",
    "const Hole&amp; Mole&lt; T &gt;::dig (int depth) const",
    "dig :: Depth -&gt; (Hole, Soil)",
    "dig: number",
]


async def test_a_signature_is_found_by_its_name_with_or_without_its_type(client, origin):
    for number, signature in enumerate(SIGNATURES):
        html = f"<h1>Class Mole</h1><h2>digest(x)</h2><p>No.<h2>{signature}</h2><p>Yes."
        url = origin.serve(f"/{number}", html_page(html))
        for name in ("dig", "Mole.dig", "Mole::dig", "Mole#dig()"):
            page = await succeed(client, TOOL, url=url, section=name, **WHOLE)
            assert page["text"].endswith("Yes."), (signature, name)
            assert "No." not in page["text"]


@pytest.mark.parametrize(
    "entry",
    [
        "<h2>{0}</h2><h3>dig()</h3><p>Of {0}.</p>",
        '<dl><dt class="sig" id="m.{0}.dig">dig()<dd>Of {0}.</dl>',
    ],
)
async def test_a_member_is_never_taken_from_another_type(client, origin, entry):
    url = origin.serve("/", html_page("<h1>API</h1>" + entry.format("Vole") + entry.format("Mole")))
    page = await succeed(client, TOOL, url=url, section="Mole.dig", **WHOLE)
    assert page["text"].endswith("Of Mole.")
    assert "Vole" not in page["text"]
    assert (await fail(client, TOOL, url=url, section="Rat.dig", **WHOLE))["code"] == "not_found"


async def test_stacked_signatures_share_their_description_whatever_its_headings(client, origin):
    entry = (
        '<article><h4 id="{0}-1">{0}(A)</h4><h4 id="{0}-2">{0}(A, B)</h4>'
        "<div><h3>Types</h3><p>It will {0}.</p></div></article>"
    )
    url = origin.serve("/", html_page(entry.format("dig") + entry.format("fill")))
    expected = "#### dig(A)\n\n#### dig(A, B)\n\n##### Types\n\nIt will dig."
    assert (await succeed(client, TOOL, url=f"{url}#dig-1", **WHOLE))["text"] == expected
    assert (await succeed(client, TOOL, url=url, section="dig", **WHOLE))["text"] == expected


async def test_names_that_differ_only_in_their_signs_are_told_apart(client, origin):
    entries = {
        "dig :: Depth": "dig",
        "dig' :: Depth": "dig'",
        "(!) :: Depth": "(!)",
        "(!?) :: Depth": "!?",
        "operator bool()": "operator bool",
        "operator==()": "operator==",
        "Mole operator=(Mole other)": "Mole::operator=",
        "operator()()": "operator()",
    }
    html = "".join(f"<h2>{heading}</h2><p>Yes." for heading in [*entries, "dig_out_all()"])
    url = origin.serve("/", html_page(html))
    for heading, name in entries.items():
        result = await succeed(client, TOOL, url=url, section=name, **WHOLE)
        assert (result["section"], result.get("warnings")) == (heading, None)
    for name in ("operator+=", "dig''", "(++)", "dig_out"):
        assert (await fail(client, TOOL, url=url, section=name, **WHOLE))["code"] == "not_found"


async def test_a_module_does_not_stand_for_the_class_of_its_name(client, origin):
    method = '<dl><dt class="sig">dig()<dd>Digs.</dl>'
    html = f'<h1>farm.mole</h1><dl><dt class="sig">class farm.mole.BlindMole(a)<dd>{method}</dl>'
    url = origin.serve("/", html_page(html))
    assert "Digs." in (await succeed(client, TOOL, url=url, section="BlindMole.dig"))["text"]
    assert (await fail(client, TOOL, url=url, section="Mole.dig"))["code"] == "not_found"


async def test_an_overload_is_found_by_the_simple_names_of_its_types(client, origin):
    html = "".join(
        f'<h2 id="dig({types})">dig</h2><pre>void dig\u200b({types})</pre>'
        for types in ("int", "java.lang.String,int")
    )
    url = origin.serve("/", html_page(html))
    result = await succeed(client, TOOL, url=url, section="dig(String, int)", **WHOLE)
    assert "void dig(java.lang.String,int)" in result["text"]
