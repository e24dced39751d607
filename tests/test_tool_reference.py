from scripts import tool_reference


async def test_the_tool_reference_is_up_to_date():
    written = tool_reference.PAGE.read_text(encoding="utf-8")
    assert written == await tool_reference.generate(), "docs/tools.md is stale: run make docs"
