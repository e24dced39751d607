"""20,000 mixed calls, 64 at a time: every one is answered, and memory stays flat."""

import asyncio
import random

from tests.stack.compose import SITE, connect, docker
from tests.support.tour import INVENTED_API

CALLS = 20_000
CALLERS = 64
BAD_CALLS = [
    ("web_fetch", {"url": "nonsense"}, "tool_error"),
    ("web_fetch", {"url": f"{SITE}/missing"}, "not_found"),
    ("web_fetch", {"url": "http://forbidden:8000/secret"}, "address_refused"),
    ("searxng_web_search", {"query": "x" * 3000}, "tool_error"),
    ("godoc", {"package_path": "../x"}, "tool_error"),
    ("godoc", {"package_path": "strings", "symbol_name": "Contians"}, "not_found"),
    ("pydoc", {"package_path": "json", "symbol_name": "load_s"}, "not_found"),
    ("no_such_tool", {}, "unknown_tool"),
]
# Memory that processes have asked for, without the files that the kernel caches for them.
ANONYMOUS_KB = "cat /proc/[0-9]*/status | awk '/^RssAnon/ { kb += $2 } END { print kb }'"


def plan():
    """Each call as (tool, arguments, words that its answer must have)."""
    draw = random.Random(1)
    for number in range(CALLS):
        new, known, topic = f"New{number}", f"Known{draw.randrange(200)}", draw.randrange(50)
        known_url = f"{SITE}/page/{known}"
        percent_and_call = [
            (5, draw.choice(BAD_CALLS)),
            (30, ("web_fetch", {"url": f"{SITE}/page/{new}"}, f"{new} dig")),
            (33, ("web_fetch", {"url": known_url, "max_content_chars": 500}, f"{known} dig")),
            (8, ("web_fetch", {"url": known_url, "query": "tunnel 7"}, f"{known} dig")),
            (10, ("searxng_web_search", {"query": f"topic{topic}"}, f"About topic{topic}")),
            (8, ("godoc", {"package_path": "strings", "symbol_name": "Cut"}, "func Cut")),
            (4, ("pydoc", {"package_path": "json", "symbol_name": "loads"}, "object_hook")),
            (1.8, ("web_research", {"query": f"dry tunnel {topic}"}, "keep it dry")),
            (0.2, ("code_review", {"file_content": f"{INVENTED_API}// {number}\n"}, "HasPrefix")),
        ]
        percents, calls = zip(*percent_and_call, strict=True)
        yield draw.choices(calls, percents)[0]


def memory_mb(stack, service):
    containers = stack.containers(service)
    return sum(int(docker("exec", one, "sh", "-c", ANONYMOUS_KB)) for one in containers) / 1024


async def test_soak(stack, capsys):
    calls = list(plan())
    services = ["gateway", "extractor", "godoc", "pydoc"]

    async def keep_calling(client, pending):
        for tool, arguments, words in pending:
            async with asyncio.timeout(60):
                result = await client.call_tool(tool, arguments)
            assert words in str(result.structured_content), (tool, arguments)

    async def run(part):
        pending = iter(part)
        async with (
            connect(stack.url, validate_tool_results=False) as client,
            asyncio.TaskGroup() as callers,
        ):
            for _ in range(CALLERS):
                callers.create_task(keep_calling(client, pending))
        return {service: round(memory_mb(stack, service)) for service in services}

    warm = await run(calls[: CALLS // 4])
    final = await run(calls[CALLS // 4 :])
    with capsys.disabled():
        print(f"\nMB after {CALLS // 4:,} calls: {warm}; after {CALLS:,}: {final}")
    for service in services:
        assert final[service] <= warm[service] * 1.1 + 10
