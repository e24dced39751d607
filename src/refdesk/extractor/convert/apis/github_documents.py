"""Choose the files of a repository that are its documentation."""

import posixpath
import re
from collections.abc import Iterable
from contextlib import suppress
from urllib.parse import unquote, urlsplit

from refdesk.extractor.convert.apis.replies import Json, Replies, objects, string

_MOST_FILES = 5000
_PROSE = re.compile(r".+\.(?:md|markdown|mdown|mdx|mdoc|qmd|rmd|rst|rest|adoc|asciidoc|org|pod)")
_README = re.compile(r"readme(?:\.[\w-]+)?")
_BARE_NAME = re.compile(r"(?:readme|changelog|changes|news|history|install|faq|usage)(?:\.txt)?")
_MANUAL_FOLDERS = frozenset({"doc", "docs", "documentation", "guide", "guides", "manual", "book"})
_FOREIGN_FOLDER = re.compile(
    r"node_modules|bower_components|site-packages|_?vendor(?:ed)?|(?:third|3rd)[-_]?party"
    r"|_*(?:fixtures?|snapshots?|mocks|tests)_+|fixtures?|test[-_]?(?:data|fixtures|cases)"
    r"|\.(?!github$).*|(?:issue|pull_request|discussion)_template"
)
# Inside a manual these are chapters.
_FOREIGN_OUTSIDE_MANUALS = frozenset({"test", "tests", "deps", "external", "snapshots"})
_CHAPTERS = frozenset({"fixture", "fixtures"})
_NOT_A_MANUAL = re.compile(
    r"(?:licen[cs]e|copying|code[-_]of[-_]conduct|(?:issue|pull_request)_template)(?:[-.].*)?"
    r"|(?:.*requirements.*|constraints.*|robots|cmakelists|.*spelling.*|.*wordlist.*)\.txt"
)
_SYMLINK_MODE = "120000"
_TARGET = re.compile(
    r"""\]\(\s*<?([^\s()<>]+)|^ {0,3}\[[^\]\n]+\]:[ \t]*<?([^\s<>]+)|href=["']([^"'<>]+)"""
    r"|<([^\s<>]+)>`_|^\.\. _[^:\n]+: +(\S+)",
    re.M,
)


def in_tree(replies: Replies, folder: str, is_subtree: bool) -> Json:
    """A subtree's paths start at `folder`, and any other tree's at the repository's root.

    If `folder` proves to be a file, it stands for the folder that holds it.
    """
    tree = replies.object("tree")
    prefix = f"{folder}/" if folder else ""
    # The raw host gives a symbolic link's target path in place of its text.
    files = (x for x in objects(tree["tree"]) if x["type"] == "blob" and x["mode"] != _SYMLINK_MODE)
    paths = [prefix * is_subtree + string(x["path"]) for x in files]
    if folder in paths:
        folder = posixpath.dirname(folder)
        prefix = f"{folder}/" if folder else ""
    inside = [path for path in paths if path.startswith(prefix)]
    found = _documents(inside, prefix)
    return {
        "paths": found[:_MOST_FILES],
        "folder": folder,
        "total": len(found),
        "has_folder": bool(inside),
        "truncated": bool(tree["truncated"]),
    }


def linked_from_readme(replies: Replies, folder: str, blob_url: str) -> list[str]:
    """The documents under `folder` that its README links to. `blob_url` ends with the ref."""
    prefix, paths = f"{folder}/" if folder else "", []
    # A README's absolute links name the default branch, and never `HEAD`.
    own = re.compile(
        "^" + re.sub("/HEAD$", "/(?:HEAD|main|master)", re.escape(blob_url)) + "/", re.I
    )
    for found in _TARGET.finditer(replies.text("readme")):
        with suppress(ValueError):
            target = urlsplit(own.sub("/", "".join(found.groups(""))))
            if target.path and not (target.scheme or target.netloc):
                path = posixpath.join(f"/{folder}", unquote(target.path))
                paths.append(posixpath.normpath(path).lstrip("/"))
    return _documents({path for path in paths if path.startswith(prefix)}, prefix)[:_MOST_FILES]


def _documents(paths: Iterable[str], prefix: str) -> list[str]:
    """The README first, then the manual and the folder's own files, and then what lies deeper."""
    in_manual = not _MANUAL_FOLDERS.isdisjoint(prefix.lower().split("/"))
    ranked = []
    for path in paths:
        *folders, name = path.removeprefix(prefix).lower().split("/")
        if _is_document(folders, name, in_manual):
            is_readme = bool(_README.fullmatch(name))
            is_front = is_readme and folders in ([], [".github"])
            is_aside = bool(folders) and _MANUAL_FOLDERS.isdisjoint(folders)
            ranked.append((not is_front, is_aside, len(folders), not is_readme, path))
    return [path for *_, path in sorted(ranked)]


def _is_document(folders: list[str], name: str, in_manual: bool) -> bool:
    for folder in folders:
        is_chapter = in_manual and folder in _CHAPTERS
        if _FOREIGN_FOLDER.fullmatch(folder) and not is_chapter:
            return False
        if folder in _FOREIGN_OUTSIDE_MANUALS and not in_manual:
            return False
        in_manual = in_manual or folder in _MANUAL_FOLDERS
    if _NOT_A_MANUAL.fullmatch(name):
        return False
    # Django and others write reStructuredText in `.txt` files.
    is_chapter = in_manual and name.endswith((".txt", ".ipynb"))
    return is_chapter or bool(_PROSE.fullmatch(name) or _BARE_NAME.fullmatch(name))
