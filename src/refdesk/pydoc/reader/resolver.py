"""Follows names through imports, aliases and attributes, reading only the files on the way."""

import ast
import functools
from dataclasses import replace

from refdesk.pydoc.reader import classes, docstrings, exports, instances, lazy, synthetic, typeshed
from refdesk.pydoc.reader.expressions import last_name, parse
from refdesk.pydoc.reader.finder import Finder, Location
from refdesk.pydoc.reader.outline import Statement
from refdesk.pydoc.reader.scopes import END, Definition, Entity, Module, Scope, remembered

_MAX_HOPS = 50
# A call of one of these stands for its first argument.
_WRAPPERS = ("staticmethod", "classmethod", "cache", "lru_cache", "contextmanager", "final", "cast")


class Resolver:
    """The modules that it imports reach each other through it, since they need each other."""

    def __init__(self, finder: Finder, prefers_stubs: bool = True) -> None:
        self.finder = finder
        self.prefers_stubs = prefers_stubs
        self.module = functools.cache(lambda name: self._at(name, finder.find(name)))
        self._extra_stub = functools.cache(
            lambda name: self._at(name, finder.find_extra_stub(name))
        )

    @functools.cached_property
    def for_source(self) -> "Resolver":
        """One that reads a module's source even if it has a stub."""
        return Resolver(self.finder, prefers_stubs=False) if self.prefers_stubs else self

    def imported(self, name: str) -> Module | None:
        """A module that code imports. It may be an alias, or one that only stubs know."""
        if (module := self.module(name)) or not name:
            return module
        if name in typeshed.EXTRA_MODULES:
            return self._extra_stub(name)
        parent, _, last = name.rpartition(".")
        outer = self.module(parent) if parent else None
        if outer and not outer.location.is_namespace:
            found = self.target(self.own(outer.scope, last))
            return found if isinstance(found, Module) else None
        return None

    def own(self, scope: Scope, name: str, before: int = END) -> Definition | None:
        """What a scope itself binds to a name, by the statements before an offset."""
        return _own(scope, name, before if name in scope.names else END)

    def visible(self, scope: Scope, name: str, before: int = END) -> Definition | None:
        """What a name means to code in a scope."""
        if scope.owner:
            outer = scope.owner.scope
            found = self.own(scope, name, before)
            return found or self.visible(outer, name, before if scope.is_class else END)
        if found := self.own(scope, name, END if scope.module.file.is_stub else before):
            return found
        builtins = self.module("builtins")
        return (self.own(builtins.scope, name) if builtins else None) or self.own(scope, name)

    def evaluate(self, scope: Scope, node: ast.expr, before: int = END) -> Entity | None:
        match node:
            case ast.Name(name):
                return self.visible(scope, name, before)
            case ast.Attribute(owner, name):
                return self.attribute(self.evaluate(scope, owner, before), name)
        return None

    def attribute(self, entity: Entity | None, name: str) -> Entity | None:
        target = self.target(entity)
        if isinstance(target, Module):
            return _module_attribute(target, name)
        owner = self.class_of(target) if target else None
        return classes.member(owner, name) if owner else None

    def chain(self, entity: Entity) -> list[Entity]:
        """An entity, and each import or alias that it leads through."""
        chain = [entity]
        while isinstance(entity, Definition) and len(chain) < _MAX_HOPS:
            following = _follow(entity)
            if following is None or following in chain:
                break
            chain.append(entity := following)
        return chain

    def target(self, entity: Entity | None) -> Entity | None:
        return self.chain(entity)[-1] if entity else None

    def is_unresolved(self, entity: Entity) -> bool:
        target = self.target(entity)
        return isinstance(target, Definition) and target.is_import

    def class_of(self, definition: Definition) -> Definition | None:
        """The class whose members it has: itself, or the one that it is an instance of."""
        is_class = definition.statement.kind == "class"
        return definition if is_class else instances.class_of(definition)

    def twin(self, definition: Definition) -> Definition | None:
        """What the source has for a definition in a stub."""
        found: Entity | None = definition.module.twin
        if not found:
            return None
        for part in definition.qualified_name.split("."):
            found = self.for_source.attribute(found, part)
        target = self.target(found)
        # The source may import a built-in name, and put its own in that place as it loads.
        is_built_in = isinstance(target, Definition) and target.module.name == "builtins"
        return found if isinstance(found, Definition) and not is_built_in else None

    def doc(self, entity: Entity) -> str:
        return docstrings.doc_of(entity)

    def _at(self, name: str, location: Location | None) -> Module | None:
        return Module(name, location, self) if location else None


