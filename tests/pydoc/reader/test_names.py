"""Which names a module has and offers, and where they lead."""


async def test_a_package_offers_its_own_names_and_re_exports_but_not_mere_imports(site):
    site.write(
        {
            "pot/__init__.py": """
            import os
            from json import loads
            from typing import TYPE_CHECKING
            from ._core import Pot
            from .brew import brew
            from .spouts import *
            try:
                from ._speedups import pour
            except ImportError:
                from ._core import pour
            if TYPE_CHECKING:
                from ._core import Lid
            LOW, (HIGH, scratch) = 1, (2, 3)
            del scratch
            if __name__ == "__main__":
                demo = 1
        """,
            "pot/_core.py": "class Pot: ...\nclass Lid: ...\ndef pour(cups): ...",
            "pot/brew.py": "from ._core import Pot\ndef brew(): ...\ndef steep(): ...",
            "pot/spouts.py": "__all__ = ['Short']\nclass Short: ...\nclass Long: ...",
            "pot/unimported.py": "",
        }
    )
    assert await site.names("pot") == {"Pot", "brew", "Short", "spouts", "pour", "LOW", "HIGH"}
    assert await site.names("pot.brew") == {"brew", "steep"}
    assert (await site.symbol("pot.pour")).signature == "def pour(cups)"
    mere = await site.symbol("pot.brew.Pot")
    assert (mere.home, mere.is_public) == ((await site.symbol("pot.Pot")).home, False)
    assert (await site.symbol("pot.Lid")).is_type_only
    assert (await site.look_up("pot.unimported")).module == "pot.unimported"
    wrong = await site.look_up("pot.Long.size")
    assert (wrong.module, wrong.rest, wrong.is_open) == ("pot", "Long.size", False)
    assert (await site.look_up("pan.Pot")).module == ""


async def test_all_is_read_in_its_usual_spellings(site):
    site.write(
        {
            "pot/__init__.py": """
            from . import cups, added
            from .cups import *
            from .added import *
            a = b = c = d = e = hidden = 1
            __all__ = "a e".split() + [*cups.__all__]
            __all__ += ("b",)
            __all__.extend(name for name in {"c": 1})
            __all__.append("d")
            __all__.remove("e")
        """,
            "pot/cups.py": "class Cup: ...\n__all__ = [Cup.__name__]",
            "pot/added.py": """
            __all__ = []
            def _export(f):
                __all__.append(f.__name__)
            @_export
            def stir(): ...
        """,
        }
    )
    assert await site.names("pot") == {"a", "b", "c", "d", "Cup"}
    assert await site.names("pot.added") == {"stir"}


async def test_branches_are_decided_by_version_and_marked_by_platform(site):
    site.write(
        {
            "pot.py": """
            import os, sys
            if sys.version_info >= (3, 12):
                def boil[T = int](water: T) -> T: ...
                type Cups[T] = list[T]
            elif sys.version_info[0] == 2:
                print "old"
            else:
                def boil(): ...
            if os.name == "nt":
                def whistle(): ...
                def tap(): ...
            else:
                def tap(): ...
        """
        }
    )
    module = await site.module("pot")
    assert not module.is_partial
    assert module.by_name["boil"].signature == "def boil[T = int](water: T) -> T"
    assert [module.by_name[name].platforms for name in ("whistle", "tap")] == [("win32",), ()]
    site.use(python_version="3.9")
    assert await site.names("pot") == {"boil", "whistle", "tap"}
    assert (await site.symbol("pot.boil")).signature == "def boil()"


