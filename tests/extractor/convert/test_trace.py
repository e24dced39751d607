import re
import subprocess
import sys

import pytest
import turbohtml

import refdesk
from refdesk.extractor.convert.trace import removals
from tests.extractor.convert.pages import SENTENCES, URL, paragraphs, site
from tests.extractor.convert.test_generated_pages import GENERATED

COMMAND = [sys.executable, "-m", "refdesk.extractor.convert.trace"]
PAGE = site(
    f"<nav>Skip ahead</nav><article><h1>Harbour</h1>{paragraphs()}"
    '<p class="draft" hidden>Not yet \x1b[2J public</p>'
    "<pre><span>wall</span>.build()<button>Copy</button></pre></article>"
)


def test_each_removal_names_its_step_and_kept_text_is_not_listed():
    found = {removal.text: removal for removal in removals(PAGE.encode(), URL)}
    assert found["Skip ahead"].step == "remove_landmarks"
    assert found["Copy"].step == "normalise_code_blocks"
    story = found["Popular story number 3"]
    assert story.step == "choose"
    assert re.search(r"div\.sidebar.*probability 0\.\d\d.*aside", story.evidence)
    assert all(removal.rule for removal in found.values())
    assert not [text for text in found if "build" in text or SENTENCES[0] in text]


@pytest.mark.parametrize("file", sorted(GENERATED.glob("*.html")), ids=lambda file: file.stem)
def test_every_word_of_a_page_is_either_kept_or_accounted_for(file):
    html = file.read_bytes()
    body = turbohtml.parse(html).select_one("body")
    body.remove("script, style")
    words = set(re.findall(r"[A-Za-z]{3,}", " ".join(body.stripped_strings)))
    told = " ".join([refdesk.extract(html, URL).markdown, *(x.text for x in removals(html, URL))])
    assert {word for word in words if word not in told} == set()


def test_the_command_prints_a_pages_text_as_text(tmp_path):
    (tmp_path / "page.html").write_text(PAGE)
    command = [*COMMAND, tmp_path / "page.html"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert re.search(r"remove_hidden: .+\n  'Not yet \\x1b\[2J public'\n +in .*p\.draft", printed)


@pytest.mark.parametrize(("content", "cause"), [(b"%PDF-1.4\n", "PDF"), (bytes(99), "binary")])
def test_the_command_refuses_a_file_that_is_not_html(tmp_path, content, cause):
    (tmp_path / "saved").write_bytes(content)
    command = [*COMMAND, tmp_path / "saved"]
    ran = subprocess.run(command, capture_output=True, text=True, check=False)
    assert ran.returncode == 2
    assert cause in ran.stderr
