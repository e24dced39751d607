"""A tool's arguments as a command's flags. They are made from its schema, so they cannot drift."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from typing import Any

from refdesk.gateway.mcp.schemas import Schema, flat_schema
from refdesk.gateway.tools import TOOLS

_TOOL_NAMES = {
    "search": "searxng_web_search",
    "fetch": "web_fetch",
    "research": "web_research",
    "godoc": "godoc",
    "pydoc": "pydoc",
    "review": "code_review",
}
# The arguments that a command takes by position, or reads from files.
_NOT_FLAGS = {
    "search": ("query",),
    "fetch": ("url", "urls"),
    "research": ("query",),
    "godoc": ("package_path", "symbol_name"),
    "pydoc": ("package_path", "symbol_name"),
    "review": ("path", "files", "file_content", "go_mod", "requirements"),
}
_SHORT_FLAGS = {"num_results": ["-n"], "query": ["-q"]}
_OWN_HELP = {"filename": "The name of the code on stdin, which tells its language"}
_TURNED_OFF = {
    "include_metadata": "Leave out the title, author and date",
    "prefer_readable_text": "The whole page, menus included",
    "preserve_links": "Keep the text of links only",
}


def add_tool_flags(parser: ArgumentParser, command: str) -> None:
    (tool,) = (tool for tool in TOOLS if tool.name == _TOOL_NAMES[command])
    properties = flat_schema(tool.arguments)["properties"]
    flags = {name: rule for name, rule in properties.items() if name not in _NOT_FLAGS[command]}
    parser.set_defaults(tool=tool.name, flag_names=list(flags))
    _add_subject(parser, command)
    for name, rule in flags.items():
        _add_flag(parser, name, rule)


def given_flags(options: Namespace) -> dict[str, Any]:
    """The flags that were typed, as the tool's arguments. The tool has the defaults."""
    return {name: getattr(options, name) for name in options.flag_names if name in options}


def _add_subject(parser: ArgumentParser, command: str) -> None:
    if command == "fetch":
        parser.add_argument("urls", nargs="+", metavar="URL")
    elif command == "godoc":
        parser.add_argument("package", metavar="PKG", help="import path[@version], or std")
        parser.add_argument("symbol", nargs="?", metavar="SYMBOL", help="such as Client.Do")
    elif command == "pydoc":
        parser.add_argument(
            "package", metavar="PKG", help="module or distribution[@version], or std"
        )
        parser.add_argument("symbol", nargs="?", metavar="SYMBOL", help="such as DataFrame.merge")
    elif command == "review":
        parser.add_argument(
            "files",
            nargs="+",
            metavar="PATH",
            help="a Go or Python file, a folder, FOLDER/..., or - for stdin",
        )
        parser.add_argument("--go-mod", metavar="FILE", help="default: the nearest go.mod")
        parser.add_argument(
            "--requirements",
            action="append",
            default=[],
            metavar="FILE|REQUIREMENT",
            help="such as pandas==2.2.3; may be repeated; default: the project's",
        )
    else:
        parser.add_argument("words", nargs="+", metavar="QUERY")


def _add_flag(parser: ArgumentParser, name: str, rule: Schema) -> None:
    spelled = name.replace("_", "-")
    flags = [*_SHORT_FLAGS.get(name, []), f"--{spelled}"]
    how: dict[str, Any] = {"help": _OWN_HELP.get(name) or _help(rule)}
    if rule["type"] == "boolean" and rule.get("default"):
        flags, how = [f"--no-{spelled}"], {"action": "store_false", "help": _TURNED_OFF.get(name)}
    elif rule["type"] == "boolean":
        how |= {"action": "store_true"}
    elif rule["type"] == "integer":
        how |= {"type": int, "metavar": "N"}
    elif rule["type"] == "array":
        how |= {"action": "extend", "type": lambda text: text.split(","), "metavar": "A,B"}
    else:
        how |= {"metavar": "|".join(rule.get("enum", ["TEXT"]))}
    parser.add_argument(*flags, dest=name, default=SUPPRESS, **how)


def _help(rule: Schema) -> str:
    notes = [rule.get("description")]
    if "maximum" in rule:
        notes.append(f"{rule['minimum']} to {rule['maximum']}")
    if rule.get("default"):
        notes.append(f"Default: {rule['default']}")
    return ". ".join(filter(None, notes)).replace("%", "%%")
