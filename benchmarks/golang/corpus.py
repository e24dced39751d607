"""Files and packages from real modules, and wrong API names to plant in the files."""

import json
import random
import re
import shutil
import string
import tempfile
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from benchmarks.golang.client import go
from refdesk.common.go_folders import go_files, packages_under

TUNING = (
    "github.com/fsnotify/fsnotify@v1.10.1",
    "github.com/gin-gonic/gin@v1.12.0",
    "github.com/mattn/go-sqlite3@v1.14.53",
    "github.com/modelcontextprotocol/go-sdk@v1.8.0",
    "github.com/samber/lo@v1.53.0",
    "github.com/sirupsen/logrus@v1.10.2",
    "github.com/spf13/cobra@v1.10.2",
    "go.etcd.io/bbolt@v1.5.0",
    "go.uber.org/zap@v1.28.0",
    "gorm.io/gorm@v1.31.2",
)
HELD_OUT = (
    "github.com/charmbracelet/bubbletea@v1.3.10",
    "github.com/go-chi/chi/v5@v5.5.0",
    "github.com/gorilla/websocket@v1.5.3",
    "github.com/jackc/pgx/v5@v5.13.0",
    "github.com/labstack/echo/v4@v4.16.6",
    "github.com/miekg/dns@v1.1.73",
    "github.com/prometheus/client_golang@v1.25.0",
    "github.com/rs/zerolog@v1.35.1",
    "github.com/spf13/afero@v1.15.0",
    "github.com/urfave/cli/v3@v3.14.0",
)
# With these there are enough packages, and programs as well as libraries.
MORE_TUNING = (
    "github.com/elazarl/goproxy@v1.9.5",
    "github.com/go-gorp/gorp/v3@v3.1.0",
    "github.com/gomodule/redigo@v1.9.3",
    "github.com/nsqio/nsq@v1.3.0",
    "github.com/pressly/goose/v3@v3.30.2",
    "github.com/schollz/croc/v10@v10.7.0",
    "miniflux.app/v2@v2.3.6",
)
MORE_HELD_OUT = (
    "github.com/emicklei/go-restful/v3@v3.14.0",
    "github.com/go-git/go-git/v5@v5.19.5",
    "github.com/gocolly/colly/v2@v2.3.0",
    "github.com/hashicorp/raft@v1.8.0",
    "github.com/lib/pq@v1.12.3",
    "github.com/minio/minio-go/v7@v7.4.1",
)
_PACKAGES = 100
_FILES_PER_MODULE = 20
_PLANTS_PER_FILE = 3
_NOT_CODE = re.compile(r'//.*|/\*[\s\S]*?\*/|`[^`]*`|"(?:\\.|[^"\\])*"|\'(?:\\.|[^\'\\])*\'')
_IMPORT = re.compile(r'^(?:import |\t)(?:(\w+) )?"([\w./-]+)"', re.MULTILINE)


@dataclass(frozen=True)
class Sample:
    name: str
    text: str
    module: str
    go_mod: str


@dataclass(frozen=True)
class Plant:
    line: int
    right: str
    wrong: str
    is_misspelling: bool


def downloaded(module):
    return Path(json.loads(go("mod", "download", "-json", module))["Dir"])


def writable_copy(root, scratch):
    copy = Path(tempfile.mkdtemp(dir=scratch), root.name)
    shutil.copytree(root, copy, copy_function=shutil.copyfile)
    for folder in (copy, *copy.rglob("*/")):
        folder.chmod(0o755)
    return copy


def packages(tuning):
    """Folders, taken from each module in turn."""
    queues = []
    for module in (*TUNING, *MORE_TUNING) if tuning else (*HELD_OUT, *MORE_HELD_OUT):
        folders = [folder for folder in packages_under(downloaded(module)) if go_files(folder)]
        queues.append(random.Random(module).sample(folders, len(folders)))
    return sorted(
        [folder for turn in zip_longest(*queues) for folder in turn if folder][:_PACKAGES]
    )


def without_comments_and_strings(text):
    return _NOT_CODE.sub(lambda match: re.sub(r"[^\n]", " ", match[0]), text)


def samples(modules):
    for module in modules:
        root = downloaded(module)
        files = [path for path in sorted(root.rglob("*.go")) if _is_compiled(path, root)]
        for path in random.Random(module).sample(files, _FILES_PER_MODULE):
            name = f"{module}/{path.relative_to(root)}"
            yield Sample(
                name, path.read_text(), module.split("@")[0], (root / "go.mod").read_text()
            )


def _is_compiled(path, root):
    skipped = any(part == "testdata" or part[0] in "._" for part in path.relative_to(root).parts)
    return not skipped and "build ignore" not in path.read_text() and path.stat().st_size < 500_000


def planted(sample):
    """The text with a few imported names made wrong. It finds them without a type checker."""
    chance = random.Random(sample.name)
    code = without_comments_and_strings(sample.text)
    sites = {code.count("\n", 0, site.start(1)) + 1: site for site in _sites(sample, code)}
    lines = sorted(chance.sample(sorted(sites), min(len(sites), _PLANTS_PER_FILE)), reverse=True)
    text, plants = sample.text, []
    for line in lines:
        # A wrong type in a function's signature hides what its members are from any compiler.
        signature = code.count("\n", 0, code.rfind("\nfunc ", 0, sites[line].start()) + 1) + 1
        if signature != line and signature in lines:
            continue
        right, is_misspelling = sites[line][1], chance.random() < 2 / 3
        wrong = _misspell(right, chance) if is_misspelling else right + "OrDefault"
        text = text[: sites[line].start(1)] + wrong + text[sites[line].end(1) :]
        plants.append(Plant(line, right, wrong, is_misspelling))
    return text, plants


def _sites(sample, code):
    """Names after a package, and after a parameter whose type comes from one."""
    for alias, path in _IMPORT.findall(sample.text):
        name = alias or re.sub(r"[./]v\d+$", "", path).rpartition("/")[2]
        if path.startswith(sample.module) or path == "C" or not name.isidentifier():
            continue
        if not _is_redeclared(name, code):
            yield from re.finditer(rf"(?<![\w.]){name}\.([A-Z]\w{{3,}})", code)
        for function in re.finditer(rf"^func .*[(,] ?(\w+) \*?{name}\.\w+[,)].*\{{$", code, re.M):
            start, end = function.end(), code.find("\n}", function.end())
            if not _is_redeclared(function[1], code[start:end]):
                member = re.compile(rf"(?<![\w.]){function[1]}\.([A-Z]\w{{3,}})")
                yield from member.finditer(code, start, end)


def _is_redeclared(name, code):
    return re.search(rf"(?<![\w.]){name}(, \w+)* (:=|[*\[A-Za-z])", code)


def _misspell(name, chance):
    """One slip, or two in a long name: a letter swapped, dropped, doubled or replaced."""
    wrong = name
    while wrong == name:
        for _ in range(2 if len(name) > 8 and chance.random() < 0.5 else 1):
            at = chance.randrange(1, len(wrong) - 1)
            pair = wrong[at : at + 2]
            letter = chance.choice(string.ascii_lowercase)
            slip = chance.choice([pair[::-1], pair[1], pair[0] + pair, letter + pair[1]])
            wrong = wrong[:at] + slip + wrong[at + 2 :]
    return wrong
