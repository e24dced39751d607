"""Turns the paths that `refdesk review` was given into calls, each of one language."""

# Unlike pathlib's, the tests of os.path take a name that is too long for an absent one.
# ruff: noqa: PTH112
import os
from argparse import Namespace
from pathlib import Path
from typing import Any, NamedTuple

from refdesk.cli import output
from refdesk.cli.client import go_files, python_files
from refdesk.cli.client.flags import given_flags
from refdesk.cli.client.reading import STDIN
from refdesk.common.settings import Settings
from refdesk.gateway.tools.review_language import (
    NOT_REVIEWED,
    Language,
    held_by_folder,
    language_of,
)

_HOW_TO_ASK: dict[Language, str] = {
    "Go": "Name their packages, or leave out --python-version and --requirements.",
    "Python": "Name them, or add --python-version.",
}


class Subject(NamedTuple):
    """A file, a folder or stdin, as the user would type it."""

    name: str
    language: Language


def subjects(options: Namespace) -> list[Subject]:
    found = [subject for given in options.files for subject in _subjects_in(given, options)]
    return list(dict.fromkeys(found))


def is_local(settings: Settings, options: Namespace, language: Language) -> bool:
    """Whether the language is reviewed in this process, which can read the project for itself."""
    return not (options.server or (settings.godoc_url if language == "Go" else settings.pydoc_url))


def arguments(settings: Settings, options: Namespace, subject: Subject) -> dict[str, Any]:
    flags, local = given_flags(options), is_local(settings, options, subject.language)
    if subject.language == "Go":
        flags.pop("python_version", None)
        return go_files.review_arguments(subject.name, options.go_mod, local) | flags
    flags.pop("go_version", None)
    sent = python_files.review_arguments(subject.name, flags.pop("filename", None), local)
    return sent | flags | {"requirements": python_files.requirements_text(options.requirements)}


def as_typed(result: dict[str, Any], subject: Subject) -> dict[str, Any]:
    """With its files named so that the user can open them from the working directory."""
    is_folder = subject.name != STDIN and os.path.isdir(subject.name)
    for finding in result.get("findings", ()):
        if not (name := finding.get("file")):
            continue
        if not is_folder:
            finding["file"] = subject.name
        elif subject.language == "Go":
            finding["file"] = str(Path(subject.name, Path(name).name))
        else:
            finding["file"] = python_files.as_typed(name, subject.name)
    # The command has said so already, in terms of its flags.
    warnings = [each for each in result.pop("warnings", ()) if each not in NOT_REVIEWED.values()]
    return result | ({"warnings": warnings} if warnings else {}) | {"file": subject.name}


def _subjects_in(given: str, options: Namespace) -> list[Subject]:
    asks_for_python = bool(options.requirements or "python_version" in options)
    is_tree = Path(given).name == "..."
    folder = Path(given).parent if is_tree else Path(given)
    if given == STDIN or not (is_tree or os.path.isdir(folder)):
        named = language_of(getattr(options, "filename", given).strip())
        return [Subject(given, named or ("Python" if asks_for_python else "Go"))]
    held = held_by_folder(folder, is_tree) or ["Go"]
    language: Language = "Python" if asks_for_python and "Python" in held else held[0]
    for other in held:
        if other != language:
            output.remark(f"{given}: Its {other} files are not reviewed. {_HOW_TO_ASK[other]}")
    names = go_files.subjects(given) if language == "Go" else python_files.subjects(folder)
    return [Subject(name, language) for name in names]
