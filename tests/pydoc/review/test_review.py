"""Reviews of code that is sent as text. A `#:` comment gives the finding that its line must get."""

import json

import pytest

from refdesk.pydoc.review.ty_server import TyServer
from tests.pydoc.review.teapots import about, expected, found, review, warnings
from tests.support.gateway import fail, open_gateway, succeed
from tests.support.gemini import KEY, Gemini, findings_reply

WRONG = """\
import teapot
import teapot.spout  #: error import-not-found
from teapot import Pott as P  #: error missing-module-member
from teapot.lazy import never  #: warning missing-module-member
teapot.simmer()  #: error missing-attribute
pot = teapot.Pot(sise=2)  #: error unknown-argument
"é😀"; pot.brew(1, strenght=2)  #: error unknown-argument
pot.brew()  #: error missing-argument
pot.drain()  #: error missing-attribute
table = teapot.read("a", seperator=";")  #: error unknown-argument
teapot.read("a").head().append(1)  #: error missing-attribute
teapot.read("a").explode()  #: warning missing-attribute
teapot.mix(1, axes=1)  #: error unknown-argument
teapot.mix(1, 0)  #: error too-many-positional-arguments
teapot.kettle()  #: warning deprecated
teapot.strain()  #: warning deprecated
def serve(given: teapot.Pot, cups=[]):  #: warning B006
    given.empty()  #: warning missing-attribute
    return cupz  #: warning unresolved-reference
"""

RIGHT = """\
import sys, pytest, utils, nowhere
import teapot, teapot.fast, teapot.stubbed, loose.built
from teapot.lazy import late
from . import sibling
try:
    from teapot import Urn
except ImportError:
    Urn = None
if hasattr(teapot, "whistle"):
    teapot.whistle()
with pytest.raises(TypeError):
    teapot.Pot(colour=1)
teapot.lid  # type: ignore[attr-defined]
teapot._inner, teapot.stubbed.undeclared(), utils.anything(), nowhere.anything()
teapot.patched = 1
teapot.patched
table = teapot.read("a", separator=";")
table["price"], table.price, table.weight
teapot.Proxy().anything(), teapot.forward(anything=1), teapot.mix([])
number: int = "not this review's business"
def shared(cups=[]): ...  # noqa: B006
class Mixin:
    def run(self):
        return self.provided_by_a_subclass()
if sys.version_info >= (3, 8):
    teapot.newer()  #: warning missing-attribute
try:
    teapot.hidden_by_a_broad_except()  #: warning missing-attribute
except Exception:
    pass
"""


async def test_what_does_not_exist_is_found_with_real_names_and_its_history(client):
    result = await review(client, WRONG)
    assert found(result) == expected(WRONG)
    assert {each["source"] for each in result["findings"]} == {"ty", "ruff"}
    assert "teapot.Pot" in about(result, "Pott")
    assert "Did you mean strength" in about(result, "strenght")
    assert "removed in teapot 2.0" in about(result, "simmer")
    assert "removed in teapot 2.0" in about(result, "append")
    assert "Checked against Python 3.15, teapot 2.0" in warnings(result)

    saved = "\ufeff" + WRONG.replace("\n", "\r\n")
    assert await review(client, saved, " main.PY ") == result
    older = await review(client, WRONG, requirements="Teapot==1.0", python_version="3.12")
    assert found(older) == [each for each in expected(WRONG) if each[0] not in (5, 11)]
    assert "Checked against" not in warnings(older)


async def test_what_may_be_right_is_no_error_and_is_named_if_unverified(client, index):
    result = await review(client, RIGHT)
    assert found(result) == expected(RIGHT)
    for unverified in ("nowhere", "utils", "teapot.fast (compiled", "loose.built", "Table.weight"):
        assert unverified in warnings(result)
    assert "Proxy.anything" in warnings(result) and "Table.price" not in warnings(result)
    inside = await review(client, "from pantry import jars\n", "src/pantry/shelf.py")
    assert "pantry (taken for your own" in warnings(inside)
    assert not {"utils", "sibling", "sys", "pantry"} & set(index.names_asked)


