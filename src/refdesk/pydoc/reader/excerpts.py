"""The source code of a definition."""

import textwrap

from refdesk.apis.model import Excerpt
from refdesk.pydoc.reader import classes
from refdesk.pydoc.reader.scopes import Definition, Entity

_MAX_SOURCE_BYTES = 1_000_000


def excerpt(entity: Entity, owner: Definition | None) -> Excerpt | None:
    """The code that runs for a name in a module or a class, or else its stub."""
    resolver = entity.resolver
    declared = resolver.target(entity)
    if not isinstance(declared, Definition):
        return None
    member = (
        classes.source_member(owner, entity.name)
        if owner and declared.module.file.is_stub
        else None
    )
    choices = map(resolver.target, (member, resolver.twin(declared), declared))
    for each in choices:
        if (
            isinstance(each, Definition)
            and not each.is_import
            and not each.module.file.is_translated
        ):
            code = _implementation(each)
            # One of a stub's overloads would pass for the whole.
            return None if "overload" in code.decorator_names else _quoted(code)
    return None


def _implementation(definition: Definition) -> Definition:
    def runs(each: Definition) -> bool:
        is_declaration = each.condition.is_type_only or "overload" in each.decorator_names
        return not (is_declaration or each.is_import)

    siblings = definition.scope.candidates(definition.name)
    return next(filter(runs, (definition, *siblings)), definition)


def _quoted(definition: Definition) -> Excerpt | None:
    file, statement = definition.module.file, definition.statement
    if not statement.end:
        return None
    start = file.source.rfind(b"\n", 0, statement.start) + 1
    code = file.source[start : min(statement.end, start + _MAX_SOURCE_BYTES)]
    return Excerpt(
        file=definition.resolver.finder.relative_path(file.path),
        line=file.source.count(b"\n", 0, start) + 1,
        code=textwrap.dedent(code.decode(errors="ignore")),
    )
