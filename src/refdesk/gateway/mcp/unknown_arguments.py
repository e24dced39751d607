"""Warnings for arguments that a tool ignores, each with the one that was probably meant."""

import difflib
import re
from collections.abc import Collection, Mapping
from typing import Any

from refdesk.gateway.mcp.arguments import is_blank

_MAX_WARNINGS = 10
_LONGEST_NAME_CHARS = 60
# What other tools, and models from memory, call our arguments.
_OTHER_NAMES = {
    "query": ("prompt", "question", "q", "search"),
    "max_content_chars": ("max_length", "max_chars", "max_tokens", "limit"),
    "offset": ("start_index", "start_char", "start", "next_offset"),
    "num_results": ("count", "limit", "max_results"),
    "max_pages": ("num_results", "max_results"),
    "page": ("pageno",),
    "include_domains": ("allowed_domains", "domains"),
    "exclude_domains": ("blocked_domains",),
    "timeout_seconds": ("timeout",),
    "raw_html": ("raw", "html"),
    "section": ("heading",),
    "url": ("uri", "link"),
    "package_path": ("package", "import_path", "path", "module", "distribution"),
    "symbol_name": ("symbol", "name"),
    "file_content": ("code", "content", "source"),
    "requirements": ("dependencies", "packages", "requirements_txt"),
    "filename": ("language", "lang"),
    "hint": ("prompt", "focus"),
    "model_name": ("model",),
}


def unknown_arguments(given: Mapping[str, Any], known: Collection[str]) -> list[str]:
    names = [name for name, value in given.items() if name not in known and not is_blank(value)]
    return [_warning(name[:_LONGEST_NAME_CHARS], known) for name in names[:_MAX_WARNINGS]]


def _warning(name: str, known: Collection[str]) -> str:
    spelled = re.sub(r"(?<=[a-z])(?=[A-Z])|[- ]", "_", name.strip()).lower()
    likely = [ours for ours in known if spelled == ours or spelled in _OTHER_NAMES.get(ours, ())]
    likely = likely or difflib.get_close_matches(spelled, known, n=1, cutoff=0.75)
    advice = f"Did you mean '{likely[0]}'?" if likely else f"The arguments are {', '.join(known)}."
    return f"The unknown argument {name!r} was ignored. {advice}"
