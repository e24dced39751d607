"""Each tool's successful result, for a person. The answer goes to stdout, remarks to stderr."""

from collections.abc import Callable
from textwrap import indent
from typing import Any

from refdesk.cli import output

Result = dict[str, Any]

_SEVERITY_STYLES = {"error": "bold red", "warning": "yellow", "style": "cyan"}


def _search(result: Result) -> None:
    for answer in result.get("answers", ()):
        output.line((answer, "bold"), "\n")
    for number, hit in enumerate(result["results"], 1):
        _heading(number, hit["title"], hit["url"])
        if about := " · ".join(filter(None, [hit.get("published", "")[:10], hit["snippet"]])):
            output.line(about)
    if not result["results"]:
        output.remark("No results.")
    if suggestions := result.get("suggestions"):
        output.remark(f"Related searches: {'; '.join(suggestions)}")
    _warnings(result)


def _fetch(result: Result) -> None:
    if "results" not in result:
        _page(result)
        return
    gap = ""
    for page in result["results"]:
        if page["success"]:
            output.line(gap, (f"==> {page['url']} <==", "bold"))
            _page(page, f"{page['url']}: ")
            gap = "\n"
        else:
            output.failure(f"{page['url']}: {page['error']['message']}")


def _page(page: Result, where: str = "") -> None:
    if "raw_html" in page:
        output.line(page["raw_html"])
        if page.get("truncated"):
            output.remark(f"{where}The page may be cut. Add --max-content-chars 0 for all of it.")
    else:
        output.markdown(page["text"])
        _how_to_read_on(page, where)
    _warnings(page, where)
    if leads := page.get("see_also"):
        names = [" > ".join(filter(None, (x["heading"], x.get("preview")))) for x in leads]
        lines = [f"  {x['offset']:>8}  {name}" for x, name in zip(leads, names, strict=True)]
        output.remark("\n".join([f"{where}See also, with --offset:", *lines]))
    if not page["text"] and page.get("outline"):
        headings = [f"{'  ' * entry['level']}{entry['heading']}" for entry in page["outline"]]
        output.remark("\n".join([f"{where}Its sections, for --section:", *headings]))


def _research(result: Result) -> None:
    for number, passage in enumerate(result["passages"], 1):
        titles = dict.fromkeys(filter(None, [passage["title"], passage["heading"]]))
        _heading(number, " · ".join(titles), passage["url"])
        output.markdown(passage["text"])
    for source in result["sources"]:
        if "error" in source:
            output.remark(f"Not read: {source['url']}: {source['error']['message']}")
    if not result["passages"]:
        output.remark("No passages.")
    if others := result.get("see_also"):
        output.remark("\n".join(["See also:", *(f"  {x['url']}  {x['title']}" for x in others)]))
    _warnings(result)


def _api_docs(result: Result) -> None:
    output.markdown(result["text"])
    _how_to_read_on(result)


def _review(result: Result) -> None:
    for finding in result["findings"]:
        severity = finding["severity"]
        output.line(
            (f"{finding.get('file', result['file'])}:{finding['line_number']}: ", "bold"),
            (f"{severity}: ", _SEVERITY_STYLES[severity]),
            " ".join(finding["comment"].split()),
            (f" ({finding['source']})", "dim"),
        )
        if suggestion := finding["suggestion"].rstrip():
            output.line(indent(suggestion, "    "))
    _warnings(result, f"{result['file']}: ")


def _heading(number: int, title: str, url: str) -> None:
    output.line("\n" if number > 1 else "", (f"{number}. {title}", "bold"), "\n", (url, "cyan"))


def _how_to_read_on(result: Result, where: str = "") -> None:
    if offset := result.get("next_offset"):
        output.remark(
            f"{where}Cut at {offset} of {result['total_chars']} characters. "
            f"Go on with --offset {offset}, or add --max-content-chars 0 for all of it."
        )


def _warnings(result: Result, where: str = "") -> None:
    for warning in result.get("warnings", ()):
        output.remark(where + warning)


BY_COMMAND: dict[str, Callable[[Result], None]] = {
    "search": _search,
    "fetch": _fetch,
    "research": _research,
    "godoc": _api_docs,
    "pydoc": _api_docs,
    "review": _review,
}
