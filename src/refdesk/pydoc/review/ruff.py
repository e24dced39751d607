"""Runs those of ruff's rules that find bugs, with nobody's configuration."""

import asyncio
import json
from collections.abc import Sequence
from pathlib import Path

from refdesk.apis.processes import Processes
from refdesk.common.language_service import Finding
from refdesk.common.processes import child_environment, temporary_folder
from refdesk.pydoc.programs import find_program
from refdesk.pydoc.review.files import ReviewedFile, is_test

# Undefined names and syntax are left to ty. So that little is noise, whole families are not taken.
_RULES = """
    F402 F50 F521 F522 F523 F524 F525 F60 F631 F632 F633 F634 F707 F811 F823 F901
    B002 B003 B004 B005 B006 B012 B015 B016 B020 B021 B022 B023 B025 B029 B030 B031 B032 B035 B039
    PLE01 PLE02 PLE03 PLE06 PLE1132 PLE12 PLE13 PLE15 PLE2502 PLW0129 PLW0133 PLW0177 PLW0245
    PLW0711 PLW1501 ASYNC100 ASYNC105 ASYNC21 ASYNC22 ASYNC25
    RUF006 RUF008 RUF016 RUF018 RUF024 RUF026 RUF032 RUF034 RUF060 W605
    S307 S323 S501 S502 S506 S602 S608 S701
"""
# A test may well compare for the side effect, or take risks with data that it made itself.
_NOT_FOR_TESTS = ("S", "B015", "B023", "F811", "RUF006", "RUF018", "ASYNC2")


class RuffFailure(Exception):
    """ruff crashed, or printed something else than its report."""


async def run_ruff(
    processes: Processes, files: Sequence[ReviewedFile], python_version: str
) -> list[Finding]:
    with temporary_folder() as folder:
        staged = await asyncio.to_thread(_stage, files, folder)
        command: list[str | Path] = [
            *(find_program("ruff"), "check", "--isolated", "--no-cache", "--no-fix", "--exit-zero"),
            *("--no-respect-gitignore", "--output-format=json"),
            f"--target-version=py{python_version.replace('.', '')}",
            f"--select={','.join(_RULES.split())}",
            ".",
        ]
        ran = await processes.run(command, child_environment(), folder)
    if ran.status:
        raise RuffFailure(" ".join(ran.stderr.split())[:200] or f"exit status {ran.status}")
    findings = []
    for item in await asyncio.to_thread(json.loads, ran.stdout):
        file, rule = staged[Path(item["filename"]).name], item["code"] or ""
        if rule == "panic":
            raise RuffFailure(f"it crashed on {file.name or 'the code'}")
        if not rule[:1].isupper() or (is_test(file.name) and rule.startswith(_NOT_FOR_TESTS)):
            continue
        findings.append(
            Finding(
                file=file.name,
                line_number=file.place(item["location"]["row"] - 1).line,
                principle=rule,
                comment=item["message"][:1000],
                suggestion=(item["fix"] or {}).get("message") or f"See {item['url']}",
                severity="warning",
                source="ruff",
            )
        )
    return findings


def _stage(files: Sequence[ReviewedFile], folder: Path) -> dict[str, ReviewedFile]:
    """Under plain names, so that none is taken for an option or left out by default."""
    staged = {f"file{number}{file.path.suffix.lower()}": file for number, file in enumerate(files)}
    for name, file in staged.items():
        (folder / name).write_bytes(file.source)
    return staged
