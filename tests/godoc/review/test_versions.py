"""What a review says about the versions of modules. These are shaped like pgx, jwt and uuid."""

import pytest

from tests.godoc.calls import found, lines, review, warnings
from tests.support.gateway import open_gateway

_POOL = """\
package dbpool

import "context"

type Config struct{{}}

type Pool struct{{}}

// {0} creates a new Pool. config must have been created by ParseConfig.
func {0}(ctx context.Context, config *Config) (*Pool, error) {{ return nil, nil }}
"""
_DB = """\
package db

import "errors"

// ErrNoRows occurs when rows are expected but none are returned.
var ErrNoRows = errors.New("no rows")

var ErrTxClosed = errors.New("closed")

type Claims interface{}

type RegisteredClaims struct{}
"""
_OLD_CLAIMS = "\n// Deprecated: Use RegisteredClaims instead.\ntype StandardClaims struct{}\n"
REQUIRES = """\
module example.com/app

go 1.24

require (
	example.com/db/v5 v5.0.0
	example.com/ids v1.3.0
	example.com/Kiosk v1.0.0
)
"""


@pytest.fixture(scope="module", autouse=True)
def _modules(proxy):
    old = {"db.go": _DB + _OLD_CLAIMS, "dbpool/pool.go": _POOL.format("ConnectConfig")}
    proxy.publish("example.com/db/v4", "v4.1.0", old)
    new = {"db.go": _DB, "dbpool/pool.go": _POOL.format("NewWithConfig")}
    proxy.publish("example.com/db/v5", "v5.0.0", new)
    for minor in range(3, 7):
        text = "package ids\n\nfunc New() {}\n" + "func NewV7() {}\n" * (minor >= 5)
        proxy.publish("example.com/ids", f"v1.{minor}.0", {"ids.go": text})


def _using(path, use):
    return f'package p\n\nimport "example.com/{path}"\n\nvar _ {use}\n'


@pytest.mark.parametrize(
    ("path", "use", "advice"),
    [
        ("db/v5/dbpool", "= dbpool.ConnectConfig", ("removed in v5", "since, NewWithConfig")),
        ("db/v5", "db.StandardClaims", ("removed in v5", "Use RegisteredClaims")),
        ("ids", "= ids.NewV7", ("added in v1.5.0", "go get example.com/ids@v1.5.0")),
        ("db/v5", "= db.ErrNotFound", ("Did you mean ErrNoRows",)),
        ("db/v5/pool", "pool.Pool", ("example.com/db/v5/dbpool",)),
    ],
)
async def test_a_missing_name_comes_with_its_history(path, use, advice):
    async with open_gateway() as client:
        (error,) = found(await review(client, _using(path, use), go_mod=REQUIRES), severity="error")
    assert all(part in error["suggestion"] for part in advice), error


async def test_a_replacement_is_followed_or_else_unverified():
    code, replace = _using("ids", "= ids.NewV7"), f"{REQUIRES}replace example.com/ids => "
    async with open_gateway() as client:
        followed = await review(client, code, go_mod=replace + "example.com/ids v1.6.0\n")
        unfollowed = await review(client, code, go_mod=replace + "../ids\n")
    assert followed["findings"] == [] and "vet" not in warnings(followed)
    assert lines(unfollowed) == lines(unfollowed, principle="Unverified import") == [3]


async def test_a_module_that_is_not_required_or_is_deprecated_is_a_warning():
    code = 'package p\n\nimport (\n\t_ "example.com/Kiosk"\n\t_ "example.com/base"\n)\n'
    async with open_gateway() as client:
        deprecated, unrequired = (await review(client, code, go_mod=REQUIRES))["findings"]
    assert deprecated["severity"] == unrequired["severity"] == "warning"
    assert "Use example.com/shop" in deprecated["suggestion"]
    assert "go get example.com/base" in unrequired["suggestion"]
