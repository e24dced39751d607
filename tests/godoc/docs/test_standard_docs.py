import pytest

from refdesk.godoc.packages.false_friends import FALSE_FRIENDS
from tests.godoc.calls import godoc, godoc_error
from tests.support.gateway import open_gateway


async def test_a_symbol_has_its_declaration_date_example_and_link(connect):
    async with connect() as client:
        result = await client.call_tool("godoc", {"package_path": "strings", "symbol_name": "Cut"})
        alias = await client.call_tool("go-doc", {"package_path": "strings.Cut"})
    cut = result.structured_content
    assert cut["signature"] == "func Cut(s, sep string) (before, after string, found bool)"
    assert (cut["package"], cut["added_in"]) == ("strings", "go1.18")
    assert cut["version"].startswith("go1.")
    assert 'show("Gopher", "Go")' in cut["text"]
    assert "https://pkg.go.dev/strings#Cut" in cut["text"]
    assert [item.text for item in result.content] == [cut["text"]] == [alias.content[0].text]


@pytest.mark.parametrize(
    ("package", "symbol", "expected"),
    [
        ("os", "FileInfo.Name", "Name() string"),
        ("bufio", "ReadWriter.ReadString", "from bufio.Reader"),
        ("bufio", "ReadWriter", "func NewReadWriter("),
        ("net/http", "(*Client).Do", "func (c *Client) Do(req *Request)"),
        ("net/http", "Request.Pattern", "Added in go1.23"),
        ("net", "Error.Error", "Error() string"),
        ("syscall", "CreateFile", "Windows only"),
        ("syscall/js", "Value", "js only"),
        ("sync", "WaitGroup.Go", "Added in go1.25"),
        ("testing", "T.Context", "func (*T) Context() context.Context"),
        ("time", "Tuesday", "const Tuesday Weekday = 2"),
        ("builtin", "append", "func append("),
    ],
)
async def test_names_that_go_doc_misses_are_found(package, symbol, expected):
    async with open_gateway() as client:
        assert expected in (await godoc(client, package, symbol))["text"]


async def test_an_interface_with_unexported_methods_is_dated(installed):
    async with open_gateway() as client:
        added_in = (await godoc(client, "testing", "TB")).get("added_in")
    # Without an api folder the dates come from vet's table, which may lack this one.
    assert added_in == "go1.2" or (added_in is None and not (installed.root / "api").is_dir())


async def test_a_deprecation_names_the_replacement_and_marks_the_index():
    async with open_gateway() as client:
        assert "io.ReadAll" in (await godoc(client, "io/ioutil", "ReadAll"))["deprecated"]
        assert (
            "func Title(s string) string // Deprecated" in (await godoc(client, "strings"))["text"]
        )


async def test_names_are_accepted_as_people_type_them():
    spellings = [
        ("http.Client.Do", None),
        ("http.client.do", None),
        ("(*http.Client).Do", None),
        ("net/http.(*Client).Do", None),
        ("net/http.Client", "Do"),
        ("net/http Client.Do", None),
        ("http", "http.Client.Do"),
        (' "Net/HTTP"\r\n', " client.DO() "),
        ("\ufeffnet/http/", "func (c *Client) Do(req *Request)"),
        ("net/http", "(*http.Client).Do"),
        ("https://pkg.go.dev/net/http#Client.Do", None),
        ("pkg.go.dev/net/http@go1.22.0?tab=doc#Client.Do", None),
        ("https://golang.org/pkg/net/http/#Client.Do", None),
    ]
    async with open_gateway() as client:
        for spelling in spellings:
            result = await godoc(client, *spelling)
            assert result.get("signature", "").startswith("func (c *Client) Do("), spelling


async def test_an_ambiguous_name_gets_the_candidates_unless_the_symbol_decides(connect):
    async with connect() as client:
        rand = await godoc_error(client, "rand")
        template = await godoc_error(client, "template", "New")
        decided = await godoc(client, "rand", "IntN")
    assert rand["code"] == "not_found"
    assert rand["details"]["suggestions"] == ["crypto/rand", "math/rand", "math/rand/v2"]
    assert template["details"]["suggestions"] == ["html/template", "text/template"]
    assert "Taking rand to mean math/rand/v2" in decided["text"]


