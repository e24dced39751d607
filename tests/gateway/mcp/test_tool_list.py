"""What every agent's client must be able to load, and pays for in every conversation."""

import json

import pytest

from tests.support.gateway import open_gateway


@pytest.fixture(scope="module")
async def tools():
    async with open_gateway() as client:
        return (await client.list_tools()).tools


async def test_six_read_only_tools_are_listed(tools):
    names = {"searxng_web_search", "web_fetch", "web_research", "godoc", "pydoc", "code_review"}
    assert {tool.name for tool in tools} == names
    assert all(tool.annotations.read_only_hint and tool.output_schema for tool in tools)


@pytest.mark.parametrize("keyword", ["$ref", "anyOf", "oneOf", "exclusiveMinimum", "format"])
async def test_schemas_are_flat(tools, keyword):
    schemas = json.dumps([[tool.input_schema, tool.output_schema] for tool in tools])
    assert f'"{keyword}"' not in schemas


async def test_an_optional_number_keeps_its_bounds(tools):
    (fetch,) = [tool for tool in tools if tool.name == "web_fetch"]
    timeout = fetch.input_schema["properties"]["timeout_seconds"]
    assert (timeout["type"], timeout["minimum"], timeout["maximum"]) == ("integer", 1, 120)


async def test_the_list_stays_small(tools):
    shown = [tool.name + tool.description + json.dumps(tool.input_schema) for tool in tools]
    assert len("".join(shown)) < 7500
