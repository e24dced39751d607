"""Code for a Go that may be newer than the installed one. These hold whichever that is."""

from tests.godoc.calls import found, godoc, godoc_error, lines, review
from tests.support.gateway import open_gateway

GO_1_27 = """\
package p

import "strings"

type Box[T any] struct{ Value T }

func (b Box[T]) Map[U any](f func(T) U) Box[U] { return Box[U]{f(b.Value)} }

func Folder(b Box[string]) Box[string] {
	return b.Map(func(path string) string {
		folder, _, _ := strings.CutLast(path, "/")
		return folder
	})
}
"""


async def test_go_1_27_code_has_no_error(installed):
    async with open_gateway() as client:
        result = await review(client, GO_1_27, go_version="1.27")
        too_new = await review(client, GO_1_27, go_version="1.26")
    assert found(result, severity="error") == []
    assert (result["findings"] == []) == (installed.minor >= 27)
    assert 7 in lines(too_new, severity="error")


async def test_a_generic_method_is_documented(installed):
    async with open_gateway() as client:
        if installed.minor >= 27:
            method = await godoc(client, "math/rand/v2", "Rand.N")
            assert method["signature"].startswith("func (r *Rand) N[Int ")
            assert method["added_in"] == "go1.27"
        else:
            assert (await godoc_error(client, "math/rand/v2", "Rand.N"))["code"] == "not_found"
