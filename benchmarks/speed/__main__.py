"""Measures refdesk beside its peers, through MCP, on real pages from a loopback site."""

import argparse
import functools
from pathlib import Path

import uvloop

from benchmarks.speed import cost, latency
from benchmarks.speed.first_calls import first_calls
from benchmarks.speed.readers import run_site

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("wcxb", type=Path, help="the folder of WCXB's development pages")
parser.add_argument("peers", type=Path, help="the folder that install-peers.sh filled")
parser.add_argument("--chart", type=Path, help="where to write the chart")
parser.add_argument("--only", nargs="+", metavar="MEASURE")
arguments = parser.parse_args()

measures = {
    "peers": functools.partial(latency.beside_peers, chart=arguments.chart),
    "launch": latency.launch,
    "first-calls": first_calls,
    "browser": latency.browser,
    "ping": latency.ping,
    "cpu": cost.cpu,
    "throughput": cost.throughput,
    "memory": cost.memory,
    "growth": cost.growth,
    "context": cost.context,
}
with run_site(arguments.wcxb) as site:
    for name in arguments.only or measures:
        uvloop.run(measures[name](site, arguments.peers.resolve()))
