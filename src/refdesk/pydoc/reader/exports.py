"""Which names a module offers, and which a star import takes from it."""

import re
from dataclasses import dataclass, replace

from refdesk.pydoc.reader import lazy, synthetic, typeshed
from refdesk.pydoc.reader.conditions import Condition, any_of
from refdesk.pydoc.reader.constants import value_of
from refdesk.pydoc.reader.scopes import END, Definition, Module, remembered

_MAKES_NAMES = re.compile(
    rb"\bglobals\(\)(?!\s*[,)]|\.(keys|items|get|copy)|:)|sys\.modules\[__name__\]"
    rb"|^\s*(exec\(|(locals|vars)\(\)(\[|\.update))",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Declared:
    """What `__all__` holds."""

    names: frozenset[str] = frozenset()
    exists: bool = False
    is_complete: bool = False


@remembered(Declared())
def declared(module: Module) -> Declared:
    if "__all__" not in module.scope.names:
        return Declared()
    value = value_of(module.scope, "__all__", END)
    items = value if isinstance(value, list) else [None]
    names = frozenset(each for each in items if isinstance(each, str) and each.isidentifier())
    is_complete = all(isinstance(each, str) and each.isidentifier() for each in items)
    return Declared(names, True, is_complete)


@remembered(frozenset())
def star_names(module: Module) -> frozenset[str]:
    listed, scope = declared(module), module.scope
    # A stub may leave names out.
    twin = None if module.location.is_standard else module.twin
    always = listed.names | (declared(twin).names if twin else frozenset())
    if listed.is_complete:
        return always
    names = {
        name
        for name, definitions in scope.names.items()
        if not module.file.is_stub or any(map(is_offered, definitions))
    }
    names.update(synthetic.global_names(module), *(_starred(star) for star in scope.stars))
    names.update(_imported_submodules(module))
    return always | {name for name in names - scope.deleted if not name.startswith("_")}


def star_condition(stars: list[Definition]) -> Condition:
    """When any of these star imports brings its name."""
    conditions = []
    for star in stars:
        source = source_of(star)
        inner = source.resolver.own(source.scope, star.name) if source else None
        own = inner.scope.condition_of(inner) if inner else star.condition
        conditions.append(own.within(star.condition))
    found = any_of(conditions)
    # In older versions, another branch may have brought the name from elsewhere.
    has_others = any(each.kind == "star" for each in stars[0].scope.outdated)
    return replace(found, since=0) if has_others else found


def is_offered(definition: Definition) -> bool:
    """Whether a stub lets others import a name, as the typing specification has it."""
    statement, module = definition.statement, definition.module
    if statement.kind not in ("import", "from") or statement.is_reexport:
        return True
    if definition.name in declared(module).names or definition.name == "__all__":
        return True
    # lazy_loader reads a stub's relative imports at run time.
    return statement.value.startswith(".") and bool(module.twin and lazy.loads_stub(module.twin))


@remembered(frozenset())
def public_names(module: Module) -> frozenset[str]:
    twin = None if module.location.is_standard else module.twin
    actual = twin or module
    # A stub knows more than an `__all__` that the module adds to as it loads.
    for each in (actual, module):
        # An empty one beside a stub is only filled as the module loads.
        if declared(each).is_complete and (declared(each).names or not module.file.is_stub):
            listed = declared(each).names | declared(actual).names
            return listed | lazy.served_names(actual, listed)
    scope = module.scope
    names = {name for name, each in scope.names.items() if any(map(_is_public, each))}
    names.update(synthetic.global_names(module), lazy.served_names(module, names))
    for source in (source_of(star) for star in scope.stars if _is_public(star)):
        # Where `__all__` is known in part, mere imports are unlikely to be the rest.
        if source:
            is_known_in_part = declared(source).exists and not declared(source).is_complete
            names |= public_names(source) if is_known_in_part else _without_foreign(source)
    names.update(_imported_submodules(module))
    names = {name for name in names - scope.deleted if not name.startswith("_")}
    return declared(module).names | names | (public_names(twin) if twin else frozenset())


@remembered(False)
def is_open(module: Module) -> bool:
    """Whether it can have names that its files do not show."""
    location = module.location
    if is_opaque(module) or "__getattr__" in module.scope.names:
        return True
    if module.twin and not location.is_standard and "__getattr__" in module.twin.scope.names:
        return True
    sources = map(source_of, module.scope.stars)
    return any(not each or (not declared(each).is_complete and is_open(each)) for each in sources)


@remembered(False)
def is_opaque(module: Module) -> bool:
    """Whether code of its own, other than a `__getattr__`, makes names that cannot be known."""
    file = module.file
    if file.outline.is_damaged or lazy.is_remade(module):
        return True
    return not file.is_stub and (
        module.location.is_compiled or bool(_MAKES_NAMES.search(file.source))
    )


@remembered(False)
def is_partial(module: Module) -> bool:
    """Whether a file that it takes names from could not be read."""
    sources = map(source_of, module.scope.stars)
    return module.file.outline.is_damaged or any(not each or is_partial(each) for each in sources)


def source_of(definition: Definition) -> Module | None:
    return definition.resolver.imported(definition.module.absolute(definition.statement.value))


def _starred(star: Definition) -> frozenset[str]:
    source = source_of(star)
    return star_names(source) if source else frozenset()


def _without_foreign(module: Module) -> frozenset[str]:
    """What a star import takes, but for what the module only imported from other packages."""
    foreign = {
        each.name
        for each in module.scope.definitions
        if each.is_import and module.absolute(each.statement.value).partition(".")[0] != module.top
    }
    return star_names(module) - (foreign - public_names(module))


def _is_public(definition: Definition) -> bool:
    module, statement = definition.module, definition.statement
    if definition.condition.is_type_only and "__getattr__" not in module.scope.names:
        return False
    if not definition.is_import:
        return "type_check_only" not in definition.decorator_names and not statement.context.loops
    if module.file.is_stub or statement.is_reexport:
        return is_offered(definition)
    top = module.absolute(statement.value).partition(".")[0]
    if statement.kind == "import" or (typeshed.is_standard(top) and top != module.top):
        return False
    if top.lstrip("_") != module.top.lstrip("_"):
        return _only_imports(module) and top != "typing_extensions"
    is_private_star = statement.kind == "star" and "._" in f".{statement.value}"
    # A module that makes `__all__` from `dir()` means to offer what it imports.
    is_gathering = bool(module.location.folders) or b"in dir()" in module.file.source
    return is_gathering or is_private_star or _only_imports(module)


@remembered(False)
def _only_imports(module: Module) -> bool:
    return all(
        each.is_import or each.name.startswith("_") or each.statement.kind == "call"
        for each in module.scope.definitions
    )


def _imported_submodules(module: Module) -> set[str]:
    """Importing from a sub-module binds its name in the package too."""
    prefix = f"{module.name}."
    imports = (each for each in module.scope.definitions if each.is_import)
    paths = (
        module.absolute(each.statement.value) for each in imports if not each.condition.is_type_only
    )
    names = {
        path.removeprefix(prefix).partition(".")[0] for path in paths if path.startswith(prefix)
    }
    return {name for name in names if module.resolver.module(prefix + name)}
