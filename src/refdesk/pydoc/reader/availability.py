"""On which platforms, since which version of Python and for whom a name exists."""

from dataclasses import replace

from refdesk.pydoc.reader import ancestry, classes, exports, typeshed
from refdesk.pydoc.reader.conditions import ALWAYS, PLATFORMS, Condition
from refdesk.pydoc.reader.finder import OLDEST_MINOR
from refdesk.pydoc.reader.scopes import Definition, Entity, Module


def platforms(entity: Entity) -> tuple[str, ...]:
    """It is empty for a name that exists everywhere."""
    found = _condition(entity.resolver.chain(entity)).platforms
    if found >= ALWAYS.platforms:
        return ()
    return tuple(each for each in PLATFORMS if each in found) or tuple(found)


def standard_version(entity: Entity) -> str:
    """The version of Python that added a name to the standard library, if the stubs tell."""
    module = entity if isinstance(entity, Module) else entity.module
    if not module.location.is_standard:
        return ""
    minor = typeshed.versions_of(module.name).start
    if isinstance(entity, Definition):
        # The stubs do not say what came later than a module that is older than they go.
        is_known = minor >= OLDEST_MINOR and not entity.scope.owner
        minor = max(_condition([entity]).since, minor if is_known else 0)
    return f"3.{minor}" if minor else ""


def is_type_only(entity: Entity) -> bool:
    if isinstance(entity, Module) or entity.served:
        return False
    if entity.scope.owner:
        return entity.statement.kind == "def" and entity.scope.condition_of(entity).is_type_only
    module, statement = entity.module, entity.statement
    if "type_check_only" in entity.decorator_names:
        return True
    # Code that cannot be followed may bind what a module promises, and a sub-module is real.
    is_submodule = entity.resolver.module(f"{module.name}.{entity.name}") is not None
    actual = module if module.location.is_standard else module.twin or module
    if is_submodule or entity.name in exports.declared(actual).names:
        return False
    if actual is not module:
        is_alias = statement.kind == "assign" and statement.value not in ("", "...")
        is_type = statement.kind == "class" or is_alias
        is_absent = is_type and not actual.resolver.attribute(actual, entity.name)
    else:
        is_absent = entity.scope.condition_of(entity).is_type_only
    return bool(is_absent) and not exports.is_open(actual)


def is_stub_only(target: Entity) -> bool:
    if isinstance(target, Module):
        return False
    location = target.module.location
    return location.is_compiled and not (location.source or location.is_standard)


def _condition(chain: list[Entity]) -> Condition:
    first = chain[0]
    if isinstance(first, Module):
        return ALWAYS
    scope = first.scope
    condition = scope.condition_of(first)
    # What it leads to is one of several if the name is bound on each platform in turn.
    if len(chain) > 1 and len(scope.names.get(first.name, ())) == 1:
        condition = replace(_condition(chain[1:]).within(condition), since=condition.since)
    # A member that overrides another under some condition is there without it too.
    if scope.owner and scope.is_class and condition != ALWAYS:
        for ancestor in ancestry.lineage(scope.owner)[1:]:
            if overridden := classes.own_member(ancestor, first.name):
                return overridden.scope.condition_of(overridden)
    return condition