async def test_what_a_library_without_annotations_hides_from_ty_is_followed(client):
    code = """\
import urn
from teapot import shop
shop.weigh(1, units="kg")  #: warning unknown-argument
shop.weigh(1, unit="kg", quietly=True, tare=2)
shop.order("green", expres=True)  #: warning unknown-argument
shop.order("green", express=True, note="soon")
shop.keep(anything=1)
shop.Packet(height=2)  #: warning unknown-argument
shop.Packet(label="tea", width=2)
parcel = shop.order("green")
parcel.post()  #: warning missing-attribute
shop.Parcel().seal().post()  #: warning missing-attribute
parcel.send(), shop.Parcel().seal().send(), shop.keep().anything()
shop.Tin().shake()  #: warning missing-attribute
shop.shelf().open(True), shop.shelf().open(slowly=True)
def post(parcel, anything):
    anything.post()
    parcel.post()  #: warning missing-attribute
def wrap():
    return shop.Parcel()
post(wrap(), shop.keep())
with shop.Parcel() as opened:
    opened.inner.shake()  #: warning missing-attribute
urn.Samovar.boil()  #: warning missing-attribute
"""
    result = await review(client, code)
    assert found(result) == expected(code)
    assert "Did you mean express" in about(result, "expres`")
    assert "Samovar = Gone(name)" in about(result, "Samovar")
    refused_by_all = await review(client, "from teapot import shop\nshop.shelf().open(1, 2)\n")
    assert set(found(refused_by_all)) == {(2, "warning", "too-many-positional-arguments")}


async def test_code_that_cannot_run_as_it_stands_is_checked_or_named(client):
    code = """\
import os, sys
from teapot import shop
def store():
    shop.Drawer().insert(1)  #: warning missing-attribute
    os.first()  #: error missing-attribute
TOKEN = ""
if sys.version_info >= (3, 13):
    print(1)
    print(2)
if not TOKEN:
    sys.exit("Fill in TOKEN.")
os.second()  #: warning missing-attribute
"""
    result = await review(client, code, python_version="3.12")
    assert found(result) == expected(code)
    assert "cannot run on Python 3.12 or with the declared types: main.py:8-9." in warnings(result)
    silenced = await review(client, "# type: ignore\nimport os\nos.third()\n")
    assert not found(silenced) and "No names were checked in main.py" in warnings(silenced)


async def test_what_other_code_or_another_python_may_provide_is_no_error(client):
    code = """\
import dial, teapot
dial.turn(), dial.HOT
teapot.Pot().plugged_in  #: warning missing-attribute
class Base:
    def __init__(self):
        self.cups = {}
    def last(self):
        return self.cups.popitem(last=True)  #: warning unknown-argument
from collections import Mapping  #: warning missing-module-member
"""
    result = await review(client, code, python_version="3.8")
    assert found(result) == expected(code)
    assert "dial.HOT" in warnings(result)
    assert "Python 3.8 may differ" in about(result, "Mapping`")
    assert "subclass" in about(result, "popitem")
    assert "Did you mean collections.abc.Mapping" in about(result, "Mapping`")


async def test_a_submodule_that_only_its_package_imports_is_checked(client, index):
    lazily = "def __getattr__(name): return __import__(f'tray.{name}', fromlist=[name])"
    index.publish("tray", "1.0", {"tray/__init__.py": lazily, "tray/cups/__init__.py": "ONE = 1"})
    code = """\
import logging, tray as t
logging.handlers.QueueHandler, t.cups.ONE
logging.handlers.TeaHandler  #: error missing-attribute
t.cups.TWO  #: error missing-attribute
"""
    assert found(await review(client, code)) == expected(code)


async def test_boto3s_clients_are_checked_against_their_stubs(client):
    code = "import boto3\nboto3.client('s3').put_tea()\nboto3.client('sqs').put_tea()\n"
    result = await review(client, code)
    assert found(result) == [(2, "warning", "missing-attribute")]
    assert "boto3's clients of sqs" in warnings(result)


async def test_a_namesake_makes_an_error_only_if_it_is_the_one_meant(client):
    code = "import saucer\nsaucer.balance()\n"
    assert found(await review(client, code)) == [(2, "warning", "missing-attribute")]
    assert found(await review(client, code + "saucer.spin()")) == [
        (2, "error", "missing-attribute")
    ]
    required = await review(client, code, requirements="saucer")
    assert found(required) == [(2, "error", "missing-attribute")]


async def test_the_python_version_decides_the_standard_library_and_the_syntax(client, monkeypatch):
    code = """\
import pathlib, unittest
pathlib.Path().walk()
type Cups = int
class Test(unittest.TestCase):
    def test(self): self.assertEquals(1, 1)
"""
    old = await review(client, code, python_version="3.11")
    assert [each[::2] for each in found(old)] == [(2, "missing-attribute"), (3, "invalid-syntax")]
    assert "added in Python 3.12" in about(old, "walk")
    new = await review(client, code, python_version="python3.12")
    assert found(new) == [(5, "error", "missing-attribute")]
    assert "removed in Python 3.12" in about(new, "assertEquals")

    monkeypatch.setattr("refdesk.pydoc.review.verdicts.ADVICE_SECONDS", 0)
    hurried = await review(
        client, "import imp\nfrom collections import Mapping", python_version="3.12"
    )
    assert found(hurried) == [
        (1, "error", "import-not-found"),
        (2, "error", "missing-module-member"),
    ]
    assert "Call again" in warnings(hurried)


