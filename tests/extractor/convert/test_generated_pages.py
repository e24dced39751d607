"""Pages made by real documentation tools, each paired with the Markdown that it gives today.

After a change that is meant to alter the Markdown, rewrite the files and read their diff:

    python -m tests.extractor.convert.test_generated_pages
"""

from dataclasses import asdict
from pathlib import Path

import pytest

import refdesk

GENERATED = Path(__file__).with_name("generated")
URL = "https://example.org/sluice/latest/manual/page.html"
NAMES = sorted(
    {file.stem for pattern in ("*.html", "*.md") for file in GENERATED.glob(pattern)}
    - {"README", "FAULTS"}
)


def converted(page: Path) -> str:
    """Return the page's main content, under its metadata as front matter."""
    result = refdesk.extract(page.read_bytes(), URL)
    fields = "".join(f"{key}: {value}\n" for key, value in asdict(result.metadata).items() if value)
    return f"---\n{fields}---\n\n{result.markdown}\n"


@pytest.mark.parametrize("name", NAMES)
def test_a_generated_page_gives_its_reviewed_markdown(name):
    reviewed = (GENERATED / f"{name}.md").read_bytes().decode()
    assert converted(GENERATED / f"{name}.html") == reviewed


if __name__ == "__main__":
    for page in GENERATED.glob("*.html"):
        page.with_suffix(".md").write_bytes(converted(page).encode())
