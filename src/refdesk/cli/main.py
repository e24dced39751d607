"""Reads the command line and the settings, and loads only the command that was asked for."""

import io
import os
import sys
from argparse import Namespace

from refdesk.cli.loading import lasting_objects, leave_out_httpx_command
from refdesk.common.logs import configure_logging
from refdesk.common.settings import ConfigurationError, Settings

_INTERRUPTED = 130


def main() -> int:
    leave_out_httpx_command()
    try:
        return _run(sys.argv[1:])
    except ConfigurationError as error:
        print(f"configuration error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # Python would fail again as it flushes stdout on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1


def _run(words: list[str]) -> int:
    if not words:
        settings = _start()
        with lasting_objects():
            from refdesk.cli import stdio
        return stdio.run(settings)
    from refdesk.cli.parser import parse

    options = parse(words)
    if options.command == "serve":
        from refdesk.cli import serve

        return serve.run(_start(), options.service, options.host, options.port)
    # These commands tell of a failure in their own words, so a log would only repeat it.
    return _run_for_a_person(_start(default_log_level="ERROR"), options)


def _start(default_log_level: str = "") -> Settings:
    log_level = os.environ.get("LOG_LEVEL", "").strip() or default_log_level
    settings = Settings.from_environment({**os.environ, "LOG_LEVEL": log_level})
    configure_logging(settings)
    return settings


def _run_for_a_person(settings: Settings, options: Namespace) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", line_buffering=True)
    if options.command == "config":
        from refdesk.cli import config

        return config.run(settings, options.client, options.url)
    if options.command == "doctor":
        from refdesk.cli import doctor

        return doctor.run(settings)
    if options.command == "prepare":
        from refdesk.cli import prepare

        return prepare.run(settings)
    with lasting_objects():
        from refdesk.cli.client import commands
    return commands.run(settings, options)
