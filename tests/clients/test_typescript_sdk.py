"""The TypeScript SDK, which most agents are built on, calls every tool and sees it fail."""

import json

import pytest

from tests.support.processes import REFDESK
from tests.support.tour import INVENTED_API


@pytest.mark.parametrize("transport", ["http", "stdio"])
@pytest.mark.parametrize("sdk", ["1.x", "current"])
def test_every_tool_succeeds_and_fails(node, web, gateway, sdk, transport):
    page, missing = f"{web.site.url}/page/0", f"{web.site.url}/missing"
    successes = [
        ("web_fetch", {"urls": [page, missing]}, '"failure_count":1'),
        ("web_fetch", {"url": page, "max_content_chars": 200}, "next_offset"),
        ("web_fetch", {"url": page, "query": "tunnel"}, "passages"),
        ("searxng_web_search", {"query": "tunnels"}, "Page 9"),
        ("web_research", {"query": "how are tunnels kept dry"}, "keep it dry"),
        ("godoc", {"package_path": "strings", "symbol_name": "Cut"}, "func Cut(s, sep string)"),
        ("pydoc", {"package_path": "json", "symbol_name": "loads"}, "object_hook"),
        ("code_review", {"file_content": INVENTED_API}, "HasPrefix"),
    ]
    failures = [
        ("web_fetch", {"url": missing}, "not_found"),
        ("searxng_web_search", {"query": "tunnels", "num_results": 0}, "tool_error"),
        ("web_research", {}, "tool_error"),
        ("godoc", {"package_path": "strings", "symbol_name": "Contians"}, "not_found"),
        ("pydoc", {"package_path": "json", "symbol_name": "load_s"}, "not_found"),
        ("code_review", {"file_content": "x" * 600_000}, "too_large"),
        ("no_such_tool", {}, "unknown_tool"),
    ]
    calls = [{"name": name, "arguments": arguments} for name, arguments, _ in successes + failures]
    server = {"url": f"{gateway.url}/mcp"} if transport == "http" else {"command": REFDESK[0]}
    done = node("call.js", stdin=json.dumps({"sdk": sdk, "calls": calls, **server}), **web.settings)
    seen = json.loads(done.stdout)

    assert set(seen["tools"]) == {name for name, _, _ in successes}
    assert seen["outcomes"][0]["progress"][0]["total"] == 2
    outcomes = iter(seen["outcomes"])
    for (_, _, words), outcome in zip(successes, outcomes, strict=False):
        assert outcome["structuredContent"]["success"], outcome
        assert words in outcome["content"][0]["text"]
    for (_, _, code), outcome in zip(failures, outcomes, strict=True):
        error = outcome["structuredContent"]["error"]
        assert (outcome["isError"], error["code"]) == (True, code)
        assert outcome["content"][0]["text"] == error["message"]
