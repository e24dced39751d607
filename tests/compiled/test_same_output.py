"""`make test-compiled` puts the compiled build on PYTHONPATH. Without that, Python finds src/."""

import importlib
import os
import pickle
import subprocess
import sys
import tomllib
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

import pytest
from hypothesis import given, settings

from refdesk.common.document import Style
from refdesk.extractor.convert import convert
from tests.extractor.convert.pages import URL
from tests.extractor.convert.test_properties import SOUP, STYLES

ROOT = Path(__file__).parents[2]
_CONVERT = """
import pickle, sys
from refdesk.extractor.convert import convert
from refdesk.extractor.convert.content import layout
assert layout.__file__.endswith(".py")
while sys.stdin.buffer.peek(1):
    pickle.dump(convert(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
    sys.stdout.flush()
"""


@pytest.fixture(scope="module")
def assert_same():
    command, pipe = [sys.executable, "-c", _CONVERT], subprocess.PIPE
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment) as pure:

        def check(html, style):
            arguments = html, "text/html", URL, style
            pickle.dump(arguments, pure.stdin)
            pure.stdin.flush()
            assert pickle.load(pure.stdout) == convert(*arguments)

        yield check


def test_each_listed_module_is_compiled():
    targets = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]
    for name in targets["targets"]["wheel"]["hooks"]["custom"]["modules"]:
        module = importlib.import_module(f"refdesk.{name.replace('/', '.')}")
        assert module.__file__.endswith(tuple(EXTENSION_SUFFIXES))


@pytest.mark.parametrize("style", [Style(), Style(False, False, True)])
def test_real_generators_pages_convert_alike(assert_same, style):
    pages = sorted((ROOT / "tests/extractor/convert").glob("*/*.html"))
    for page in pages:
        assert_same(page.read_bytes(), style)
    assert len(pages) > 20


@settings(max_examples=1500)
@given(html=SOUP, style=STYLES)
def test_broken_html_converts_alike(assert_same, html, style):
    assert_same(html.encode(), style)


@pytest.mark.parametrize("tag", ["div", "b", "blockquote", "ul><li", "table><tr><td", "x-y"])
def test_deep_nesting_converts_alike(assert_same, tag):
    """Compiled functions call each other with no limit on recursion."""
    assert_same(f"<{tag}>some words ".encode() * 3000, Style())
