"""The command line's grammar."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from refdesk.common.version import __version__
from refdesk.gateway.http.agents import AGENTS, mcp_endpoint

_TOOL_COMMANDS = {
    "search": "search the web",
    "fetch": "read pages as Markdown",
    "research": "search, read the top pages and quote the best passages",
    "godoc": "look up Go documentation",
    "pydoc": "look up Python documentation",
    "review": "review Go or Python files",
}


def parse(words: list[str]) -> Namespace:
    parser = ArgumentParser(
        prog="refdesk",
        description="The reference desk for coding agents. With no command: MCP over stdio.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"refdesk {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def add_command(name: str, summary: str) -> ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        command.set_defaults(command=name)
        return command

    _add_serve(add_command("serve", "serve the gateway or a back-end service over HTTP"))
    for name, summary in _TOOL_COMMANDS.items():
        add_command(name, summary)
    add_command("doctor", "check each dependency and say how to mend it")
    add_command("prepare", "build and download now what a first call would")
    _add_config(add_command("config", "print an agent's configuration"))

    if words[0] not in _TOOL_COMMANDS:
        return parser.parse_args(words)
    # These flags come from the tools, which the back-end services' images cannot import.
    from refdesk.cli.client.flags import add_tool_flags

    command = commands.choices[words[0]]
    command.add_argument("--json", action="store_true", help="print the result as JSON")
    command.add_argument(
        "--server", type=_endpoint, metavar="URL", help="use a running gateway; sends REFDESK_TOKEN"
    )
    add_tool_flags(command, words[0])
    return command.parse_intermixed_args(words[1:])


def _add_serve(serve: ArgumentParser) -> None:
    services = ["gateway", "extractor", "godoc", "pydoc"]
    serve.add_argument("service", nargs="?", type=_keyword, choices=services, default="gateway")
    serve.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
    serve.add_argument("--port", type=_port, help="default: $PORT, else 8000 to 8003 in that order")


def _add_config(config: ArgumentParser) -> None:
    config.add_argument("client", type=_keyword, choices=list(AGENTS))
    config.add_argument("--url", type=_endpoint, help="a running gateway; default: stdio")


def _keyword(text: str) -> str:
    return text.strip().lower()


def _port(text: str) -> int:
    if not text.strip().isdecimal() or not 1 <= int(text) <= 65535:
        raise ArgumentTypeError("must be a number from 1 to 65535")
    return int(text)


def _endpoint(text: str) -> str:
    try:
        return mcp_endpoint(text)
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from None
