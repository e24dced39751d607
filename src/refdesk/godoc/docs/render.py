"""The pieces of Markdown that are particular to Go."""

import re
from collections.abc import Iterable

from refdesk.apis.docs import render
from refdesk.apis.docs.render import section
from refdesk.godoc.docs.locate import Place
from refdesk.godoc.packages.api import Example

PARTIAL = "A dependency could not be downloaded, so promoted fields and methods may be missing."


def page(title: str, place: Place, *blocks: str) -> str:
    module = place.module
    source = (
        f"{module.path} {module.version}" if module.path else f"Standard library, {module.version}"
    )
    return render.page(title, source, (*place.notes, place.doubt), *blocks)


def code(text: str, language: str = "go") -> str:
    return render.code(text, language)


def availability(platforms: tuple[str, ...], constraint: str) -> str:
    """Sentences on the platforms and the build tags that something needs, if it needs any."""
    names = [name.replace("windows", "Windows").replace("linux", "Linux") for name in platforms]
    sentences = [f"Platforms: {', '.join(names)} only."] if names else []
    if constraint:
        sentences.append(f"**Build constraint:** it exists only under `//go:build {constraint}`.")
    if experiments := re.findall(r"(?<!!)goexperiment\.(\w+)", constraint):
        sentences.append(f"Build with `GOEXPERIMENT={','.join(experiments)}`.")
    return " ".join(sentences)


def examples(found: Iterable[Example]) -> list[str]:
    return [
        section(f"Example ({example.name})" if example.name else "Example", code(example.code))
        for example in found
    ]


def link(place: Place, anchor: str) -> str:
    module = place.module
    if module.is_editable:
        return ""
    if module.path:
        address = f"{module.path}@{module.version}{place.path.removeprefix(module.path)}"
    else:
        address = place.path
    return f"https://pkg.go.dev/{address}#{anchor}".removesuffix("#")
