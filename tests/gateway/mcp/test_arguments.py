import pytest

from tests.support.gateway import fail, open_gateway, succeed
from tests.support.origin import article

URL = "http://host.invalid/"


@pytest.fixture(scope="module")
async def client():
    async with open_gateway(REFDESK_PRIVATE_HOSTS="127.0.0.1") as client:
        yield client


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "'query' parameter is required"),
        ({"query": "  "}, "'query' parameter is required"),
        ({"query": 5}, "'query' must be a string"),
        ({"query": "x" * 2001}, "'query' is longer than the limit of 2,000 characters"),
        ({"query": "x", "num_results": 51}, "'num_results' must be between 1 and 50"),
        ({"query": "x", "num_results": 0.9}, "'num_results' must be between 1 and 50"),
        ({"query": "x", "num_results": True}, "'num_results' must be a whole number"),
        ({"query": "x", "num_results": "ten"}, "'num_results' must be a whole number"),
        ({"query": "x", "page": 0}, "'page' must be at least 1"),
        ({"query": "x", "time_range": "hour"}, "'time_range' must be 'day', 'week', 'month' or"),
        ({"query": "x", "language": "english"}, "'language' must be a code such as en"),
        ({"query": "x", "include_domains": ["a b"]}, "'a b' is not a domain"),
    ],
)
async def test_a_bad_search_argument_is_named(client, arguments, message):
    error = await fail(client, "searxng_web_search", **arguments)
    assert error["code"] == "tool_error"
    assert error["message"].startswith(message)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "either 'url' or 'urls' parameter is required"),
        ({"url": " "}, "'url' cannot be empty"),
        ({"url": "ftp://host.invalid"}, "'url' is invalid: scheme must be http or https"),
        ({"url": "http:///path"}, "'url' is invalid: host is required"),
        ({"url": URL + "a\r\nb: c"}, "'url' is invalid: contains a control character"),
        ({"url": URL + "a" * 8000}, "'url' is invalid: longer than the limit of 8,000 characters"),
        ({"url": URL, "urls": [URL]}, "provide either 'url' or 'urls', not both"),
        ({"url": URL, "query": "x" * 2001}, "'query' is longer than the limit of 2,000 characters"),
        ({"url": "", "urls": []}, "'urls' cannot be empty"),
        ({"urls": []}, "'urls' cannot be empty"),
        ({"urls": URL}, "'urls' must be an array"),
        ({"urls": [URL] * 26}, "'urls' cannot contain more than 25 items"),
        ({"urls": [URL, 1]}, "'urls[1]' must be a string"),
        ({"urls": [URL, ""]}, "'urls[1]' is invalid: empty value"),
        ({"url": URL, "timeout_seconds": 121}, "'timeout_seconds' must be between 1 and 120"),
        ({"url": URL, "max_content_chars": -1}, "'max_content_chars' cannot be negative"),
        ({"url": URL, "offset": 1.5}, "'offset' must be a whole number"),
        ({"url": URL, "raw_html": "yes"}, "'raw_html' must be true or false"),
    ],
)
async def test_a_bad_fetch_argument_is_named(client, arguments, message):
    assert await fail(client, "web_fetch", **arguments) == {
        "code": "tool_error",
        "message": message,
    }


@pytest.mark.parametrize("budget", ["200", " 200 ", 200.0, 200.9])
async def test_loosely_typed_arguments_mean_the_same(client, origin, budget):
    url = origin.serve("/", article())
    clean = await succeed(client, "web_fetch", url=url, max_content_chars=200)
    typed = {"url": f" {url.upper()}\n", "render": " Never", "urls": None, "unknown": 1}
    loose = await succeed(client, "web_fetch", max_content_chars=budget, **typed)
    assert loose["text"] == clean["text"]
    assert loose["truncated"]


@pytest.mark.parametrize("empty", ["", " ", [], [""]])
async def test_an_empty_url_or_urls_beside_the_other_is_absent(client, origin, empty):
    url = origin.serve("/", article())
    assert "Gophers" in (await succeed(client, "web_fetch", url=url, urls=empty))["text"]
    assert (await succeed(client, "web_fetch", url=" ", urls=[url]))["success_count"] == 1


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("prompt", "Did you mean 'query'?"),
        ("question", "Did you mean 'query'?"),
        ("max_length", "Did you mean 'max_content_chars'?"),
        ("maxLength", "Did you mean 'max_content_chars'?"),
        ("start_index", "Did you mean 'offset'?"),
        ("sectoin", "Did you mean 'section'?"),
        ("colour", "The arguments are url, urls, query,"),
    ],
)
async def test_an_unknown_argument_is_ignored_with_a_warning(client, origin, name, advice):
    url = origin.serve("/", article())
    for which in ({"url": url}, {"urls": [url]}):
        result = await client.call_tool("web_fetch", {**which, name: 5, "unused": None})
        (warning,) = result.structured_content["warnings"]
        assert warning.startswith(f"The unknown argument '{name}' was ignored. {advice}")
        assert warning in result.content[0].text


async def test_a_failure_names_the_unknown_argument_that_may_have_caused_it(client):
    error = await fail(client, "web_research", question="What is a goroutine?")
    assert error["message"] == (
        "'query' parameter is required. "
        "The unknown argument 'question' was ignored. Did you mean 'query'?"
    )


async def test_an_unknown_tool_is_a_structured_error(client):
    result = await client.call_tool("nope", {})
    assert result.is_error
    assert result.structured_content.keys() == {"success", "tool", "error", "generatedAt"}
    assert result.structured_content["error"]["code"] == "unknown_tool"
    assert "web_fetch" in result.content[0].text
