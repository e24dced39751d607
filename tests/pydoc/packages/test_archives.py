"""Archives that are hostile, damaged or very large, and the cache that holds the rest."""

import asyncio
import os
import shutil
import tarfile
import zipfile

import pytest

from refdesk.common.errors import Code
from refdesk.pydoc.packages.model import Project
from tests.pydoc.packages.asking import files_in, find, refusal
from tests.support.origin import Reply
from tests.support.package_index import PackageIndex, tarred, wheel_files, write_files, zipped
from tests.support.processes import eventually

KETTLE = {"kettle/__init__.py": ""}


@pytest.fixture
def limit(monkeypatch):
    return lambda name, value: monkeypatch.setattr(f"refdesk.pydoc.packages.{name}", value)


def special(kind, target=""):
    member = tarfile.TarInfo()
    member.type, member.linkname = kind, str(target)
    return member


async def test_nothing_is_written_outside_and_no_link_is_made(index, packages, cache, tmp_path):
    outside = write_files(tmp_path / "outside", {"secret.py": "kept"})
    escapes = ["../" * depth + "outside/escaped.py" for depth in range(1, 8)]
    escapes += [f"{outside}/escaped.py", "a/../../escaped.py", "..\\escaped.py", "C:/escaped.py"]
    odd = dict.fromkeys([*escapes, "x" * 300 + ".py", "d/" * 100 + "x.py"], "")
    link = zipfile.ZipInfo("kettle/link.py")
    link.external_attr = 0o120777 << 16
    wheel = wheel_files("kettle", "1.0", KETTLE) | odd | {link: f"{outside}/secret.py"}
    wheel["kettle/__init__.py/below.py"] = ""
    index.publish_file("kettle", "kettle-1.0-py3-none-any.whl", zipped(wheel))
    source = {
        "k/kettle/link.py": special(tarfile.SYMTYPE, outside / "secret.py"),
        "k/kettle/hard.py": special(tarfile.LNKTYPE, outside / "secret.py"),
        "k/kettle/pipe.py": special(tarfile.FIFOTYPE),
        "k/kettle/out": special(tarfile.SYMTYPE, outside),
        "k/kettle/out/through.py": "",
        "k/kettle/__init__.py": "",
        "k/setup.py": f"setup(package_dir={{'': '{outside}', 'a': '{outside}', '../b': 'kettle'}})",
    }
    index.publish_file("kettle", "kettle-2.0.tar.gz", tarred(source | odd))

    from_wheel, from_source = [await find(packages, "kettle", each) for each in ("1.0", "2.0")]

    assert files_in(from_wheel.root) == {*KETTLE, "kettle-1.0.dist-info/METADATA"}
    assert files_in(from_source.root) == {*KETTLE, "kettle/out/through.py"}
    assert files_in(outside) == {"secret.py"}
    assert not list(tmp_path.rglob("escaped.py"))
    assert not any(path.is_symlink() for path in cache.rglob("*"))


async def test_what_is_too_large_or_damaged_is_refused_and_leaves_nothing(
    index, packages, cache, limit
):
    limit("archives.MAX_UNPACKED_BYTES", 100_000)
    limit("archives.MAX_EXPANDED_BYTES", 1_000_000)
    limit("archives.MAX_LIST_BYTES", 20_000)
    limit("archives.MAX_MEMBERS", 50)
    limit("transfer.MAX_DOWNLOAD_BYTES", 100_000)
    index.publish("bomb", "1.0", {"bomb.py": " " * 200_000})
    index.publish("many", "1.0", {f"{number}.txt": "" for number in range(60)})
    index.publish("folders", "1.0", {f"{number}/a/b/c.py": "" for number in range(20)})
    index.publish("list", "1.0", {"x" * 30_000: ""})
    index.publish_source("padded", "1.0", {"padding.bin": bytes(2_000_000)})
    index.publish_source("header", "1.0", {"x" * 100_000: ""})
    index.publish("endless", "1.0", {})
    index.serve("/files/endless-1.0-py3-none-any.whl", Reply(iter(lambda: bytes(10_000), None)))
    index.publish_file("junk", "junk-1.0-py3-none-any.whl", b"junk")
    index.publish_file("bare", "bare-1.0-py3-none-any.whl", zipped({"bare.py": ""}))
    index.publish_file("cut", "cut-1.0.tar.gz", tarred({"cut.py": os.urandom(5000)})[:2000])
    index.publish("swapped", "1.0", {"swapped.py": ""})
    index.serve("/files/swapped-1.0-py3-none-any.whl", Reply(zipped({"swapped.py": "other"})))
    large = ("bomb", "many", "folders", "list", "padded", "header", "endless")
    expected = dict.fromkeys(large, Code.TOO_LARGE) | {"swapped": Code.UNAVAILABLE}
    expected |= dict.fromkeys(("junk", "bare", "cut"), Code.UNSUPPORTED_CONTENT)

    assert {name: (await refusal(packages, name)).code for name in expected} == expected
    assert not list(cache.glob("*/*"))


