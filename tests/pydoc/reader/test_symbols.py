"""What is said about a class or a function: members, constructor, documentation, deprecation."""


async def test_members_come_in_the_order_in_which_python_finds_them(site):
    site.write(
        {
            "pot.py": """
            from typing import Dict, Generic, TypeVar
            class Vessel(Generic[TypeVar("T")]):
                def fill(self): "Fills it."
                def pour(self): ...
            class Left(Vessel[int]): ...
            class Right(Vessel):
                def pour(self, cups): "Pours it."
            Alias = Right
            class Lid:
                def lift(self): ...
            class Pot(Left, Alias):
                __slots__ = ("size",)
                def __init__(self, lid: Lid):
                    "Makes one."
                    self.lid = lid
                def __enter__(self): ...
                def fill(self):
                    self.level = 1
                @property
                def spare(self) -> "Lid | None": ...
                @spare.setter
                def spare(self, value): ...
                top_up = fill
            for name in ("rinse", "dry"):
                setattr(Pot, name, Pot.fill)
            class Shelf(Dict[str, Pot]): ...
        """
        }
    )
    found = await site.look_up("pot.Pot")
    members = {each.own_name: each for each in found.members}
    assert set(members) == {
        "size",
        "lid",
        "__enter__",
        "fill",
        "spare",
        "top_up",
        "pour",
        "rinse",
        "dry",
    }
    assert found.symbol.bases == ("pot.Left", "pot.Right", "pot.Vessel")
    assert (members["pour"].origin, members["pour"].home) == ("Right", "pot.Right.pour")
    assert (members["top_up"].summary, members["top_up"].home) == ("Fills it.", "pot.Pot.top_up")
    assert (members["spare"].kind, found.symbol.doc) == ("field", "Makes one.")
    for path in ("Pot.lid.lift", "Pot.spare.lift", "Shelf.setdefault"):
        assert (await site.symbol(f"pot.{path}")).kind == "method"
    assert (await site.symbol("pot.Pot.level")).kind == "field"
    assert not (await site.look_up("pot.Lid.drop")).is_open


async def test_fields_make_constructors(site):
    site.write(
        {
            "pot.py": """
            import attrs, collections, enum
            from dataclasses import KW_ONLY, dataclass, field
            from typing import ClassVar, NotRequired, TypedDict, dataclass_transform
            @dataclass
            class Vessel:
                size: int
                count: ClassVar[int] = 0
            @dataclass
            class Pot(Vessel):
                cups: list = field(default_factory=list)
                heat: int = field(init=False)
                _: KW_ONLY
                lid: bool = True
            @attrs.define
            class Jug:
                _size: int = attrs.field(default=1)
            @dataclass_transform()
            class Meta(type): ...
            class Model(metaclass=Meta): ...
            class Cup(Model):
                size: int
            class Order(TypedDict):
                tea: str
                milk: NotRequired[bool]
            Point = collections.namedtuple("Point", "x y", defaults=[0])
            Tea = enum.Enum("Tea", ["GREEN"])
        """
        }
    )
    found = (await site.module("pot")).by_name
    assert [found[name].shape for name in ("Pot", "Jug", "Cup", "Order", "Point")] == [
        "(size, cups=list(), *, lid=True)",
        "(size=1)",
        "(*, size)",
        "(*, tea, milk=...)",
        "(x, y=0)",
    ]
    assert {"Point.x", "Point.index", "Tea.GREEN", "Tea.value"} <= set(found)


async def test_a_signature_is_one_line_as_written(site):
    site.write(
        {
            "pot.py": """
            async def pour(
                cups,  # how many
                /,
                mode: str = "#1, (hot)",
                *rest: int,
                mask=0o17,
                **more,
            ) -> dict[
                str, int
            ]: ...
            class _Stirrer:
                def __call__(self, turns: int): ...
            stir = _Stirrer()
        """
        }
    )
    pour, stir = await site.symbol("pot.pour"), await site.symbol("pot.stir")
    assert pour.signature == (
        'async def pour(cups, /, mode: str = "#1, (hot)", *rest: int, mask=0o17, **more)'
        " -> dict[str, int]"
    )
    kinds = [each.kind for each in pour.parameters[0]]
    assert kinds == ["positional", "either", "args", "keyword", "kwargs"]
    assert (stir.kind, stir.signature) == ("func", "def stir(turns: int)")


