"""Pointers and paths in JSON and YAML, and operations in OpenAPI."""

import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from refdesk.common.data.tree import pointer_to
from refdesk.common.document import MOST_HEADINGS
from refdesk.common.errors import RefdeskError
from refdesk.gateway.reading.forms import find_section
from refdesk.gateway.reading.forms.paths import outline_headings
from tests.gateway.reading.test_source import read, selected
from tests.support.gateway import fail, succeed
from tests.support.origin import Reply


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


SPECIFICATION = {
    "openapi": "3.1.0",
    "components": {
        "parameters": {"Id": {"name": "id", "in": "path"}},
        "schemas": {
            "Pet": {"description": "é😀 " * 100, "properties": {"owner": ref("Owner")}},
            "Owner": {"properties": {"pets": {"items": ref("Pet")}, "a": {"$ref": "a.json#/A"}}},
            "Unused": {"type": "string"},
        },
    },
    "paths": {
        "/pets/{id}": {
            "parameters": [{"$ref": "#/components/parameters/Id"}],
            "get": {"operationId": "getPet"},
            "post": {"operationId": "updatePet", "requestBody": ref("Pet")},
        }
    },
}
KEYS = st.text('ab./~é😀"\\ {[#-', min_size=1, max_size=4).filter(lambda key: key == key.strip())
VALUES = st.recursive(
    st.none() | st.integers() | st.text('a\n"}]😀 #-', max_size=300),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=12,
)


def nodes(value, keys=()):
    items = value.items() if isinstance(value, dict) else ()
    for key, inner in enumerate(value) if isinstance(value, list) else items:
        yield (*keys, key), inner
        yield from nodes(inner, (*keys, key))


@settings(max_examples=40)
@given(st.dictionaries(KEYS, VALUES, min_size=1, max_size=3))
def test_the_section_at_any_pointer_loads_as_that_value(value):
    as_json = read(json.dumps(value, separators=(",", ":"), ensure_ascii=False), "a.json")
    as_yaml = read(yaml.safe_dump(value, allow_unicode=True), "a.yaml")
    for keys, inner in nodes(value):
        pointer, is_item = pointer_to(map(str, keys)), isinstance(keys[-1], int)
        expected = [inner] if is_item else {keys[-1]: inner}
        assert json.loads(("[%s]" if is_item else "{%s}") % selected(as_json, pointer)) == expected
        start = find_section(as_yaml, pointer).start
        indent = " " * (start - as_yaml.text.rfind("\n", 0, start) - 1)
        assert yaml.safe_load(indent + selected(as_yaml, pointer)) == expected


def test_a_path_may_be_spelled_in_many_ways():
    document = read('{"a.b":{"List":[0,{"c/d":7}]},"a":{"b":{}}}', "data")
    for name in (
        "a.b.List.1.c/d",
        "a.b.list[1].c/d",
        '$["a.b"].List[1]["c/d"]',
        "#/a.b/List/1/c~1d",
        "/a.b/List/1/c%2Fd",
        "a.b > List > 1 > c/d",
    ):
        assert selected(document, name) == '"c/d":7', name
    with pytest.raises(RefdeskError) as miss:
        find_section(document, "/a.b/Lst/1")
    assert miss.value.details["suggestions"] == ["/a.b/List"]


def test_yaml_has_comments_merges_and_several_documents():
    text = "base: &b\n  # Why.\n  port: 1 # one\n  host: a\nlive:\n  <<: *b\n  host: b\n---\nx: 1\n"
    document = read(text, "a.yml")
    assert selected(document, "live.port") == "  # Why.\n  port: 1 # one\n"
    assert selected(document, "/0/live/host") == "  host: b\n"
    assert selected(document, "x") == selected(document, "/1/x") == "x: 1\n"


def test_aliases_are_followed_and_never_expanded():
    text = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(90))
    assert selected(read(text, "a.yaml"), "/a90" + "/1" * 90 + "/0") == "x"


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.json", '{"a": [1'), ("a.json", "[" * 99_999), ("a.yml", "a: *b"), ("a.yml", "[" * 999)],
    ids=["cut", "deep", "lost alias", "deep yaml"],
)
def test_malformed_data_is_text(name, text):
    document = read(text, name)
    assert (document.text, document.headings) == (text, ())
    assert selected(document, "L1") == text


def test_many_small_records_share_headings_that_end_where_records_do():
    records = [{"id": number} for number in range(MOST_HEADINGS + 1)]
    document = read(json.dumps({"rows": records}), "a.json")
    runs = outline_headings(document, 0, len(document.text))[1:]
    assert not document.warnings
    assert [
        x for run in runs for x in json.loads(f"[{document.text[run.offset : run.end]}]")
    ] == records
    assert find_section(document, runs[3].text).start == runs[3].offset
    assert selected(document, "rows.20000.id") == '"id": 20000'


@pytest.mark.parametrize("dump", [json.dumps, yaml.safe_dump])
async def test_an_operation_comes_with_all_that_it_refers_to(client, origin, dump):
    text = dump(SPECIFICATION)
    kind = "application/json" if dump is json.dumps else "application/yaml"
    url = origin.serve("/api-docs", Reply(text, content_type=kind))

    async def fetch(fragment="", **arguments):
        return await succeed(client, "web_fetch", url=url + fragment, **arguments)

    whole = await fetch(section="POST /pets/{id}")
    assert [line for line in whole["text"].splitlines() if line.startswith("# ")] == [
        "# #/paths/~1pets~1{id}/parameters",
        "# #/components/schemas/Pet",
        "# #/components/parameters/Id",
        "# #/components/schemas/Owner",
    ]
    assert "getPet" not in whole["text"]
    assert "a.json#/A" in whole["warnings"][0]
    for name in ("updatePet", "post  /pets/:petId", "paths > POST /pets/{id}"):
        assert (await fetch(section=name))["text"] == whole["text"]

    pieces = [await fetch("#updatePet", max_content_chars=250)]
    assert "#/components/schemas/Owner" in pieces[0]["warnings"][1]
    while offset := pieces[-1].get("next_offset"):
        pieces.append(await fetch("#updatePet", max_content_chars=250, offset=offset))
        assert text[offset : offset + 9] in pieces[-1]["text"]
    assert all(len(piece["text"]) <= 250 for piece in pieces)
    assert "".join("".join(x["text"] for x in pieces).split()) == "".join(whole["text"].split())

    assert (await fetch("#/components/schemas/Unused"))["text"] in text
    outline = [entry["heading"] for entry in (await fetch(max_content_chars=50))["outline"]]
    assert {"GET /pets/{id}", "components > schemas > Pet"} <= set(outline)
    error = await fail(client, "web_fetch", url=url, section="PUT /pets/{id}")
    assert "POST /pets/{id}" in error["details"]["suggestions"]