@pytest.mark.parametrize("allows_ranges", [True, False])
async def test_only_the_source_of_a_large_wheel_is_fetched(open_packages, limit, allows_ranges):
    limit("transfer.LARGE_WHEEL_BYTES", 10_000)
    limit("transfer.MAX_DOWNLOAD_BYTES", 100_000)
    limit("transfer.TAIL_BYTES", 2000)
    limit("transfer.GAP_BYTES", 1000)
    with PackageIndex(allows_ranges=allows_ranges) as index:
        for name, size in (("large", 50_000), ("huge", 200_000)):
            files = {"a.py": "first", "_c.abi3.so": os.urandom(size), f"{name}.py": "last"}
            index.publish(name, "1.0", files)
        packages = open_packages(PIP_INDEX_URL=index.index_url)

        assert ((await find(packages, "large")).root / "large.py").read_text() == "last"
        if allows_ranges:
            huge = await find(packages, "huge")
            assert (huge.root / "a.py").read_text() == "first"
            assert set(huge.modules) == {"huge", "a", "_c"}
        else:
            assert (await refusal(packages, "huge")).code == Code.TOO_LARGE


async def test_processes_share_the_cache_and_mend_it(index, open_packages, cache):
    index.publish("kettle", "1.0", KETTLE)
    first, second = open_packages(), open_packages()

    found = await asyncio.gather(*(find(each, "kettle") for each in (first, first, second)))
    (entry,) = cache.glob("*/*")
    assert {each.root for each in found} == {entry / "site"}
    assert len(index.downloads) <= 2

    (entry / "entry.json").write_text("{")
    assert await find(open_packages(), "kettle", "1.0") == found[0]
    environment = await first.resolve(["kettle"], Project(), "3.12")
    folder = await first.site_packages(environment)
    shutil.rmtree(entry)
    assert await first.site_packages(environment) == folder
    assert (folder / "kettle/__init__.py").is_file()


async def test_the_least_recently_used_entries_of_any_kind_are_evicted(index, open_packages, cache):
    for name in ("idle", "used", "new"):
        index.publish(name, "1.0", {f"{name}.py": os.urandom(200_000)})
    roomy = open_packages()
    idle, used = await find(roomy, "idle"), await find(roomy, "used")
    write_files(cache, {"other-kind/entry/file": os.urandom(200_000)})
    for path in cache.rglob("*"):
        os.utime(path, (0, 0))
    await find(roomy, "used")

    new = await find(open_packages(limit_bytes=550_000), "new")
    await eventually(lambda: len(list(cache.glob("*/*"))) == 2)

    assert [each.root.exists() for each in (idle, used, new)] == [False, True, True]
    assert (await find(roomy, "idle")).root.exists()


async def test_a_cache_that_cannot_be_written_is_named(index, packages, cache):
    index.publish("kettle", "1.0", KETTLE)
    cache.write_text("A file is in the way.")

    assert "XDG_CACHE_HOME" in (await refusal(packages, "kettle")).message
