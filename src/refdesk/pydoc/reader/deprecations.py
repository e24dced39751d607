"""Whether a whole function, class or module is deprecated, and in which version it was added."""

import re
import textwrap
from collections.abc import Iterator

from refdesk.pydoc.reader import classes, lazy, signatures
from refdesk.pydoc.reader.api import UNEXPLAINED
from refdesk.pydoc.reader.constants import Evaluator
from refdesk.pydoc.reader.expressions import arguments, keyword, last_name, parse, parse_call
from refdesk.pydoc.reader.operations import UNKNOWN_TEXT
from refdesk.pydoc.reader.scopes import Definition, Entity, Module, Scope

_MAX_CHARS = 500
# Other decorators with such a word deprecate a way to call a function, or handle deprecations.
_DEPRECATES = re.compile(r"deprecat(ed?|ion)(_?\d+|\w*(func|function|method|class))?$", re.I)
_MAKES_OLD_ALIAS = re.compile(r"deprecated_?(function_?|method_?)?alias$", re.I)
_ONLY_HANDLES = re.compile(r"ignore|suppress|silence|filter|non_?dep|param|arg", re.I)
_ABOUT_THE_WHOLE = re.compile(
    r"$|(this|the) (function|method|class|module|property|attribute)\b"
    r"|(this|it) (is|was|has|will)\b|(will|to) be removed|(replaced|superseded) by|deprecated\b",
    re.IGNORECASE,
)
_ABOUT_A_PART = re.compile(
    r"\b(parameters?|arguments?|keywords?|kwargs?|options?|passing|values?|defaults?|behaviou?r"
    r"|support|calling|using|setting|specifying|when|if)\b",
    re.IGNORECASE,
)
_ABOUT_A_USE = re.compile(r"^[A-Z][a-z]+ing\s|\bdeprecated to\b|\bcurrently\b")
_WARNING = re.compile(r"Deprecat|FutureWarning|RemovedIn|Pandas\dWarning|warn_deprecated")


def deprecation(entity: Entity, doc: str) -> str:
    chain = entity.resolver.chain(entity)
    said = (text for each in chain for text in _in_code(each))
    text = next(filter(None, said), "") or _in_doc(chain[-1], doc)
    return textwrap.shorten(text, _MAX_CHARS, placeholder="…") if text else ""


def version_added(doc: str) -> str:
    """A note with further text is about some part of the object."""
    notes = _directives("versionadded", doc)
    return next((version for version, text in notes if not text and version[:1].isdigit()), "")


def _in_code(entity: Entity) -> Iterator[str]:
    if isinstance(entity, Module):
        yield from (_warning(each.scope) for each in (entity, entity.twin) if each)
        return
    if entity.served:
        yield lazy.notice(entity.module, entity.name)
        yield UNEXPLAINED * lazy.is_former(entity.module, entity.name)
    if entity.is_import:
        return
    call = parse_call(entity.statement.value) if entity.statement.kind == "assign" else None
    if call and _MAKES_OLD_ALIAS.search(last_name(call)):
        yield _message(list(map(Evaluator.at(entity).text, arguments(call))))
    for each in (entity, entity.resolver.target(entity.resolver.twin(entity))):
        if isinstance(each, Definition):
            yield _by_decorator(each)
            is_class = each.statement.kind == "class"
            function = classes.own_member(each, "__init__") if is_class else each
            if function and function.statement.kind == "def":
                start = function.statement.code_start
                head = function.module.file.source[
                    start : min(start + 1500, function.statement.end)
                ]
                yield _warning(function.body) if b"warn" in head else ""


def _by_decorator(definition: Definition) -> str:
    siblings = definition.scope.names.get(definition.name, [])
    overloads = [each for each in siblings if "overload" in each.decorator_names]
    messages = [_decorator_message(each) for each in overloads]
    if "overload" in definition.decorator_names:
        return messages[0] if all(messages) else ""
    return _decorator_message(definition) or (messages[0] if messages and all(messages) else "")


def _decorator_message(definition: Definition) -> str:
    for text, name in zip(definition.statement.decorators, definition.decorator_names, strict=True):
        if not _DEPRECATES.search(name) or _ONLY_HANDLES.search(name):
            continue
        call = parse_call(text)
        texts = list(map(Evaluator.at(definition).text, arguments(call))) if call else []
        keywords = [each.arg for each in call.keywords] if call else []
        if _parameter_names(definition).isdisjoint([*texts, *keywords]):
            other = Evaluator.at(definition).text(keyword(call, "alternative", "replacement"))
            return _message([*texts, f"Use {other} instead."] if other else texts)
    return ""


def _message(texts: list[str]) -> str:
    sentence = max((each for each in texts if " " in each.strip()), key=len, default="")
    version = next((each for each in texts if re.fullmatch(r"v?\d+(\.\w+)+", each)), "")
    since = f"Since {version}." if version and version not in sentence else ""
    return f"{since} {sentence}".strip() or UNEXPLAINED


def _warning(scope: Scope) -> str:
    """A warning that nothing but imports and assignments can come before."""
    for step in scope.definitions:
        statement = step.statement
        is_certain = not (statement.context.guards or statement.context.is_in_except)
        if statement.kind == "call" and is_certain and "warn" in last_name(parse(step.name)):
            call = parse_call(statement.value)
            names = [] if not call else [last_name(each) for each in (call, *arguments(call))]
            if call and any(map(_WARNING.search, names)):
                texts = map(Evaluator.at(step).text, arguments(call))
                return _message([each for each in texts if each.strip(f"{UNKNOWN_TEXT} ")])
        if scope.owner and not (step.is_import or (statement.kind == "assign" and is_certain)):
            break
    return ""


def _in_doc(target: Entity, doc: str) -> str:
    """Many a note is about one parameter or one use, so it must say that it is about the whole."""
    own_name = rf"(?<!\w){re.escape(target.name.rpartition('.')[2])}(?![\w.]\w)"
    for version, text in _directives("deprecated", doc):
        # What follows "use" names the replacement, which may well be a parameter.
        subject = re.split(r"(?i)(please )?\buse\b|\.\s|\bin favou?r\b", text)[0].strip()
        names_it = re.search(own_name, subject) and not _ABOUT_A_PART.search(subject)
        if (names_it or _ABOUT_THE_WHOLE.match(subject)) and not _ABOUT_A_USE.search(subject):
            opening = f"Since {version}." if version[:1].isdigit() else version
            return f"{opening} {text}".strip() or UNEXPLAINED
    return ""


def _directives(name: str, doc: str) -> Iterator[tuple[str, str]]:
    """The version and the text of each such note that is not indented under something else."""
    if f".. {name}::" not in doc:
        return
    for found in re.finditer(rf"^\.\. {name}:: *(\S*)(.*(?:\n+ .*)*)", doc, re.MULTILINE):
        yield found[1].rstrip(".:,"), " ".join(found[2].split())


def _parameter_names(definition: Definition) -> set[str]:
    is_class = definition.statement.kind == "class"
    function = classes.member(definition, "__init__") if is_class else definition
    if not function or function.statement.kind != "def":
        return set()
    return {each.name for each in signatures.parameters_of(function.statement)}