async def test_documentation_is_found_wherever_it_is_kept(site):
    site.write(
        {
            "pot/__init__.py": """
            import functools
            from typing import Annotated, overload
            from ._fast import Urn
            _SHARED = {"fill": "Fills the %(vessel)s."}
            #: Above it.
            A = 1
            B = 2
            "Below it."
            def base(): "The base."
            def assigned(): ...
            assigned.__doc__ = base.__doc__ + " And more."
            @functools.wraps(base)
            def wrapped(): ...
            partial = functools.partial(base)
            @Substitution(vessel="pot")
            @Appender(_SHARED["fill"])
            def fill(): ...
            @overload
            def pour(cups: int): ...
            def pour(cups): "The implementation."
            def brew(tea: Annotated[str, Doc("Which tea.")]): "Brews."
            class Pot:
                "A pot."
                def __init__(self): "Makes one."
                size = property(lambda self: 1, None, None, "Its size.")
        """,
            "pot/_fast.pyi": "class Urn:\n    def tap(self): ...",
            "pot/_add_newdocs.py": "add_newdoc('pot._fast', 'Urn', ('tap', 'Opens the tap.'))",
        }
    )
    found = (await site.module("pot")).by_name
    assert {name: each.doc for name, each in found.items() if each.doc} == {
        "A": "Above it.",
        "B": "Below it.",
        "base": "The base.",
        "assigned": "The base. And more.",
        "wrapped": "The base.",
        "partial": "The base.",
        "fill": "Fills the pot.",
        "pour": "The implementation.",
        "brew": "Brews.\n\n`tea`: Which tea.",
        "Pot": "A pot.\n\nMakes one.",
        "Pot.size": "Its size.",
        "Urn.tap": "Opens the tap.",
    }
    assert found["brew"].signature == "def brew(tea: str)"


async def test_only_what_is_deprecated_as_a_whole_is_marked(site):
    site.write(
        {
            "pot.py": '''
            import warnings
            @deprecated("Use pour.")
            def tip(): ...
            def warns():
                "Warns."
                warnings.warn("Use boil.", FutureWarning)
            def noted():
                """Notes.

                .. versionadded:: 1.2

                .. deprecated:: 2.0
                   Use the `hot` argument of boil.
                """
            @deprecate_kwarg("old", "new")
            def keyword(new): ...
            @deprecated_instance_property
            def fields(): ...
            def sometimes(old=None):
                """Warns at times.

                .. deprecated:: 2.0
                   `old` is ignored.

                .. deprecated:: 2.1
                   Returning a tuple is deprecated.

                .. deprecated:: 2.2
                   It is deprecated to call `sometimes` when the pot is cold.
                """
                if old:
                    warnings.warn("Omit old.", DeprecationWarning)
            @overload
            @deprecated("Pass a number.")
            def pour(cups: str): ...
            @overload
            def pour(cups: int): ...
        ''',
            "urn.py": "import warnings\nwarnings.warn('Use pot.', DeprecationWarning)",
        }
    )
    found = (await site.module("pot")).by_name
    assert {name: each.deprecated for name, each in found.items() if each.deprecated} == {
        "tip": "Use pour.",
        "warns": "Use boil.",
        "noted": "Since 2.0. Use the `hot` argument of boil.",
    }
    assert found["noted"].added == "1.2"
    assert '@deprecated("Pass a number.")' in found["pour"].definition
    assert (await site.module("urn")).deprecated == "Use pot."


async def test_decorators_and_metaclasses_lend_members(site):
    site.write(
        {
            "pot.py": """
            class Meta(type):
                def __new__(mcs, *parts):
                    new_class = super().__new__(mcs, *parts)
                    new_class.fields = {}
                    return new_class
            def rinsable(klass):
                klass.rinse = print
                return klass
            class Spout:
                def pour(self, cups): ...
                def drip(self): ...
            @rinsable
            @delegate(Spout, ["pour"])
            @define_aliases({"width": ["w"]})
            class Pot(metaclass=Meta):
                def get_width(self): ...
        """
        }
    )
    found = await site.look_up("pot.Pot")
    assert {each.own_name: each.signature for each in found.members} == {
        "get_width": "def get_width(self)",
        "get_w": "def get_w(self)",
        "pour": "def pour(self, cups)",
        "rinse": "rinse",
        "fields": "fields",
    }
    assert found.is_open


async def test_a_class_says_what_is_unsure_about_its_members_and_borrows_no_docstring_unsaid(site):
    site.write(
        {
            "pot.py": '''
            from typing import TYPE_CHECKING
            class Vessel:
                """Holds tea.

                At length."""
                def fill(self): ...
                if TYPE_CHECKING:
                    def maybe(self): ...
            bases = (Vessel, dict)
            class Pot(*bases): ...
            class Urn(*choose_bases()): ...
        '''
        }
    )
    pot = await site.look_up("pot.Pot")
    members = {each.own_name: each.is_type_only for each in pot.members}
    assert (members["fill"], members["keys"], members["maybe"]) == (False, False, True)
    assert pot.symbol.doc == "It has no docstring. That of its base Vessel begins:\n\nHolds tea."
    assert not pot.is_opaque and (await site.look_up("pot.Urn")).is_opaque
