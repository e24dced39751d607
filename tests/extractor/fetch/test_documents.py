"""PDFs, notebooks and Word files, from the download to the reply."""

import json

import pytest

from tests.extractor.convert.pdfs import lines, pdf
from tests.extractor.convert.word_files import archive, docx, paragraph, run
from tests.support.gateway import fail, succeed
from tests.support.origin import Reply

TOOL = "web_fetch"


async def test_a_fragment_selects_a_page_of_a_pdf(client, origin):
    body = pdf(lines(50, 50, "Preface"), lines(50, 50, "if dry:\n    fill()", "M"))
    url = origin.serve("/a.pdf", Reply(body, content_type="application/pdf"))
    page = await succeed(client, TOOL, url=f"{url}#page=2")
    assert page["text"].strip() == "## Page 2\n\n```\nif dry:\n    fill()\n```"


@pytest.mark.parametrize("content_type", ["application/zip", "application/octet-stream"])
async def test_a_word_file_is_read_under_a_general_type(client, origin, content_type):
    url = origin.serve("/get", Reply(docx(paragraph(run("Warm it."))), content_type=content_type))
    assert (await succeed(client, TOOL, url=url))["text"] == "Warm it."


async def test_another_office_file_gets_a_clear_error(client, origin):
    body = archive({"ppt/presentation.xml": "<presentation/>"})
    error = await fail(client, TOOL, url=origin.serve("/", Reply(body, content_type=None)))
    assert error["code"] == "unsupported_content"
    assert ".docx" in error["message"]


async def test_a_heading_of_a_notebook_selects_its_cells(client, origin):
    sources = [("markdown", "# Fill"), ("code", "fill()"), ("markdown", "# Boil"), ("code", "go()")]
    cells = [{"cell_type": kind, "source": source} for kind, source in sources]
    url = origin.serve("/n", Reply(json.dumps({"cells": cells}), content_type="text/plain"))
    page = await succeed(client, TOOL, url=url, section="Boil")
    assert page["text"].strip() == "# Boil\n\n```\ngo()\n```"
