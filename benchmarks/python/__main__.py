"""Measures the Python tools through MCP over stdio. It needs a package index.

It installs and runs the measured packages in a scratch environment in the user's cache folder.
"""

import argparse
import asyncio
import time

from benchmarks.client import open_refdesk
from benchmarks.python import docstrings, files, inventions, names, speed
from benchmarks.python.material import Material

PARTS = {
    part.__name__.rpartition(".")[2]: part for part in (names, docstrings, inventions, files, speed)
}


async def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.python", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; default: all")
    parser.add_argument("--tuning", action="store_true", help="use the set meant for tuning")
    parser.add_argument("--details", action="store_true", help="list each miss")
    parser.add_argument(
        "--prepare", action="store_true", help="only fill the cache, without starting refdesk"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    material = Material("tuning" if arguments.tuning else "held_out")
    print(f"Python {material.python_version}, with the scratch environment in {material.cache}")
    for name in arguments.parts or PARTS:
        started = time.perf_counter()
        if arguments.prepare:
            PARTS[name].prepare(material)
        else:
            async with open_refdesk() as client:
                await PARTS[name].measure(client, material, arguments.details)
        print(f"({name} took {time.perf_counter() - started:.0f} s)", flush=True)


asyncio.run(main())
