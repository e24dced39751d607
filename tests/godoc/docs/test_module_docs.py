import pytest

from tests.godoc.calls import found, godoc, godoc_error, lines, review
from tests.support.gateway import open_gateway


async def test_a_package_at_its_latest_version(connect):
    async with connect() as client:
        shop = await godoc(client, "example.com/shop")
    assert shop["version"] == "v1.1.0"
    for expected in (
        "Package shop sells things.",
        "func Open(name string) *Cart // Deprecated",
        "func OpenTill() // windows only",
        "func Native() C.int",
        "func Options() struct{Brace string}",
        "func Last()",
        "- example.com/shop/tax: Package tax adds tax.",
        "A newer major version exists: example.com/shop/v2 v2.0.0",
    ):
        assert expected in shop["text"]
    assert "internal/db" not in shop["text"]


async def test_a_type_has_the_members_that_another_module_lends_it():
    async with open_gateway() as client:
        cart = (await godoc(client, "example.com/shop", "Cart"))["text"]
        add = (await godoc(client, "example.com/shop", "cart.add"))["text"]
    assert "`func (c *Conn) Ping() error` Ping checks the connection. (from base.Conn)" in cart
    assert "`Address string`" in cart and "// Items are product names." in cart
    assert "secret" not in cart and "Reset" not in cart
    assert '// Fill it.\nnew(Cart).Add("tea")' in add


@pytest.mark.parametrize(
    ("asked", "package", "version", "note"),
    [
        ("example.com/shop@1.0.0", "example.com/shop", "v1.0.0", "latest version is v1.1.0"),
        ("example.com/shop@v1.0.1", "example.com/shop", "v1.0.1", "retracted: Loses orders."),
        ("example.com/shop@v2.0.0", "example.com/shop/v2", "v2.0.0", "func Buy()"),
        ("example.com/shop/plugin", "example.com/shop/plugin", "v0.1.0", "func Load()"),
        ("Example.com/Shop/Tax", "example.com/shop/tax", "v1.1.0", "func Rate()"),
        ("example.com/Kiosk", "example.com/Kiosk", "v1.0.0", "deprecated: Use example.com/shop"),
        ("example.com/future", "example.com/future", "v1.0.0", "func Soon()"),
        ("example.com/go-odd.v3.Do", "example.com/go-odd.v3", "v1.0.0", "peculiar.Do"),
        (
            "https://pkg.go.dev/example.com/shop@v1.1.0/tax#Rate",
            "example.com/shop/tax",
            "v1.1.0",
            "# tax.Rate",
        ),
    ],
)
async def test_versions_and_their_notes(asked, package, version, note):
    async with open_gateway() as client:
        result = await godoc(client, asked)
    assert (result["package"], result["version"]) == (package, version)
    assert note in result["text"]


async def test_what_is_not_there_is_not_found():
    async with open_gateway() as client:
        package = await godoc_error(client, "example.com/shop/taxx")
        symbol = await godoc_error(client, "example.com/shop", "Rate")
        version = await godoc_error(client, "example.com/shop@v1.9.0")
        module = await godoc_error(client, "example.com/nothing")
    assert package["details"]["suggestions"] == ["example.com/shop/tax"]
    assert symbol["details"]["suggestions"][0] == "example.com/shop/tax.Rate"
    assert version["code"] == module["code"] == "not_found"


async def test_members_from_a_lost_dependency_are_unknown_and_not_denied():
    code = 'import "example.com/orphan"\nnew(orphan.T).Inherited()\n'
    async with open_gateway() as client:
        assert "may be missing" in (await godoc(client, "example.com/orphan", "T"))["text"]
        assert found(await review(client, code), severity="error") == []


async def test_since_compares_two_versions():
    async with open_gateway() as client:
        text = (await godoc(client, "example.com/shop", since="v1.0.0"))["text"]
        major = (await godoc(client, "example.com/shop/v2", since="v1.1.0"))["text"]
        backwards = await godoc_error(client, "example.com/shop@v1.0.0", since="v1.1.0")
    assert "is later than" in backwards["message"]
    assert "### Removed\n\n- Legacy:" in text
    assert "- Cart.Total: `func (c *Cart) Total(currency string) int` is now" in text
    assert "### Deprecated\n\n- Open: Use NewCart." in text
    assert "- Cart.Refund:" in text
    assert "Cart.Add:" not in text, "a renamed parameter is no change"
    assert "shop/old\n\nThis package was removed" in text
    assert "shop/tax\n\nThis package is new" in text
    assert "- Buy:" in major and "- NewCart:" in major


