"""Reviews real packages as they were published: all should be analysed, and none has an error."""

import functools
import os
import re
from collections import Counter

from benchmarks.client import share
from benchmarks.golang.client import go_in, review
from benchmarks.golang.corpus import packages
from refdesk.cli.client.go_files import review_arguments

_GAP = re.compile(r"(?!The model).* did not run( on .*?)?: ")


@functools.cache
def _compiler_errors(folder, name):
    """A generator is built by itself, and any other file with its package and the tests."""
    is_script = "build ignore" in (folder / name).read_text()
    command, subject = (["build"], name) if is_script else (["test", "-c"], ".")
    return go_in(folder, *command, "-mod=readonly", "-gcflags=-e", "-o", os.devnull, subject).stderr


def _compiler_agrees(folder, finding):
    """Some modules are published with a test or a generator that does not compile."""
    name = finding["file"].rpartition("/")[2]
    return f"{name}:{finding['line_number']}:" in _compiler_errors(folder, name)


async def measure(client, tuning):
    outcomes, false_errors = Counter(), 0
    folders = packages(tuning)
    for folder in folders:
        result = await review(client, **review_arguments(str(folder), None, is_local=False))
        gaps = [gap for warning in result["warnings"] if (gap := _GAP.match(warning))]
        if any("uses cgo" in gap.string for gap in gaps):
            outcomes["cgo"] += 1
        elif not all(gap[1] for gap in gaps):
            outcomes["no file"] += 1
        else:
            outcomes["some files" if gaps else "all files"] += 1
        for gap in gaps:
            print(f"  {folder.name}: {gap.string[:300]}")
        for finding in result["findings"]:
            if finding["severity"] == "error" and not _compiler_agrees(folder, finding):
                false_errors += 1
                place = f"{folder / finding['file'].rpartition('/')[2]}:{finding['line_number']}"
                print(f"  {finding['principle']}: {place}: {finding['comment']}")
    analysed = outcomes["all files"] + outcomes["some files"]
    print(
        f"Packages that the analyzers ran on, {outcomes['cgo']} with cgo aside: "
        f"{share(analysed, len(folders) - outcomes['cgo'])}; "
        f"in {outcomes['some files']} of them some file was left out"
    )
    print(f"False errors in {len(folders)} packages: {false_errors}")
