"""Plants in real packages the compile errors that models make, one for each review."""

import os
import random
import re
import tempfile
from collections import Counter
from itertools import chain, groupby
from pathlib import Path

from benchmarks.client import open_refdesk, share
from benchmarks.golang.client import go_in, review
from benchmarks.golang.corpus import packages, without_comments_and_strings, writable_copy
from refdesk.common.go_folders import go_files, module_root

_BUILD = ("build", "-mod=readonly", "-o", os.devnull)
# Each kind of mistake: where it can be made, and what is then written in place of the group.
_KINDS = {
    "wrong arguments": (
        r"(?<![\w.])(?!func )\w+\.[A-Z]\w+\(([\w.&]+, )",
        lambda right, chance: chance.choice(["", right * 2, "true, "]),
    ),
    "invented field or method": (
        r"\w\.([A-Z]\w+)\b|^\t+([A-Z]\w+): ",
        lambda right, chance: chance.choice(["Get{}", "{}Value", "{}WithContext"]).format(right),
    ),
    "invented package": (
        r'^(?:import |\t)(?:\w+ )?"([\w./-]+)"$',
        lambda right, chance: right + chance.choice(["/util", "/types", "/helpers"]),
    ),
    "invented sibling name": (
        r"(?<![\w.])(?<!func )(?<!\) )([a-z]+[A-Z]\w+)\(",
        lambda right, chance: chance.choice(["{}Internal", "{}s", "do{}"]).format(right),
    ),
}
# A package of one major version, and a use of what only an earlier one had.
_OLDER = {
    "tuning": (
        ("github.com/golang-jwt/jwt/v5", "jwt.StandardClaims{}", "jwt.ValidationError{}"),
        (
            "github.com/redis/go-redis/v9",
            "redis.Options{IdleTimeout: 1}",
            "new(redis.Client).Ping()",
        ),
    ),
    "held-out": (
        ("github.com/jackc/pgx/v5", "pgx.ConnConfig{LogLevel: 1}", "new(pgx.Conn).QueryFunc"),
        ("github.com/urfave/cli/v3", "cli.App{}", "cli.NewApp()", "cli.StringFlag{EnvVars: nil}"),
        ("github.com/minio/minio-go/v7", "minio.NewV4", 'new(minio.Client).MakeBucket("a", "b")'),
        ("github.com/cenkalti/backoff/v5", "backoff.WithMaxRetries", "backoff.RetryNotify"),
        ("github.com/labstack/echo/v4", "new(echo.Echo).SetDebug", "new(echo.Echo).Run"),
        ("github.com/hashicorp/golang-lru/v2", "lru.NewARC", "lru.Cache{}"),
    ),
}


async def measure(client, tuning):
    planted, caught = Counter(), Counter()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for root, plants in chain(_older_apis(tuning, scratch), _in_modules(tuning, scratch)):
            async with open_refdesk(root) as inside:
                for kind, file, line in plants:
                    result = await review(inside, path=str(file.parent))
                    place = {"file": file.relative_to(root).as_posix(), "line_number": line}
                    wanted = (place | {"severity": "error"}).items()
                    is_caught = any(wanted <= each.items() for each in result["findings"])
                    planted[kind] += 1
                    caught[kind] += is_caught
                    if tuning and not is_caught:
                        print(f"  missed: {kind}: {file}:{line}: {result['findings'][:1]}")
    for kind, count in planted.items():
        print(f"  {kind}: {share(caught[kind], count)}")
    print(f"Planted compile errors caught at their line: {share(caught.total(), planted.total())}")


def _is_refused(file, line):
    return f"{file.name}:{line}:" in go_in(file.parent, *_BUILD).stderr


def _older_apis(tuning, scratch):
    def plants(root, path, uses):
        for use in uses:
            (root / "a.go").write_text(f'package app\n\nimport "{path}"\n\nvar _ = {use}\n')
            assert _is_refused(root / "a.go", 5), use
            yield "an older major version's API", root / "a.go", 5

    for path, *uses in _OLDER["tuning" if tuning else "held-out"]:
        root = Path(tempfile.mkdtemp(dir=scratch))
        go_in(root, "mod", "init", "example.com/app").check_returncode()
        go_in(root, "get", path).check_returncode()
        yield root, plants(root, path, uses)


def _in_modules(tuning, scratch):
    for root, folders in groupby(packages(tuning), key=module_root):
        copy = writable_copy(root, scratch)
        yield copy, _plants(copy, [folder.relative_to(root) for folder in folders])


def _plants(root, folders):
    """Two kinds in each package that builds. Only what the compiler refuses on that line counts."""
    for folder in folders:
        if go_in(root / folder, "test", "-c", "-vet=off", "-o", os.devnull).returncode:
            continue
        chance = random.Random(f"{root.name}/{folder}")
        for kind in chance.sample(sorted(_KINDS), 2):
            for file, line, text in _candidates(root / folder, kind, chance):
                original = file.read_bytes()
                file.write_text(text)
                if is_refused := _is_refused(file, line):
                    yield kind, file, line
                file.write_bytes(original)
                if is_refused:
                    break


def _candidates(package, kind, chance):
    pattern, mistake = _KINDS[kind]
    sites = []
    for file in go_files(package):
        text = file.read_text()
        code = text if kind == "invented package" else without_comments_and_strings(text)
        if not file.name.endswith("_test.go"):
            sites += [(file, text, site) for site in re.finditer(pattern, code, re.MULTILINE)]
    for file, text, site in chance.sample(sites, min(len(sites), 5)):
        start, end = site.span(site.lastindex)
        wrong = mistake(text[start:end], chance)
        yield file, text.count("\n", 0, start) + 1, text[:start] + wrong + text[end:]
