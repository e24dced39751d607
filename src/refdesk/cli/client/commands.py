"""Runs one tool command: makes its calls, prints each result and chooses the exit status."""

import asyncio
import re
from argparse import Namespace
from typing import Any, NamedTuple

from refdesk.cli import output
from refdesk.cli.client import connection, reviews, views
from refdesk.cli.client.flags import given_flags
from refdesk.cli.client.reading import UnreadableFile
from refdesk.cli.wiring import build_analyzers
from refdesk.common.errors import Code
from refdesk.common.settings import Settings
from refdesk.gateway.reading.model import Model

DONE, FAILED, BAD_USAGE = 0, 1, 2


class _Call(NamedTuple):
    arguments: dict[str, Any]
    label: str
    reviewed: reviews.Subject | None = None


def run(settings: Settings, options: Namespace) -> int:
    try:
        return asyncio.run(_make_calls(settings, options, _calls(settings, options)))
    except UnreadableFile as error:
        output.failure(str(error))
        return BAD_USAGE
    except connection.GatewayFailure as error:
        output.failure(str(error))
        return FAILED
    except ExceptionGroup as errors:
        raise connection.first_of(errors) from None


def _calls(settings: Settings, options: Namespace) -> list[_Call]:
    flags = given_flags(options)
    match options.command:
        case "fetch":
            urls = options.urls
            subject = {"url": urls[0]} if len(urls) == 1 else {"urls": urls}
            return [_Call(subject | flags, "Fetching")]
        case "godoc" | "pydoc":
            subject = {"package_path": options.package, "symbol_name": options.symbol}
            return [_Call(subject | flags, "Looking up")]
        case "review":
            return [
                _Call(reviews.arguments(settings, options, subject), subject.name, subject)
                for subject in reviews.subjects(options)
            ]
        case _:
            return [_Call({"query": " ".join(options.words)} | flags, "Searching")]


async def _make_calls(settings: Settings, options: Namespace, calls: list[_Call]) -> int:
    opening = (
        connection.open_remote(settings, options.server)
        if options.server
        else connection.open_local(settings)
    )
    has_go = any(call.reviewed and call.reviewed.language == "Go" for call in calls)
    if has_go and reviews.is_local(settings, options, "Go"):
        with output.progress("Building the analyzers, which takes a few minutes once"):
            await build_analyzers(settings)
    statuses = []
    async with opening as client:
        for call in calls:
            with output.progress(call.label) as update:
                reply = await client.call_tool(
                    options.tool, call.arguments, progress_callback=update
                )
            result = reply.structured_content
            if not isinstance(result, dict) or "success" not in result:
                raise connection.GatewayFailure(f"{options.server} is not a refdesk gateway.")
            _show(options, reviews.as_typed(result, call.reviewed) if call.reviewed else result)
            statuses.append(_status(result))
    ranks_here = options.command in ("fetch", "research") and not options.server
    why_absent = Model(settings.refdesk_model_dir).why_absent
    # The command ends too soon for the download that its question starts.
    if ranks_here and calls[0].arguments.get("query") and (advice := why_absent()):
        output.remark(advice)
    return max(statuses)


def _show(options: Namespace, result: dict[str, Any]) -> None:
    if options.json:
        output.as_json(result)
    elif result["success"]:
        views.BY_COMMAND[options.command](result)
    else:
        where = f"{result['file']}: " if "file" in result else ""
        output.failure(where + _naming_flags(result["error"]["message"], options.flag_names))


def _naming_flags(message: str, flag_names: list[str]) -> str:
    """A tool's message quotes its arguments' names, which the reader typed as flags."""
    flags = {f"'{name}'": f"--{name.replace('_', '-')}" for name in flag_names}
    flags |= {"'package_path'": "PKG", "'symbol_name'": "SYMBOL"}
    return re.sub(r"'\w+'", lambda quoted: flags.get(quoted[0], quoted[0]), message)


def _status(result: dict[str, Any]) -> int:
    if not result["success"]:
        return BAD_USAGE if result["error"]["code"] == Code.TOOL_ERROR else FAILED
    has_error = any(finding["severity"] == "error" for finding in result.get("findings", ()))
    return FAILED if has_error or result.get("failure_count") else DONE
