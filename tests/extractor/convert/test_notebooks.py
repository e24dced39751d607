import json

import pytest

from refdesk.common.document import Style
from refdesk.extractor.convert import convert

PICTURE = "R0lGODlh" * 30


def read(*cells, content_type="application/json"):
    metadata = {"kernelspec": {"language": "julia"}}
    body = json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4}).encode()
    return convert(body, content_type, "https://example.org/download", Style())


def markdown(source):
    return {"cell_type": "markdown", "source": source}


def code(source, *outputs):
    return {"cell_type": "code", "source": source.splitlines(keepends=True), "outputs": outputs}


@pytest.mark.parametrize("content_type", ["application/x-ipynb+json", "text/html", ""])
def test_cells_become_sections_and_fenced_code(content_type):
    cells = [markdown(["# Hot Tea\n", "Boil."]), code("# no\nif a\n  b\nend"), markdown("## Cups")]
    document = read(*cells, content_type=content_type)
    assert document.text == "# Hot Tea\nBoil.\n\n```julia\n# no\nif a\n  b\nend\n```\n\n## Cups"
    assert [h.anchors for h in document.headings] == [("hot-tea", "Hot-Tea"), ("cups", "Cups")]
    assert document.metadata.title == "Hot Tea"


def stream(text):
    return {"output_type": "stream", "text": text}


@pytest.mark.parametrize(
    ("outputs", "expected"),
    [
        ([stream("10%\r"), stream("100%\ndone\n")], "```text\n100%\ndone\n```"),
        (
            [{"ename": "Dry", "traceback": ["\x1b[0;31mDry\x1b[0m", "at 1"]}],
            "```text\nDry\nat 1\n```",
        ),
        ([{"data": {"text/plain": ["```"]}}], "````text\n```\n````"),
        ([{"data": {"image/gif": PICTURE, "text/plain": "<Plot>"}}], "[Image left out: Plot]"),
        ([{"data": {"text/html": "<b>hot</b>", "text/plain": "<HTML object>"}}], "**hot**"),
        ([{"data": {"application/pdf": PICTURE}}], "[Output that is not text left out]"),
    ],
    ids=["stream", "error", "result", "image", "html", "other"],
)
def test_outputs_follow_their_code(outputs, expected):
    assert read(code("f()", *outputs)).text == f"```julia\nf()\n```\n\nOutput:\n\n{expected}"


def test_no_base64_is_left():
    address = f"data:image/gif;base64,{PICTURE}"
    cell = markdown(
        f'![pot](attachment:a.gif) ![]({address}) <img src="{address}">\n\n[r]: {address}'
    )
    cell["attachments"] = {"a.gif": {"image/gif": PICTURE}}
    text = read(cell, code(f'show("{address}")', stream(address))).text
    assert text.startswith("[Image left out: pot] [Image left out] [Image left out]")
    assert 'show("data:image/gif;base64,…")' in text
    assert "R0lG" not in text


def test_a_fence_left_open_ends_with_its_cell():
    assert [h.text for h in read(markdown("```\nopen"), markdown("# Next")).headings] == ["Next"]


def test_the_third_version_of_the_format_is_read():
    cells = [
        {"cell_type": "heading", "level": 2, "source": ["Sum"]},
        {"cell_type": "code", "input": ["1 + 1"], "outputs": [{"text": ["2"]}]},
    ]
    body = json.dumps({"metadata": {}, "nbformat": 3, "worksheets": [{"cells": cells}]}).encode()
    text = convert(body, "text/plain", "https://example.org/a.ipynb", Style()).text
    assert text == "## Sum\n\n```\n1 + 1\n```\n\nOutput:\n\n```text\n2\n```"


@pytest.mark.parametrize("source", ['{"cells": [{"volts": 2}]}', '{"metadata": 1}', '{"cells": ['])
def test_other_json_is_unchanged(source):
    assert convert(source.encode(), "application/json", "https://a.org/", Style()).text == source
