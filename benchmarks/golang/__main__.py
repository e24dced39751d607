"""Measures the Go tools through MCP over stdio. It needs Go and a module proxy."""

import argparse
import asyncio

from benchmarks.client import open_refdesk
from benchmarks.golang import everyday, lints, mistakes, names, purpose, reviews, speed, whole

PARTS = {
    part.__name__.rpartition(".")[2]: part
    for part in (names, purpose, reviews, whole, mistakes, everyday, lints, speed)
}


async def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.golang", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; default: all")
    parser.add_argument(
        "--tuning",
        action="store_true",
        help="use the questions and modules that are meant for tuning, and list each miss",
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    async with open_refdesk() as client:
        for name in arguments.parts or PARTS:
            await PARTS[name].measure(client, arguments.tuning)


asyncio.run(main())
