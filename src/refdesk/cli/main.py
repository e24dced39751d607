"""Reads the command line and the settings, and loads only the command that was asked for."""

import argparse
import os
import sys

from refdesk.common.logs import configure_logging
from refdesk.common.settings import ConfigurationError, Settings
from refdesk.common.version import __version__


def main() -> int:
    arguments = _parser().parse_args()
    try:
        settings = Settings.from_environment(os.environ)
    except ConfigurationError as error:
        print(f"configuration error: {error}", file=sys.stderr)
        return 1
    configure_logging(settings)
    if arguments.command == "serve":
        from refdesk.cli import serve

        return serve.run(settings, arguments.service, arguments.host, arguments.port)
    from refdesk.cli import stdio

    return stdio.run(settings)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="refdesk",
        description="The reference desk for coding agents. With no command: MCP over stdio.",
    )
    parser.add_argument("--version", action="version", version=f"refdesk {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    serve = commands.add_parser("serve", help="serve the gateway or a back-end service over HTTP")
    serve.add_argument(
        "service", nargs="?", choices=["gateway", "extractor", "godoc"], default="gateway"
    )
    serve.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
    serve.add_argument("--port", type=_port, help="default: $PORT, else 8000, 8001 or 8002")
    return parser


def _port(text: str) -> int:
    if not text.strip().isdecimal() or not 1 <= int(text) <= 65535:
        raise argparse.ArgumentTypeError("must be a number from 1 to 65535")
    return int(text)
