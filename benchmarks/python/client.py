"""Lookups and reviews that wait for their downloads."""

from benchmarks.client import call_until_ready

# Nothing waits for the search of other releases, which only dates a name that is missing.
_NOT_READY = "still being downloaded"


async def review(client, arguments):
    return await call_until_ready(client, "code_review", arguments, _NOT_READY)


async def look_up(client, package_path, symbol_name=""):
    """Empty if the lookup fails, or answers about another name."""
    arguments = {"package_path": package_path, "symbol_name": symbol_name, "max_content_chars": 0}
    result = await call_until_ready(client, "pydoc", arguments, _NOT_READY)
    if not result["success"]:
        if result["error"]["code"] != "not_found" or not symbol_name:
            print(f"  Failed: {package_path} {symbol_name}: {result['error']}")
        return ""
    assert not result.get("truncated"), arguments
    title = result["text"].partition("\n")[0]
    return result["text"] if not symbol_name or title.endswith(f".{symbol_name}") else ""