async def test_getattr_serves_some_names_and_explains_others(site):
    site.write(
        {
            "pot/__init__.py": """
            import importlib, warnings
            from ._gone import GONE
            _LAZY = {"Pot": "._core"}
            def __getattr__(name):
                if name in _LAZY:
                    return getattr(importlib.import_module(_LAZY[name], __name__), name)
                if name == "Urn":
                    from ._core import Pot
                    warnings.warn("Urn is now Pot.", DeprecationWarning)
                    return Pot
                if name in GONE:
                    raise AttributeError(f"`{name}` was removed. {GONE[name]}")
                raise AttributeError(f"no attribute {name}")
        """,
            "pot/_gone.py": "GONE = {'Pan': 'Use Pot.'}",
            "pot/_core.py": "class Pot: ...",
            "jug/__init__.py": "__getattr__, _, __all__ = lazy.attach_stub(__name__, __file__)",
            "jug/__init__.pyi": "from .parts import handle",
            "jug/parts.py": "def handle(): ...",
        }
    )
    module = await site.module("pot")
    assert (module.is_open, module.mentioned) == (True, ("Pan",))
    assert module.by_name["Pot"].home == "pot._core.Pot"
    assert module.by_name["Urn"].deprecated == "Urn is now Pot."
    assert (await site.look_up("pot.Pan")).notice == "`Pan` was removed. Use Pot."
    assert (await site.look_up("pot.Wok")).notice == ""
    assert "handle" in await site.names("jug")


async def test_namespaces_span_roots_and_absent_dependencies_are_named(site):
    site.write(
        {
            "one/tea/green.py": """
            import optional
            from tea.black import Leaf
            from soil.plants import Plant
            class Green(Leaf, Plant): ...
            @optional.fast
            def pick(): ...
        """,
            "two/tea/black.py": "class Leaf:\n    def dry(self): ...",
        }
    )
    site.use(roots=(site.root / "one", site.root / "two"))
    found = await site.look_up("tea.green.Green.grow")
    assert [member.name for member in found.members] == ["Green.dry"]
    assert (found.is_open, found.missing) == (True, ("soil.plants",))
    assert (await site.look_up("tea.green.pick")).missing == ()
    assert (await site.module("tea.green")).is_partial


async def test_a_stub_gives_types_and_its_source_gives_the_rest(site):
    site.write(
        {
            "pot-stubs/__init__.pyi": """
            from typing import overload
            @overload
            def pour(cups: int = ...) -> int: ...
            @overload
            def pour(cups: str) -> str: ...
        """,
            "pot/__init__.py": "from ._core import pour, rinse",
            "pot/_core.py": "def rinse(): ...\ndef pour(cups=2):\n    'Pours. Then waits.'",
        }
    )
    pour = await site.symbol("pot.pour")
    assert pour.definition.splitlines()[:2] == ["@overload", "def pour(cups: int = 2) -> int"]
    assert (pour.signature, pour.summary, len(pour.parameters)) == ("def pour(cups=2)", "Pours.", 2)
    assert (pour.source.file, pour.source.line) == ("pot/_core.py", 2)
    assert await site.names("pot") == {"pour", "rinse"}


async def test_compiled_modules_are_open_and_cython_source_is_read(site):
    site.write(
        {
            "bare.cpython-312-x86_64-linux-gnu.so": "",
            "fast.pyx": """
            cdef class Pot:
                "A pot."
                cdef readonly int cups
                cdef int _secret(self): return 1
                cpdef double heat(self, unsigned int degrees=90):
                    "Heats it."
                    cdef int i = <int>degrees
            include "more.pxi"
        """,
            "more.pxi": "def stir(Pot pot not None): pass",
            "fast.pxd": "cdef class Pot:\n  cdef readonly:\n    str name\n  cdef:\n    int hidden",
            "torn.pyx": 'include "lost.pxi"',
        }
    )
    assert (await site.look_up("bare.anything")).is_open
    found = (await site.module("fast")).by_name
    assert {name: each.signature for name, each in found.items()} == {
        "Pot": "class Pot",
        "Pot.cups": "cups: object",
        "Pot.name": "name: object",
        "Pot.heat": "def heat(self, degrees=90)",
        "stir": "def stir(pot)",
    }
    assert found["Pot.heat"].doc == "Heats it."
    assert (await site.module("torn")).is_partial and not (await site.module("fast")).is_partial


