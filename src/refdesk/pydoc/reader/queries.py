"""Answers the reader's two questions: where a dotted path leads, and what modules offer."""

from collections.abc import Iterator, Sequence

from refdesk.pydoc.reader import (
    ancestry,
    api,
    classes,
    deprecations,
    docstrings,
    exports,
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
        *(
            "repr",
            "str",
            "hash",
            "dir",
            "sizeof",
            "dealloc",
            "getattr",
            "setattr",
            "delattr",
            "reduce",
            "reduce_ex",
            "getstate",
            "setstate",
        ),
    )
)


def look_up(resolver: Resolver, dotted: str, with_source: bool, with_members: bool) -> api.Lookup:
    parts = dotted.split(".")
    top = resolver.module(parts[0])
    if not top:
        return api.Lookup(rest=dotted)
    path = _walk([top], parts)
    targets = [resolver.target(each) for each in path]
    count = max(index for index, each in enumerate(targets) if isinstance(each, Module)) + 1
    target, rest = targets[-1], parts[len(path) :]
    assert target
    symbol, members = None, []
    if isinstance(target, Module):
        members = list(_offered(target, "summary", with_members=False)) if with_members else []
        is_open = exports.is_open(target)
    else:
        name = ".".join(parts[count : len(path)])
        symbol = _symbol(path, targets, name, with_source)
        own_class = resolver.class_of(target)
        members = list(_members(own_class, name, "summary")) if own_class and with_members else []
        # Nothing is known about the attributes of a function, or of a value of an unknown type.
        is_open = classes.is_open(own_class) if own_class else bool(rest)
    return api.Lookup(
        module=".".join(parts[:count]),
        symbol=symbol,
        members=tuple(members),
        rest=".".join(rest),
        is_open=is_open,
        notice=_notice(target, rest[0]) if rest and isinstance(target, Module) else "",
        missing=tuple(sorted(resolver.missing)),
    )


def read(resolver: Resolver, names: Sequence[str], with_members: bool) -> api.Reading:
    modules = []
    for name in names:
        module = resolver.module(name)
        if not module and (top := resolver.module(name.partition(".")[0])):
            path = _walk([top], name.split("."))
            found = resolver.target(path[-1]) if len(path) == name.count(".") + 1 else None
            module = found if isinstance(found, Module) else None
        if module:
            modules.append(_read_module(module, name, with_members))
    return api.Reading(modules=tuple(modules), missing=tuple(sorted(resolver.missing)))


def _walk(path: list[Entity], parts: list[str]) -> list[Entity]:
    """What each part of a path is, as far as they exist."""
    if len(path) == len(parts):
        return path
    resolver, name = path[0].resolver, parts[len(path)]
    outer = resolver.target(path[-1])
    found = resolver.attribute(outer, name)
    if not found and isinstance(outer, Definition) and (own_class := resolver.class_of(outer)):
        found = classes.hidden_member(own_class, name)
    longest = _walk([*path, found], parts) if found else path
    # A function may have the name of the sub-module that it is in.
    inner = resolver.module(f"{outer.name}.{name}") if isinstance(outer, Module) else None
    if inner and len(longest) < len(parts) and inner is not resolver.target(found):
        return max(longest, _walk([*path, inner], parts), key=len)
    return longest


def _symbol(
    path: list[Entity], targets: list[Entity | None], name: str, with_source: bool
) -> api.Symbol:
    entity, outer = path[-1], targets[-2]
    own_name = name.rpartition(".")[2]
    owner = entity.resolver.class_of(outer) if isinstance(outer, Definition) else None
    symbol = symbols.describe(entity, name, owner, "full")
    if isinstance(outer, Module):
        is_public = own_name in exports.public_names(outer)
    else:
        is_public = not own_name.startswith("_") or own_name.endswith("__")
    source = excerpt(entity, owner) if with_source else None
    return symbol.model_copy(update={"is_public": is_public, "source": source})


def _notice(module: Module, name: str) -> str:
    return lazy.notice(module.twin or module, name)


def _read_module(module: Module, path: str, with_members: bool) -> api.Module:
    found = tuple(_offered(module, "brief", with_members))
    doc = docstrings.doc_of(module)
    return api.Module(
        path=path,
        name=path.rpartition(".")[2],
        doc=doc,
        deprecated=deprecations.deprecation(module, doc),
        symbols=found,
        is_partial=_is_partial(module, with_members),
        is_open=exports.is_open(module),
        mentioned=tuple(
            sorted(lazy.mentioned(module.twin or module) - exports.public_names(module))
        ),
    )


def _is_partial(module: Module, with_members: bool) -> bool:
    resolver = module.resolver
    for name in exports.public_names(module):
        target = resolver.target(resolver.attribute(module, name))
        if not isinstance(target, Definition):
            continue
        if target.is_import:
            source = resolver.imported(target.module.absolute(target.statement.value))
            if not source or exports.is_partial(source):
                return True
        elif with_members and target.statement.kind == "class" and ancestry.is_partial(target):
            return True
    return exports.is_partial(module)


def _offered(module: Module, detail: symbols.Detail, with_members: bool) -> Iterator[api.Symbol]:
    resolver = module.resolver
    for name in sorted(exports.public_names(module)):
        if entity := resolver.attribute(module, name):
            yield symbols.describe(entity, name, None, detail)
            target = resolver.target(entity)
            if (
                with_members
                and isinstance(target, Definition)
                and (owner := instances.as_class(target))
            ):
                yield from _members(owner, name, detail)


def _members(owner: Definition, prefix: str, detail: symbols.Detail) -> Iterator[api.Symbol]:
    for name in classes.member_names(owner):
        is_dunder = name.startswith("__") and name.endswith("__") and name not in _UNLISTED_DUNDERS
        if is_dunder:
            found = classes.own_member(owner, name)
            target = owner.resolver.target(found)
            found = (
                found if isinstance(target, Definition) and target.statement.kind == "def" else None
            )
        else:
            found = None if name.startswith("_") else classes.member(owner, name)
        if found:
            yield symbols.describe(found, f"{prefix}.{name}", owner, detail)