@remembered(None)
def _own(scope: Scope, name: str, before: int) -> Definition | None:
    resolver = scope.resolver
    candidates = scope.candidates(name, before)
    if len(candidates) > 1:
        return next((c for c in candidates if not resolver.is_unresolved(c)), candidates[0])
    if candidates:
        return candidates[0]
    found = []
    for star in reversed(scope.stars):
        source = resolver.imported(scope.module.absolute(star.statement.value))
        if source and name in exports.star_names(source):
            found.append(Definition(scope, name, star.statement, star.condition))
    if not found:
        return None
    best = next((each for each in found if "linux" in each.condition.platforms), found[0])
    return replace(best, condition=exports.star_condition(found))


@remembered(None)
def _module_attribute(module: Module, name: str) -> Entity | None:
    resolver, scope = module.resolver, module.scope
    found = None if name in scope.deleted else resolver.own(scope, name)
    if found and (not module.file.is_stub or exports.is_offered(found)):
        return found
    actual = _module_attribute(module.twin, name) if module.twin else None
    # What a stub merely imports need not be there at run time, unless the stub is careless.
    is_careless = found and found.statement.value.startswith(".") and not module.twin
    return (
        resolver.module(f"{module.name}.{name}")
        or (found if actual or (is_careless and not module.location.is_standard) else None)
        or actual
        or lazy.served(module, name)
        or synthetic.global_names(module).get(name)
        or (_unknown(module, name) if name in exports.declared(module).names else None)
    )


def _unknown(module: Module, name: str) -> Definition:
    """A name in `__all__` that no statement binds. A compiled module may lend it."""
    for star in module.scope.stars:
        source = module.resolver.imported(module.absolute(star.statement.value))
        if not source or source.location.is_compiled:
            return Definition(module.scope, name, star.statement)
    return Definition(module.scope, name, Statement("assign", name))


@remembered(None)
def _follow(definition: Definition) -> Entity | None:
    resolver, statement = definition.resolver, definition.statement
    if definition.served:
        return definition.served
    if statement.kind == "import":
        return resolver.imported(statement.value if statement.detail else statement.name)
    if statement.kind == "assign":
        return _aliased(definition)
    if not definition.is_import:
        return None
    source = resolver.imported(definition.module.absolute(statement.value))
    if not source:
        return None
    name = statement.detail or definition.name
    inner = resolver.module(f"{source.name}.{name}")
    if inner and source is definition.module:
        return inner
    found = _module_attribute(source, name)
    if inner and (not found or resolver.is_unresolved(found)):
        return inner
    return found


def _aliased(definition: Definition) -> Entity | None:
    """What an assignment gives another name to, unless that is a mere value."""
    scope, statement = definition.scope, definition.statement
    if definition.set_in or not statement.value or statement.value[0] in "\"'[{0123456789":
        return None
    if statement.annotation and last_name(parse(statement.annotation)) not in (
        "TypeAlias",
        "Final",
    ):
        return None
    node = parse(statement.value)
    if isinstance(node, ast.Call) and (made := synthetic.made_class(scope, node, statement)):
        return made
    node = _unwrapped(node, definition.name)
    found = scope.resolver.evaluate(scope, node, statement.start)
    target = scope.resolver.target(found)
    if isinstance(target, Definition) and target.statement.kind == "assign":
        is_reexport = not scope.owner and not target.scope.owner and target.name == definition.name
        return found if is_reexport else None
    if isinstance(target, Definition) and target.is_property and not scope.is_class:
        return None
    return found


def _unwrapped(node: ast.expr, name: str) -> ast.expr:
    """What a call stands for. `f = decorate(f)` is a decorator written out."""
    if not isinstance(node, ast.Call) or not node.args:
        return node
    inner = _unwrapped(node.args[-1 if last_name(node) == "cast" else 0], name)
    is_rebound = isinstance(inner, ast.Name) and inner.id == name
    return inner if is_rebound or last_name(node) in _WRAPPERS else node
