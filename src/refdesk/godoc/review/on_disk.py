"""What stops a build and lies outside the Go files: embedded files, assembly and go.sum."""

import glob
from collections.abc import Iterator
from pathlib import Path

from refdesk.common.go_folders import module_root
from refdesk.common.language_service import Finding
from refdesk.godoc.review.findings import judged
from refdesk.godoc.review.report import Embed, Place
from refdesk.godoc.review.type_check import TypeCheck

_FOREIGN = (".s", ".S", ".sx", ".syso", ".c")


def findings_on_disk(check: TypeCheck) -> list[Finding]:
    """Only a project shows what there is: the files that are sent are the Go ones."""
    root = check.stage.submission.code.root
    found = []
    for name, file in check.report.files.items():
        folder = (root / name).parent if root else None
        faults = [(each.line, *fault) for each in file.embeds for fault in _faults(each, folder)]
        if (
            file.bodiless
            and folder
            and not any(each.suffix in _FOREIGN for each in folder.iterdir())
        ):
            faults += [(line, "missing function body", "") for line in file.bodiless]
        found += [
            judged(Place(file=name, line=line), "Compile error", comment, advice)
            for line, comment, advice in faults
        ]
    return found


def unsummed_modules(check: TypeCheck) -> list[str]:
    """A workspace and a vendor folder each have their own record, which is not checked."""
    root, pins = check.stage.submission.code.root, check.stage.submission.project.pins
    if root is None or module_root(root, "go.work") or (root / "vendor").is_dir():
        return []
    try:
        sums = (root / "go.sum").read_text(encoding="utf-8", errors="replace")
    except OSError:
        sums = ""
    return [
        path
        for path in check.dependencies.modules
        if (pin := pins.get(path)) and f"{pin.source} {pin.version} h1:" not in sums
    ]


def _faults(embed: Embed, folder: Path | None) -> Iterator[tuple[str, str]]:
    pattern = embed.pattern.removeprefix("all:")
    if {"", ".", ".."} & set(pattern.split("/")):
        yield f"invalid pattern {pattern}", "It must name what is in or below the package's folder."
    elif folder:
        names = glob.iglob(pattern, root_dir=folder, include_hidden=True)  # noqa: PTH207
        counts = [_embeddable(folder / name, pattern != embed.pattern) for name in names]
        if not counts:
            yield f"pattern {pattern}: no matching files found", "Create or generate the file."
        elif not all(counts):
            advice = "Names that start with . or _ are left out, unless the pattern starts all:"
            yield f"pattern {pattern}: a folder contains no embeddable files", advice
        elif embed.is_one_file and sum(counts) > 1:
            yield f"pattern {pattern}: several files for one string", "Use embed.FS."


def _embeddable(path: Path, with_hidden: bool) -> int:
    """How many files a match brings, counting no further than two."""
    count = int(not path.is_dir())
    for file in path.rglob("*"):
        is_hidden = any(part[0] in "._" for part in file.relative_to(path).parts)
        count += file.is_file() and (with_hidden or not is_hidden)
        if count == 2:
            break
    return count
