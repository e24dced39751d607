"""Real files that use the measured packages: examples, tests, and other distributions' modules."""

import ast
import random
import tarfile
import tomllib
from importlib.metadata import distributions
from pathlib import Path, PurePosixPath

import httpx

from benchmarks.python.material import STANDARD, imported, imported_by, uv

_FOLDERS = {"doc", "docs", "examples", "t", "test", "tests"}
_MAX_FILE_BYTES = 100_000


def samples(material):
    """Each has its `source`, `filename` and `text`, and its project's `own` imports."""
    inputs = (material.settings, Path(__file__).read_text())
    return material.cached("files", inputs, lambda: list(_samples(material)))


def _samples(material):
    settings = material.settings
    measured = {
        module.partition(".")[0]
        for package, modules in material.modules.items()
        for module in modules
        if package != STANDARD
    }
    sources = {name: _archive_files(material, name) for name in settings["archives"]}
    sources |= {name: _installed_files(material, name) for name in settings["dependents"]}
    for source, files in sources.items():
        names = {part.removesuffix(".py") for path in files for part in path.parts}
        usable = []
        for path, content in sorted(files.items()):
            if source in settings["dependents"] or _FOLDERS & set(path.parts):
                sample = _sample(material, path, content, measured, names)
                usable += [sample | {"source": source}] if sample else []
        size = settings["files_per_source"]
        drawn = random.Random(source).sample(usable, min(len(usable), 2 * size))
        yield from _without_failing_imports(material, drawn)[:size]


def _sample(material, path, content, measured, project_names):
    """None unless it uses a measured package, and imports only what is installed or its own."""
    try:
        text = content.decode()
        imports = imported(text)
    except (SyntaxError, UnicodeDecodeError):
        return None
    unknown = imports - set(material.providers)
    if len(content) > _MAX_FILE_BYTES or not imports & measured or unknown - project_names:
        return None
    # Under its real name, a test inside a package would make that package the file's own code.
    filename = f"tests/{path.name}" if measured & set(path.parts[:-1]) else str(path)
    own = unknown | (imports & {PurePosixPath(filename).parts[0]})
    return {"filename": filename, "text": text, "own": sorted(own)}


def _without_failing_imports(material, drawn):
    """Some published files are out of date, and an error in those would be true."""
    statements = [
        {
            ast.unparse(node)
            for node in ast.parse(sample["text"]).body
            if imported_by(node) - set(sample["own"])
        }
        for sample in drawn
    ]
    failing = set(material.probe("failing_imports", sorted(set().union(*statements))))
    return [sample for sample, own in zip(drawn, statements, strict=True) if not own & failing]


def _installed_files(material, name):
    (site,) = material.python.parents[1].glob("lib/python*/site-packages")
    (distribution,) = distributions(name=name, path=[str(site)])
    return {path: path.read_binary() for path in distribution.files if path.suffix == ".py"}


def _archive_files(material, name):
    """The source archive is read, and neither built nor unpacked."""
    archive = material.cache / f"{name}.tar.gz"
    if not archive.exists():
        options = ("--no-deps", "--format", "pylock.toml", "--python", material.python)
        lock = tomllib.loads(uv("pip", "compile", *options, material.requirements))
        (url,) = (each["sdist"]["url"] for each in lock["packages"] if each["name"] == name)
        response = httpx.get(url, follow_redirects=True, timeout=120)
        archive.write_bytes(response.raise_for_status().content)
    with tarfile.open(archive) as tar:
        return {
            PurePosixPath(member.name.partition("/")[2]): tar.extractfile(member).read()
            for member in tar
            if member.isfile() and member.name.endswith(".py")
        }