async def test_entries_are_the_public_modules(site):
    names = ["_core", "tests/test_pot", "vendored/six", "testing", "parts/lid"]
    site.write(
        {"pot/__init__.py": '# A note.\n"""Pots. More."""'} | {f"pot/{n}.py": "" for n in names}
    )
    (site.root / "pot/parts/again").symlink_to(site.root / "pot")
    entries = await site.reader.entries(site.sources, "pot")
    assert [each.path for each in entries] == ["pot", "pot.parts", "pot.parts.lid", "pot.testing"]
    assert entries[0].summary == "Pots."


async def test_the_standard_library_is_that_of_the_version(site):
    site.write({"json.py": "shadow = 1", "lib/shlex.py": "def quote(s):\n    return s"})
    assert (await site.look_up("json.shadow")).rest == "shadow"
    assert (await site.symbol("itertools.batched")).added == "3.12"
    assert (await site.symbol("asyncio.TaskGroup")).added == "3.11"
    assert (await site.symbol("os.fork")).platforms == ("linux", "darwin")
    assert (await site.symbol("os.environ.get")).kind == "method"
    assert (await site.symbol("random.choice")).signature.startswith("def choice(seq")
    assert (await site.look_up("os.path.join")).module == "os.path"
    assert (await site.look_up("distutils")).module == ""
    # The stub imports it for its own use.
    assert (await site.look_up("collections.Mapping")).rest == "Mapping"
    site.use(python_version="3.11", standard_source=site.root / "lib")
    assert (await site.look_up("itertools.batched")).rest == "batched"
    assert (await site.look_up("distutils")).module == "distutils"
    assert (await site.symbol("shlex.quote")).source.code == "def quote(s):\n    return s"
    names = await site.reader.standard_names()
    assert {"imp", "tomllib"} <= names and "typing_extensions" not in names


async def test_a_module_that_is_built_anew_from_a_table_has_its_names_and_maybe_more(site):
    site.write(
        {
            "pot/__init__.py": """
            from . import tricks
            old, new = tricks.recreate_module(  # lazily
                __name__, by_module={"pot.parts": ["Lid"]}
            )
        """,
            "pot/tricks.py": "",
            "pot/parts.py": "class Lid: ...",
        }
    )
    assert (await site.symbol("pot.Lid")).home == "pot.parts.Lid"
    absent = await site.look_up("pot.spout")
    assert absent.rest and absent.is_open and absent.is_opaque


async def test_names_that_a_helper_serves_or_an_empty_all_hides_are_found(site):
    site.write(
        {
            "pot/__init__.py": """
            from .tricks import lazy_import
            lazy_import(globals(), aliases={"Lid": ".parts"}, deprecated={"Cap": ".parts"})
        """,
            "pot/chains.py": """
            from .tricks import make_importer
            _homes = {"Lid": "pot.parts"}
            importer = make_importer(lookup=_homes)
            def __getattr__(name):
                return importer(name)
        """,
            "pot/tricks.py": "",
            "pot/parts.py": "class Lid: ...\nclass Cap: ...",
            "pot/fast.py": "__all__ = []",
            "pot/fast.pyi": "__all__: list[str] = []\ndef boil() -> None: ...",
        }
    )
    assert not (await site.symbol("pot.Lid")).deprecated
    assert (await site.symbol("pot.Cap")).deprecated
    assert (await site.symbol("pot.chains.Lid")).home == "pot.parts.Lid"
    assert await site.names("pot.fast") == {"boil"}


async def test_an_object_whose_class_only_a_stub_has_offers_its_real_members(site):
    site.write(
        {
            "bell/__init__.py": "from ._bell import Bell as _B\n__all__ = ['bell']\nbell = _B()",
            "bell/__init__.pyi": "class Ringer:\n    def ring(self) -> None: ...\nbell: Ringer",
            "bell/_bell.py": "class Bell:\n    def ring(self):\n        'Sounds.'",
        }
    )
    assert (await site.module("bell")).by_name["bell.ring"].summary == "Sounds."
    assert (await site.symbol("bell.Ringer")).is_type_only