async def test_a_wrong_name_gets_the_real_one_first():
    cases = {
        ("strings", "Contians"): "Contains",
        ("strings", "StartsWith"): "HasPrefix",
        ("strings", "ToUpperCase"): "ToUpper",
        ("io", "ReadFile"): "os.ReadFile",
        ("net/http", "Client.Timout"): "Client.Timeout",
        ("net/http", "Cleint.Do"): "Client.Do",
        ("sync", "Map.Get"): "Map.Load",
        ("net/htpp", None): "net/http",
        ("encoding/http", None): "net/http",
    }
    async with open_gateway() as client:
        for asked, real in cases.items():
            error = await godoc_error(client, *asked)
            assert (error["code"], error["details"]["suggestions"][0]) == ("not_found", real)
            assert real in error["message"]


async def test_every_curated_suggestion_exists_and_its_wrong_name_does_not():
    async with open_gateway() as client:
        for real in {name for names in FALSE_FRIENDS.values() for name in names}:
            assert "signature" in await godoc(client, real)
        for wrong in FALSE_FRIENDS:
            # In lower case, some of them are unexported names.
            package, _, name = wrong.partition(".")
            error = await godoc_error(client, package, name.title())
            assert error["details"]["suggestions"], wrong


async def test_a_long_answer_continues_by_offset(connect):
    async with connect() as client:
        whole = (await godoc(client, "net/http", max_content_chars=0))["text"]
        pieces = [await godoc(client, "net/http", max_content_chars="9000")]
        while offset := pieces[-1].get("next_offset"):
            pieces.append(await godoc(client, "net/http", max_content_chars=9000, offset=offset))
        past = await godoc_error(client, "net/http", offset=len(whole) + 1)
    assert "".join(piece["text"] for piece in pieces) == whole
    assert pieces[0]["truncated"] and pieces[0]["total_chars"] == len(whole)
    assert "- net/http/httptest: Package httptest" in whole
    assert past["code"] == "tool_error"


async def test_query_finds_symbols_by_purpose():
    async with open_gateway() as client:
        everywhere = await godoc(client, "std", query="delete a folder and everything in it")
        in_package = await godoc(client, "strings", query="starts with")
        in_type = await godoc(client, "time", "Time", query="add months")
        nothing = await godoc(client, "strings", query="zzyzx")
    assert "- os.RemoveAll:" in everywhere["text"]
    assert "- strings.HasPrefix:" in in_package["text"] and "bytes." not in in_package["text"]
    assert "- time.Time.AddDate:" in in_type["text"] and "- time.Date:" not in in_type["text"]
    assert "Nothing matches" in nothing["text"]


async def test_since_lists_what_came_after_a_go_version(installed):
    async with open_gateway() as client:
        sync = (await godoc(client, "sync", since="1.23"))["text"]
        everything = (await godoc(client, "std", since="Go1.23.4", max_content_chars=0))["text"]
        error = await godoc_error(client, "std", since="yesterday")
    assert "WaitGroup.Go" in sync and "Map.Clear" not in sync
    assert "## weak" in everything
    # A toolchain that came as a module has no api folder.
    dated = (installed.root / "api").is_dir()
    assert ("- GOROOT (go1.24): " if dated else "deprecations cannot be dated") in everything
    assert error["code"] == "tool_error"


async def test_the_prompt_teaches_the_loop():
    async with open_gateway() as client:
        prompts = (await client.list_prompts()).prompts
        for prompt, tool in zip(prompts, ("godoc", "pydoc"), strict=True):
            (message,) = (await client.get_prompt(prompt.name, {"task": "a cache"})).messages
            assert all(word in message.content.text for word in (tool, "code_review", "a cache"))


async def test_a_member_from_another_package_names_that_packages_types():
    async with open_gateway() as client:
        foreign = await godoc(client, "text/template", "Template.Root")
    assert foreign["signature"] == "Root *parse.ListNode"
