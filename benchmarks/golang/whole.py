"""Reviews real packages as they were published: all should be analysed, and none has an error."""

import functools
import os
import re
from collections import Counter

from benchmarks.golang.client import go_in, review, share
from benchmarks.golang.corpus import packages
from refdesk.cli.client.go_files import review_arguments

_GAP = re.compile(r"(?!The model).* did not run( on .*?)?: ")


@functools.cache
def _compiler_errors(folder):
    return go_in(folder, "test", "-mod=readonly", "-c", "-gcflags=-e", "-o", os.devnull).stderr


def _compiler_agrees(folder, finding):
    """Some modules are published without files that their tests need."""
    name = finding["file"].rpartition("/")[2]
    return f"{name}:{finding['line_number']}:" in _compiler_errors(folder)


async def measure(client, tuning):
    outcomes, lints, false_errors = Counter(), Counter(), 0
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
            is_false = finding["severity"] == "error" and not _compiler_agrees(folder, finding)
            is_lint = finding["source"] == "lint" or finding["principle"] == "sqlrowserr"
            false_errors += is_false
            lints[finding["principle"]] += is_lint
            if is_false or is_lint:
                place = f"{folder / finding['file'].rpartition('/')[2]}:{finding['line_number']}"
                print(f"  {finding['principle']}: {place}: {finding['comment']}")
    analysed = outcomes["all files"] + outcomes["some files"]
    print(
        f"Packages that the analyzers ran on, {outcomes['cgo']} with cgo aside: "
        f"{share(analysed, len(folders) - outcomes['cgo'])}; "
        f"in {outcomes['some files']} of them some file was left out"
    )
    print(f"False errors in {len(folders)} packages: {false_errors}")
    print(f"Findings of the further analyzers: {dict((+lints).most_common())}")
