"""Looks up every name in Go's own API files, and compares the release that added it."""

import re
from pathlib import Path

from benchmarks.client import call, share
from benchmarks.golang.client import go

_FEATURE = re.compile(
    r"pkg (?P<package>[^ ,]+)(?: \(\S+\))?, (?:"
    r"method \(\*?(?P<receiver>\w+)(?:\[.*?\])?\) (?P<method>\w+)"
    r"|type (?P<owner>\w+)(?:\[.*?\])? (?:struct|interface), "
    r"(?:embedded \*?(?:\w+\.)?)?(?P<member>[A-Z]\w*)"
    r"|(?:func|type|var|const) (?P<name>\w+))"
)


def _key(match):
    parts = match.group("receiver", "method", "owner", "member", "name")
    return match["package"], ".".join(filter(None, parts))


def first_releases(folder):
    """From (package, name) to the minor version of Go in which any platform first had it."""
    releases = {}
    for path in folder.glob("go1*.txt"):
        minor = int(path.stem.partition(".")[2] or 0)
        for line in path.read_text().splitlines():
            if (match := _FEATURE.match(line)) and "//deprecated" not in line:
                key = _key(match)
                releases[key] = min(minor, releases.get(key, minor))
    return releases


async def measure(client, tuning):
    folder = Path(go("env", "GOROOT").strip(), "api")
    releases = first_releases(folder)
    removed = set(map(_key, _FEATURE.finditer((folder / "except.txt").read_text())))
    exceptions = []
    for (package, name), minor in sorted(releases.items()):
        result = await call(client, "godoc", package_path=package, symbol_name=name)
        if not result["success"] or not result["text"].partition("\n")[0].endswith(f".{name}"):
            is_removed = (package, name) in removed
            exceptions.append(
                f"{package} {name}: {'removed from Go' if is_removed else 'not found'}"
            )
        elif result.get("added_in") != (f"go1.{minor}" if minor else None):
            exceptions.append(f"{package} {name}: {result.get('added_in')}, not go1.{minor}")
    print(f"API names found and dated: {share(len(releases) - len(exceptions), len(releases))}")
    for exception in exceptions:
        print(f"  {exception}")
