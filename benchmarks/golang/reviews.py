"""Reviews real files, which should have no errors, and then with wrong names planted in them."""

import re

from benchmarks.client import share
from benchmarks.golang.client import review
from benchmarks.golang.corpus import HELD_OUT, TUNING, planted, samples


async def _errors(client, sample, text):
    result = await review(client, file_content=text, go_mod=sample.go_mod)
    return [finding for finding in result["findings"] if finding["severity"] == "error"]


async def measure(client, tuning):
    corpus = list(samples(TUNING if tuning else HELD_OUT))
    false_errors = plant_count = caught = misspellings = corrected = 0
    for sample in corpus:
        for finding in await _errors(client, sample, sample.text):
            false_errors += 1
            print(f"  false: {sample.name}:{finding['line_number']}: {finding['comment']}")
        text, plants = planted(sample)
        errors = await _errors(client, sample, text) if plants else []
        for plant in plants:
            found = [
                finding
                for finding in errors
                if finding["line_number"] == plant.line and plant.wrong in finding["comment"]
            ]
            offered = (
                re.findall(r"(?:mean|, or) ([\w./]+)", found[0]["suggestion"]) if found else []
            )
            plant_count += 1
            caught += bool(found)
            misspellings += plant.is_misspelling
            corrected += plant.is_misspelling and plant.right in offered[:3]
            if not found:
                print(f"  missed: {sample.name}:{plant.line}: {plant.wrong} for {plant.right}")
    print(
        f"False errors in {len(corpus)} {'tuning' if tuning else 'held-out'} files: {false_errors}"
    )
    print(f"Planted names caught at their line: {share(caught, plant_count)}")
    print(
        f"Misspellings with the true name among three suggestions: {share(corrected, misspellings)}"
    )
