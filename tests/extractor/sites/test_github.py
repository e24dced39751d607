import pytest

from refdesk.extractor.sites.github import direct_url


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        (
            "https://github.com/golang/go/blob/master/src/io/io.go?plain=1",
            "https://raw.githubusercontent.com/golang/go/master/src/io/io.go",
        ),
        ("https://github.com/golang/go/tree/master/src", None),
        ("https://github.com.example/golang/go/blob/master/README.md", None),
    ],
)
def test_a_github_file_page_becomes_the_file(url, expected):
    assert direct_url(url) == (expected or url)
