"""Modules, the scopes in them, and the definitions in those."""

from __future__ import annotations

import functools
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar, cast

from refdesk.pydoc.reader import files
from refdesk.pydoc.reader.conditions import ALWAYS, Condition, any_of, decide
from refdesk.pydoc.reader.expressions import last_name, parse
from refdesk.pydoc.reader.finder import OLDEST_MINOR, Location
from refdesk.pydoc.reader.outline import Outline, Statement, outline_body

if TYPE_CHECKING:
    from refdesk.pydoc.reader.resolver import Resolver

F = TypeVar("F", bound=Callable[..., Any])
# An offset that is after every statement.
END = 1 << 62
_NO_FILE = files.SourceFile("", b"", Outline("", []))
_FIRST_NAME = re.compile(r"\w*")


def remembered(in_a_cycle: object) -> Callable[[F], F]:
    """Keeps a result in its first argument's `memo`. A call within itself gets `in_a_cycle`."""

    def decorate(function: F) -> F:
        @functools.wraps(function)
        def wrapper(holder: Any, *arguments: Any) -> Any:
            memo, key = holder.memo, (function, *arguments)
            if key not in memo:
                memo[key] = in_a_cycle
                memo[key] = function(holder, *arguments)
            return memo[key]

        return cast(F, wrapper)

    return decorate


@dataclass(eq=False)
class Module:
    name: str
    location: Location
    resolver: Resolver
    memo: dict[Any, Any] = field(default_factory=dict)

    @functools.cached_property
    def file(self) -> files.SourceFile:
        stub, source = self.location.stub, self.location.source
        path = (stub or source) if self.resolver.prefers_stubs else (source or stub)
        return self.resolver.finder.load(path) if path else _NO_FILE

    @functools.cached_property
    def scope(self) -> Scope:
        return Scope(self, self.file.outline.statements)

    @property
    def twin(self) -> Module | None:
        """The source that this stub describes."""
        has_both = self.resolver.prefers_stubs and self.location.stub and self.location.source
        return self.resolver.for_source.module(self.name) if has_both else None

    @property
    def home(self) -> str:
        return self.name

    @property
    def top(self) -> str:
        return self.name.partition(".")[0]

    def absolute(self, imported: str) -> str:
        """The full name of a module that this one imports."""
        rest = imported.lstrip(".")
        if rest == imported:
            return imported
        parts = self.name.split(".")
        kept = len(parts) - (len(imported) - len(rest)) + bool(self.location.folders)
        return ".".join([*parts[:kept], *filter(None, [rest])]) if kept > 0 else ""


class Scope:
    """The statements of a module, class or function that can run in the version at hand."""

    def __init__(
        self, module: Module, statements: Iterable[Statement], owner: Definition | None = None
    ) -> None:
        self.module, self.owner, self.resolver = module, owner, module.resolver
        self.memo: dict[Any, Any] = {}
        self.definitions: list[Definition] = []
        self.names: dict[str, list[Definition]] = {}
        # Whatever binds or changes a name or a part of it, such as `x += y` or `x.y = z`.
        self.changes: dict[str, list[Definition]] = defaultdict(list)
        self.stars: list[Definition] = []
        self.deleted: set[str] = set()
        # The statements that ran only in older versions.
        self.outdated: list[Statement] = []
        self._conditions: dict[str, list[Condition]] = defaultdict(list)
        for statement in statements:
            self.add(statement)

    @property
    def is_class(self) -> bool:
        return self.owner is not None and self.owner.statement.kind == "class"

    def add(self, statement: Statement) -> None:
        minor = self.resolver.finder.minor
        if self.module.location.is_standard:
            minor = max(minor, OLDEST_MINOR)
        name, kind = statement.name, statement.kind
        condition = decide(statement.context.guards, minor)
        is_binding = kind in ("import", "from", "def", "class", "assign") and name.isidentifier()
        if is_binding:
            self._conditions[name].append(condition)
        if not condition.platforms:
            if not condition.since:
                self.outdated.append(statement)
            return
        definition = Definition(self, name, statement, condition)
        self.definitions.append(definition)
        if kind == "star":
            self.stars.append(definition)
        elif kind == "del":
            if not condition.is_uncertain and not statement.context.is_in_except:
                self.deleted.add(name)
        elif first := _FIRST_NAME.match(name):
            self.changes[first[0]].append(definition)
        if is_binding:
            self.names.setdefault(name, []).append(definition)
            self.deleted.discard(name)

    def condition_of(self, definition: Definition) -> Condition:
        """When any of the statements that bind its name runs."""
        return any_of([definition.condition, *self._conditions.get(definition.name, ())])

    def candidates(self, name: str, before: int = END) -> list[Definition]:
        """The definitions of a name, with the one that best says what it is first."""
        earlier = [each for each in self.names.get(name, ()) if each.statement.start < before]
        earlier.reverse()
        return sorted(earlier, key=_rank) if len(earlier) > 1 else earlier


@dataclass(eq=False)
class Definition:
    """A statement in its scope. An import or an alias is one too, and leads to another."""

    scope: Scope
    name: str
    statement: Statement
    condition: Condition = ALWAYS
    # What the module's `__getattr__` gives for this name, if that is how it comes about.
    served: Entity | None = None
    # The method that assigns it to `self`, if it is an attribute of instances alone.
    set_in: Definition | None = None
    memo: dict[Any, Any] = field(default_factory=dict)

    @property
    def module(self) -> Module:
        return self.scope.module

    @property
    def resolver(self) -> Resolver:
        return self.scope.resolver

    @property
    def qualified_name(self) -> str:
        owner = self.scope.owner
        return f"{owner.qualified_name}.{self.name}" if owner else self.name

    @property
    def home(self) -> str:
        return f"{self.module.name}.{self.qualified_name}"

    @property
    def is_import(self) -> bool:
        return self.statement.kind in ("import", "from", "star")

    @property
    def code(self) -> bytes:
        return self.module.file.source[self.statement.start : self.statement.end]

    @functools.cached_property
    def decorator_names(self) -> list[str]:
        return [last_name(parse(each)) for each in self.statement.decorators]

    @property
    def is_property(self) -> bool:
        names = (name.lower() for name in self.decorator_names)
        return self.scope.is_class and any(
            re.search(r"property|attr(ibute)?$|readonly|reify|^getter$", name) for name in names
        )

    @functools.cached_property
    def body(self) -> Scope:
        """The scope in a function."""
        return Scope(self.module, outline_body(self.module.file.source, self.statement), self)


Entity = Module | Definition


def _rank(definition: Definition) -> tuple[bool, ...]:
    statement, condition = definition.statement, definition.condition
    return (
        # A property's setter.
        any(each.startswith(f"{definition.name}.") for each in statement.decorators),
        statement.context.is_in_except,
        "linux" not in condition.platforms,
        statement.value == "None" and bool(statement.context.guards),
        not condition.is_type_only,
    )
