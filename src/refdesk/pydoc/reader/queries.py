"""Answers the reader's two questions: where a dotted path leads, and what modules offer."""

from collections.abc import Iterator, Sequence

from refdesk.pydoc.reader import (
    ancestry,
    api,
    classes,
    deprecations,
    docstrings,
    exports,
    gaps,
    instances,
    lazy,
    symbols,
)
from refdesk.pydoc.reader.excerpts import excerpt
from refdesk.pydoc.reader.resolver import Resolver
from refdesk.pydoc.reader.scopes import Definition, Entity, Module

# Every class has these, or they say nothing about how to use it.
_UNLISTED_DUNDERS = frozenset(
    f"__{name}__"
    for name in (
        *("init", "new", "post_init", "init_subclass", "class_getitem", "subclasshook", "del"),
        *("repr", "str", "hash", "dir", "sizeof", "getattr", "setattr", "delattr", "dealloc"),
        *("reduce", "reduce_ex", "getstate", "setstate"),
    )
)


def look_up(resolver: Resolver, dotted: str, with_source: bool, with_members: bool) -> api.Lookup:
    parts = dotted.split(".")
    path = _walk(resolver, parts)
    if not path:
        return api.Lookup(rest=dotted)
    targets = [resolver.chain(each)[-1] for each in path]
    count = max(index for index, each in enumerate(targets) if isinstance(each, Module)) + 1
    target, name, rest = targets[-1], ".".join(parts[count : len(path)]), parts[len(path) :]
    missing = set(gaps.of_name(target))
    if rest or with_members:
        missing |= gaps.of_members(target)
    members: list[api.Symbol] = []
    if isinstance(target, Module):
        symbol = None
        is_open, is_opaque = exports.is_open(target), exports.is_opaque(target)
        for own_name, entity in _offered(target) if with_members else ():
            members.append(symbols.describe(entity, own_name, None, "summary"))
            missing |= gaps.of_name(entity)
    else:
        symbol = _symbol(path[-1], targets[-2], name, with_source)
        own_class = resolver.class_of(target)
        members += _members(own_class, name, "summary") if own_class and with_members else ()
        # Nothing is known about the attributes of a function, or of a value of an unknown type.
        is_open = classes.is_open(own_class) if own_class else bool(rest)
        is_opaque = ancestry.is_partial(own_class) if own_class else is_open
    return api.Lookup(
        module=".".join(parts[:count]),
        symbol=symbol,
        members=tuple(members),
        rest=".".join(rest),
        is_open=is_open,
        is_opaque=is_opaque,
        notice=_notice(target, rest[0]) if rest else "",
        missing=tuple(sorted(missing)),
    )


def read(resolver: Resolver, names: Sequence[str], with_members: bool) -> api.Reading:
    modules = []
    missing: set[str] = set()
    for name in names:
        # It may be an alias, as `os.path` is on Windows, or share its name with a function.
        path = [] if resolver.module(name) else _walk(resolver, name.split("."))
        module = resolver.target(path[-1]) if len(path) > name.count(".") else resolver.module(name)
        if isinstance(module, Module):
            modules.append(_read_module(module, name, with_members, missing))
    return api.Reading(modules=tuple(modules), missing=tuple(sorted(missing)))


def _walk(resolver: Resolver, parts: list[str], path: Sequence[Entity] = ()) -> Sequence[Entity]:
    """What each part of a path is, as far as they exist."""
    if len(path) == len(parts):
        return path
    name = parts[len(path)]
    outer = resolver.target(path[-1]) if path else None
    found = resolver.attribute(outer, name) if outer else resolver.module(name)
    if not found and isinstance(outer, Definition) and (own_class := resolver.class_of(outer)):
        found = classes.hidden_member(own_class, name)
    longest = _walk(resolver, parts, [*path, found]) if found else path
    # A function may have the name of the sub-module that it is in.
    inner = resolver.module(f"{outer.name}.{name}") if isinstance(outer, Module) else None
    if inner and len(longest) < len(parts) and inner is not resolver.target(found):
        return max(longest, _walk(resolver, parts, [*path, inner]), key=len)
    return longest


def _symbol(entity: Entity, outer: Entity, name: str, with_source: bool) -> api.Symbol:
    own_name = name.rpartition(".")[2]
    if isinstance(outer, Module):
        owner, is_public = None, own_name in exports.public_names(outer)
    else:
        owner = entity.resolver.class_of(outer)
        is_public = not own_name.startswith("_") or own_name.endswith("__")
    source = excerpt(entity, owner) if with_source else None
    symbol = symbols.describe(entity, name, owner, "full")
    return symbol.model_copy(update={"is_public": is_public, "source": source})


def _notice(outer: Entity, name: str) -> str:
    return lazy.notice(outer.twin or outer, name) if isinstance(outer, Module) else ""


def _read_module(module: Module, path: str, with_members: bool, missing: set[str]) -> api.Module:
    found: list[api.Symbol] = []
    lacking, is_partial = set(gaps.of_members(module)), exports.is_partial(module)
    for name, entity in _offered(module):
        found.append(symbols.describe(entity, name, None, "brief"))
        lacking |= gaps.of_name(entity)
        target = module.resolver.target(entity)
        if not isinstance(target, Definition):
            continue
        if target.is_import:
            source = exports.source_of(target)
            is_partial = is_partial or not source or exports.is_partial(source)
        elif with_members and (
            owner := instances.as_class(target) or _unoffered_class(module, target)
        ):
            found += _members(owner, name, "brief")
            lacking |= gaps.of_members(owner)
            is_partial = is_partial or ancestry.is_partial(owner)
    missing |= lacking
    doc = docstrings.doc_of(module)
    mentioned = lazy.mentioned(module.twin or module) - exports.public_names(module)
    return api.Module(
        path=path,
        name=path.rpartition(".")[2],
        doc=doc,
        deprecated=deprecations.deprecation(module, doc),
        symbols=tuple(found),
        is_partial=is_partial or bool(lacking),
        is_open=exports.is_open(module),
        mentioned=tuple(sorted(mentioned)),
    )


def _unoffered_class(module: Module, variable: Definition) -> Definition | None:
    """The class of an object, such as a logger, through which alone its members are offered."""
    is_object = variable.statement.kind == "assign" and variable.name.islower()
    found = instances.class_of(variable) if is_object else None
    if not found or found.module.top != module.top or module.location.is_standard:
        return None
    is_offered = found.name in exports.public_names(module) | exports.public_names(found.module)
    return None if is_offered or instances.call_method(variable) else found


def _offered(module: Module) -> Iterator[tuple[str, Entity]]:
    for name in sorted(exports.public_names(module)):
        if entity := module.resolver.attribute(module, name):
            yield name, entity


def _members(owner: Definition, prefix: str, detail: symbols.Detail) -> Iterator[api.Symbol]:
    for name in classes.member_names(owner):
        if not name.startswith("_"):
            found = classes.member(owner, name)
        else:
            found = _own_dunder(owner, name)
        if found:
            yield symbols.describe(found, f"{prefix}.{name}", owner, detail)


def _own_dunder(owner: Definition, name: str) -> Definition | None:
    if not (name.startswith("__") and name.endswith("__")) or name in _UNLISTED_DUNDERS:
        return None
    found = classes.own_member(owner, name)
    target = owner.resolver.target(found)
    return found if isinstance(target, Definition) and target.statement.kind == "def" else None