async def test_query_covers_a_whole_module():
    async with open_gateway() as client:
        money = await godoc(client, "example.com/shop", query="give money back")
        tax = await godoc(client, "example.com/shop", query="tax rate")
    assert "\n\n- example.com/shop.Cart.Refund:" in money["text"]
    assert "\n\n- example.com/shop/tax.Rate:" in tax["text"]


@pytest.fixture
def project(tmp_path):
    files = {
        "app/go.mod": "module myapp\r\ngo 1.99\r\nrequire (\r\n\texample.com/shop v1.0.0 // pinned"
        "\r\n\texample.com/fork v1.0.0\r\n)\r\nreplace example.com/fork => ../fork\r\n",
        "app/internal/store/store.go": "package store\n\nfunc Save() {}\n",
        "fork/go.mod": "module example.com/fork\n",
        "fork/fork.go": "package fork\n\nfunc Patched() {}\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
    return tmp_path / "app"


async def test_inside_a_project_its_versions_and_packages_answer(project):
    async with open_gateway(project_dir=project / "internal") as client:
        assert (await godoc(client, "example.com/shop"))["version"] == "v1.0.0"
        assert (await godoc(client, "shop", "Legacy"))["version"] == "v1.0.0"
        assert (await godoc(client, "example.com/shop@latest"))["version"] == "v1.1.0"
        assert (await godoc(client, "example.com/shop/v2"))["version"] == "v2.0.0"
        assert "func Patched()" in (await godoc(client, "example.com/fork"))["text"]
        assert "func Save()" in (await godoc(client, "myapp/internal/store"))["text"]

        (project / "internal/store/more.go").write_text("package store\n\nfunc Load() {}\n")
        (project / "go.mod").write_text("module myapp\nrequire example.com/shop v1.1.0\n")
        assert "func Load()" in (await godoc(client, "store"))["text"]
        assert (await godoc(client, "example.com/shop"))["version"] == "v1.1.0"


async def test_a_workspace_and_a_vendor_folder_count(project):
    (project.parent / "go.work").write_text("go 1.22\nuse (\n./app\n./tool\n)\n")
    for folder, name in (
        (project.parent / "tool", "tool"),
        (project / "vendor/example.com/shop", "shop"),
    ):
        folder.mkdir(parents=True)
        (folder / "go.mod").write_text(f"module example.com/{name}\n")
        (folder / "a.go").write_text(f"package {name}\n\nfunc Here() {{}}\n")
    async with open_gateway(project_dir=project) as client:
        for path in ("example.com/tool", "example.com/shop"):
            assert (await godoc(client, path, "Here"))["signature"] == "func Here()"


async def test_a_vendored_copy_stands_in_for_a_replacement_that_is_absent(project):
    go_mod = "module myapp\nrequire example.com/lib v1.0.0\nreplace example.com/lib => ../gone\n"
    (project / "go.mod").write_text(go_mod)
    (project / "vendor/example.com/lib").mkdir(parents=True)
    (project / "vendor/example.com/lib/a.go").write_text("package lib\n\nfunc Here() {}\n")
    code = 'package p\n\nimport "example.com/lib"\n\nvar _ = lib.Here\nvar _ = lib.Nope\n'
    async with open_gateway(project_dir=project) as client:
        assert (await godoc(client, "example.com/lib", "Here"))["signature"] == "func Here()"
        assert lines(await review(client, code), severity="error") == [6]


async def test_a_review_inside_a_project_checks_its_own_packages(project):
    code = 'package p\n\nimport "myapp/internal/store"\n\nvar _, _ = store.Save, store.Svae\n'
    async with open_gateway(project_dir=project) as client:
        result = await review(client, code)
    assert lines(result, severity="error") == [5]
    assert "Save" in found(result, severity="error")[0]["suggestion"]


async def test_without_a_project_the_hosts_files_stay_unread(connect, project, monkeypatch):
    monkeypatch.chdir(project)
    async with connect() as client:
        assert (await godoc_error(client, "myapp/internal/store"))["code"] == "not_found"
        assert (await godoc(client, "example.com/shop"))["version"] == "v1.1.0"
