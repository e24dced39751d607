"""Odd files harm no other answer, and the child processes come and go as they should."""

import asyncio
import os
from contextlib import aclosing

import pytest

from refdesk.apis.background import Background
from refdesk.common.errors import RefdeskError
from refdesk.pydoc.reader import client
from refdesk.pydoc.reader.files import MAX_FILE_BYTES


async def test_a_file_reads_the_same_however_it_was_saved(site):
    code = 'def pour():\n    """Pours thé.\n\n    Slowly."""\n'
    saved = {
        "plain": code.encode(),
        "windows": code.replace("\n", "\r\n").encode("utf-8-sig"),
        "latin": f"# coding: latin-1\n{code}".encode("latin-1"),
    }
    for name, content in saved.items():
        (site.root / f"{name}.py").write_bytes(content)
        pour = await site.symbol(f"{name}.pour")
        assert (pour.doc, pour.source.code) == ("Pours thé.\n\nSlowly.", code.strip())


async def test_a_file_that_is_not_wholly_read_makes_the_answer_partial(site):
    site.write(
        {
            "secrets.env": "TOKEN = 'secret'",
            "broken.py": "def good(): ...\ndef bad(:\n",
            "huge.py": "TOKEN = 1\n" + "#" * MAX_FILE_BYTES,
            "user.py": "from huge import *",
        }
    )
    (site.root / "linked.py").symlink_to(site.root / "secrets.env")
    (site.root / "binary.py").write_bytes(b"TOKEN = 1\n\xff\xfe")
    os.mkfifo(site.root / "pipe.py")
    for name in ("broken", "huge", "user", "linked", "binary", "pipe"):
        found = await site.look_up(f"{name}.TOKEN")
        assert (found.symbol, found.is_open) == (None, True), name
        assert (await site.module(name)).is_partial, name
    assert "good" in await site.names("broken")


async def test_cycles_and_values_that_double_come_to_an_end(site):
    doubling = "".join(f"t{n + 1} = t{n} + t{n}\nl{n + 1} = [*l{n}, *l{n}]\n" for n in range(60))
    nesting = "".join(f"n{n + 1} = [n{n}, n{n}]\n" for n in range(60))
    site.write(
        {
            "one.py": "from two import *\nfrom two import loop, B\nclass A(B): ...",
            "two.py": "from one import *\nfrom one import loop, A\nclass B(A): ...",
            "bomb.py": f"t0 = 'x'\nl0 = n0 = ['f']\n{doubling}{nesting}def f(): ...\n"
            "f.__doc__ = t60\n__all__ = l60 + ['f'] + [n60 == n59]",
            "deep.py": "x = " + "(" * 5000 + ")" * 5000 + "\ndef f(): '\\ud800'",
        }
    )
    assert (await site.symbol("one.A")).bases == ("two.B",)
    assert (await site.look_up("one.loop.more")).is_open
    assert (await site.symbol("bomb.f")).is_public
    assert await site.names("deep") == {"x", "f"}


async def test_a_change_on_disk_shows_at_once(site):
    site.write({"pot/__init__.py": "def pour(): ..."})
    assert (await site.look_up("pot.lid")).rest == "lid"
    site.write({"pot/lid.py": ""})
    assert (await site.look_up("pot.lid")).rest == ""
    site.write({"pot/__init__.py": "def pour(cups): ..."})
    assert (await site.symbol("pot.pour")).signature == "def pour(cups)"


async def test_a_child_ends_after_a_crash_a_cancellation_or_idleness(site, monkeypatch):
    site.write({"pot.py": "def pour(): ..."})
    exchange, children, asked = client._exchange, [], asyncio.Event()

    async def crash(child, request):
        child.kill()
        return await exchange(child, request)

    async def watch(child, request):
        children.append(child)
        asked.set()
        return await exchange(child, request)

    async with aclosing(client.Reader(Background())) as reader:
        monkeypatch.setattr(client, "_exchange", crash)
        with pytest.raises(RefdeskError, match="reader crashed"):
            await reader.look_up(site.sources, "pot.pour")

        monkeypatch.setattr(client, "_exchange", watch)
        abandoned = asyncio.create_task(reader.look_up(site.sources, "pot.pour"))
        await asked.wait()
        abandoned.cancel()
        assert await children[0].wait() != 0

        monkeypatch.setattr(client, "_IDLE_SECONDS", 0)
        assert (await reader.look_up(site.sources, "pot.pour")).symbol.name == "pour"
        await children[1].wait()
