"""Runs inside the scratch environment, and says what is true at run time.

The arguments are a function's name and the file for its answer. Its input is JSON on stdin.
"""

import ast
import builtins
import importlib
import importlib.metadata
import inspect
import json
import pkgutil
import re
import sys
import traceback
import warnings
from contextlib import suppress
from pathlib import Path

_SIGNATURE = re.compile(r"(\w+ = )?[\w.]+\(.*(\)( *-+>.*| --)?|,)")
_LEADING_SIGNATURE = re.compile(r"^[\w.]+\(.*\) -+ ")
_GENERATED = re.compile(r"Alias for field number \d+|An enumeration\.")
# What a class inherits from these says as little about it as the docstring of `object`.
_MACHINERY = ("abc", "enum", "typing")


def providers(_):
    standard = {name: [] for name in sys.stdlib_module_names}
    return importlib.metadata.packages_distributions() | standard


def describe(packages):
    """For each package and module: its public names, `Class.member` too, with their docstrings."""
    return {
        package: {module: dict(_entries(importlib.import_module(module))) for module in modules}
        for package, modules in packages.items()
    }


def absent(paths):
    """Those of these `module:dotted.name` that are neither attributes nor sub-modules."""
    return [path for path in paths if not _exists(path)]


def failing_imports(statements):
    return [statement for statement in statements if run(statement)]


def run(code):
    """None if the code runs to its end. Otherwise its innermost failing line, and the error."""
    try:
        exec(compile(code, "<case>", "exec"), {"__name__": "__main__"})
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        line = [frame.lineno for frame in frames if frame.filename == "<case>"][-1]
        return {"line": line, "error": f"{type(error).__name__}: {error}"[:200]}
    return None


def _exists(path):
    for spelling in (path, path.replace(":", ".")):
        with suppress(Exception):
            pkgutil.resolve_name(spelling)
            return True
    return False


def _entries(module):
    for name in _public_names(module):
        value = getattr(module, name)
        is_class = inspect.isclass(value)
        yield name, {"is_class": is_class, **_docstring(value)}
        for member in dir(value) if is_class else ():
            if not member.startswith("_"):
                yield f"{name}.{member}", {"is_class": False, **_member_docstring(value, member)}


def _public_names(module):
    if hasattr(module, "__all__"):
        names = module.__all__
    else:
        foreign = _foreign_imports(module)
        names = [name for name in dir(module) if name not in foreign]
        names = [name for name in names if not inspect.ismodule(getattr(module, name, None))]
    return sorted({name for name in names if not name.startswith("_") and hasattr(module, name)})


def _foreign_imports(module):
    """What it takes from other packages. A private one, such as `_io`, is its own compiled part."""
    if not getattr(module, "__file__", "").endswith(".py"):
        return set()
    top = module.__name__.partition(".")[0]
    return {
        alias.asname or alias.name
        for node in ast.walk(ast.parse(Path(module.__file__).read_bytes()))
        if isinstance(node, ast.ImportFrom) and not node.level
        if node.module.partition(".")[0] != top and not re.match(r"_[a-z]", node.module)
        for alias in node.names
    }


def _docstring(value):
    """The first line of prose, and whether it is "own", "inherited" or from a "built-in" type."""
    if inspect.isclass(value):
        author = next(each for each in value.__mro__ if each.__doc__)
        if author is object or (author is not value and author.__module__ in _MACHINERY):
            return {}
        return _prose(author.__doc__, _origin(author, value))
    if inspect.ismodule(value) or value.__doc__ == type(value).__doc__:
        return {}
    # An alias such as `Optional[int]` passes on the docstring of what it is made from.
    return {} if type(value).__module__ in ("types", "typing") else _prose(value.__doc__, "own")


def _member_docstring(owner, name):
    for author in owner.__mro__:
        if name in vars(author):
            value = vars(author)[name]
            with suppress(Exception):
                # Some descriptors answer with their class, whose docstring is not theirs.
                value = value if (bound := getattr(author, name)) is author else bound
            is_routine = inspect.isroutine(value) or inspect.isdatadescriptor(value)
            if found := _docstring(value):
                # A class that is only the value of an attribute keeps its own origin.
                is_own = found["origin"] == "own"
                return found | {"origin": _origin(author, owner)} if is_own else found
            if value.__doc__ or not is_routine:
                break
    return {}


def _origin(author, owner):
    # Classes written in Rust often give "builtins" as their module.
    if author is vars(builtins).get(author.__name__):
        return "built-in"
    return "own" if author is owner else "inherited"


def _prose(docstring, origin):
    lines = inspect.cleandoc(docstring).splitlines() if isinstance(docstring, str) else []
    open_brackets = 0
    for line in map(str.strip, lines):
        if open_brackets > 0 or _SIGNATURE.fullmatch(line):
            open_brackets += line.count("(") - line.count(")")
        elif _GENERATED.fullmatch(line):
            break
        elif re.search(r"\w\W* \W*\w", line) and not line.startswith((".. ", "!!! ")):
            return {"prose": _LEADING_SIGNATURE.sub("", line), "origin": origin}
    return {}


def _refuse_network(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        raise RuntimeError("The benchmark's code must not use the network.")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    sys.addaudithook(_refuse_network)
    tasks = {task.__name__: task for task in (providers, describe, absent, failing_imports, run)}
    Path(sys.argv[2]).write_text(json.dumps(tasks[sys.argv[1]](json.load(sys.stdin))))
