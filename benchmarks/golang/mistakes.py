"""Plants in real packages the compile errors that models make, one for each review."""

import json
import os
import random
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.golang.client import review, share
from benchmarks.golang.corpus import packages, without_comments_and_strings, writable_copy
from refdesk.cli.client.go_files import review_arguments
from refdesk.common.go_folders import go_files, module_root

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
    with tempfile.TemporaryDirectory() as scratch:
        for kind, root, file, line, arguments in (
            *_older_apis(tuning, Path(scratch)),
            *_planted(tuning, Path(scratch)),
        ):
            result = await review(client, **arguments)
            is_caught = any(
                (each["severity"], each["file"], each["line_number"]) == ("error", file, line)
                for each in result["findings"]
            )
            planted[kind] += 1
            caught[kind] += is_caught
            if tuning and not is_caught:
                print(f"  missed: {kind}: {root / file}:{line}: {result['findings'][:1]}")
    for kind, count in planted.items():
        print(f"  {kind}: {share(caught[kind], count)}")
    print(f"Planted compile errors caught at their line: {share(caught.total(), planted.total())}")


def _go(folder, *arguments):
    environment = os.environ | {"CGO_ENABLED": "0", "GOWORK": "off", "GOFLAGS": "-mod=mod"}
    command = ["go", *arguments]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def _older_apis(tuning, scratch):
    for path, *uses in _OLDER["tuning" if tuning else "held-out"]:
        root = Path(tempfile.mkdtemp(dir=scratch))
        _go(root, "mod", "init", "example.com/app").check_returncode()
        _go(root, "get", path).check_returncode()
        for use in uses:
            (root / "a.go").write_text(f'package app\n\nimport "{path}"\n\nvar _ = {use}\n')
            assert "a.go:5:" in _go(root, "build").stderr, use
            arguments = review_arguments(str(root), None, is_local=False)
            yield "an older major version's API", root, "a.go", 5, arguments


def _planted(tuning, scratch):
    """Two kinds in each package that builds. Only what the compiler refuses on that line counts."""
    for folder in packages(tuning):
        root = module_root(folder)
        copy = writable_copy(root, scratch)
        package = copy / folder.relative_to(root)
        if _go(package, "build", "-o", os.devnull).returncode:
            continue
        chance = random.Random(f"{root.name}/{folder.relative_to(root)}")
        arguments = review_arguments(str(folder), None, is_local=False)
        for kind in chance.sample(sorted(_KINDS), 2):
            for file, line, text in _candidates(package, kind, chance):
                (scratch / "planted").write_text(text)
                overlay = scratch / "overlay.json"
                overlay.write_text(json.dumps({"Replace": {str(file): str(scratch / "planted")}}))
                built = _go(
                    package, "build", "-mod=readonly", f"-overlay={overlay}", "-o", os.devnull
                )
                if re.search(rf"({re.escape(file.name)}|planted):{line}:", built.stderr):
                    name = file.relative_to(copy).as_posix()
                    files = [
                        each | {"content": text} if each["path"] == name else each
                        for each in arguments["files"]
                    ]
                    yield kind, root, name, line, arguments | {"files": files}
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