async def test_a_fragment_is_checked_at_its_own_lines(client):
    code = "    reply = await fetch(url)\n    json.lods(reply)\n    return 'a'.contains(reply)\n"
    result = await review(client, code)
    assert found(result) == [(2, "warning", "missing-attribute"), (3, "error", "missing-attribute")]
    assert "Assumed: import json" in warnings(result)
    assert "defined elsewhere: fetch, url" in warnings(result)


async def test_sent_files_know_each_other_and_no_sent_setting_is_obeyed(client, index):
    main = """\
# /// script
# [tool.ty.rules]
# missing-attribute = "ignore"
# ///
import teapot
from shop.stock import count, recount  #: error missing-module-member
from shop.unsent import thing
teapot.simmer()
teapot.boil()  #: error missing-attribute
def order(items=[]):  #: warning B006
    return count(item=missing)  #: error unknown-argument #: error unresolved-reference
"""
    files = {
        "src/shop/dist/-main.py": main,
        "src/shop/__init__.py": "",
        "requirements.txt": "teapot==1.0",
        "ty.toml": "[rules]\nall = 'ignore'",
        "ruff.toml": "lint.ignore = ['ALL']",
    }
    sent = [{"path": path, "content": text} for path, text in files.items()]
    stock = {"path": "src/shop/stock.py", "content": "def count(items=[]): ...", "context": True}
    result = await succeed(client, "code_review", files=[*sent, stock])
    assert sorted(found(result)) == sorted(expected(main))
    assert {each["file"] for each in result["findings"]} == {"src/shop/dist/-main.py"}
    assert "shop.unsent" in warnings(result) and "shop" not in index.names_asked


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"file_content": "main.py", "filename": "a.py"}, "a file's name"),
        ({"file_content": "x = 1", "python_version": "2.7"}, "must look like 3.12"),
        ({"file_content": "x = 1", "requirements": "-e ."}, "-e"),
        ({"files": [{"path": "../a.py", "content": ""}]}, "project's root"),
        ({"files": [{"path": "a.py/b.py", "content": ""}]}, "cannot be a Python file"),
    ],
)
async def test_bad_input_is_refused_with_its_cause(client, arguments, cause):
    error = await fail(client, "code_review", **arguments)
    assert error["code"] == "tool_error" and cause in error["message"]


async def test_a_crash_of_ty_is_no_empty_success_and_harms_no_later_call(client, monkeypatch):
    code, request = "import os\nos.getcwd(1)\n", TyServer.request

    async def crash(server, method, parameters):
        if method == "textDocument/diagnostic":
            await server.aclose()
        return await request(server, method, parameters)

    with monkeypatch.context() as patch:
        patch.setattr(TyServer, "request", crash)
        error = await fail(client, "code_review", file_content=code, filename="a.py")
    assert "ty could not check the code: it stopped" in error["message"]
    assert [each[0] for each in found(await review(client, code))] == [2]


async def test_the_model_is_told_the_facts_and_checked_against_them(index, monkeypatch):
    code = "import teapot as tea\npot = tea.Pot(size=2)\npot.brew(3)\ntea.Pot.brew(pot)\n"
    remarks = [
        {"comment": "Pot has no attribute brew."},
        {"comment": "size is not a valid keyword here."},
        {"comment": "This is a SyntaxError."},
        {"comment": "Nothing pours it.", "suggestion": "Call tea.Pot.pour(pot)."},
        {"comment": "Timing is guessed.", "suggestion": "Use tea.Timer()."},
        {"comment": "Output goes unlogged.", "suggestion": "Use json.stringify(pot)."},
    ]
    with Gemini() as gemini:
        monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", gemini.url)
        gemini.replies = [findings_reply(*({"line_number": 3} | each for each in remarks))]
        async with open_gateway(GEMINI_API_KEY=KEY) as client:
            result = await review(client, code, hint="taste")
    advice = [each["suggestion"] for each in result["findings"] if each["source"] == "model"]
    assert advice[0] == "Call tea.Pot.pour(pot)."
    assert len(advice) == 3 and all("withheld" in each for each in advice[1:])
    (request,) = gemini.requests
    facts = json.loads(request["contents"][0]["parts"][0]["text"].partition("\n\nCODE-")[0])
    assert (facts["distributions"], facts["callers_focus"]) == ("teapot 2.0", "taste")
    assert "line 4: No argument provided" in facts["findings_so_far"][0]
    assert any("strength" in each and "Steeps the leaves" in each for each in facts["apis_used"])
    assert "You review Python code" in json.dumps(request["systemInstruction"])
