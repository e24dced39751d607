"""The manuals that the questions are about, unpacked from Debian's packages."""

import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path

from platformdirs import user_cache_path


def unpacked(packages: Iterable[str]) -> Path:
    """A folder laid out as /usr/share is. Nothing is installed."""
    root = user_cache_path("refdesk") / "manuals"
    root.mkdir(parents=True, exist_ok=True)
    for package in sorted(set(packages)):
        marker = root / f"{package}.unpacked"
        if not marker.exists():
            with tempfile.TemporaryDirectory() as folder:
                subprocess.run(["apt-get", "download", "-qq", package], cwd=folder, check=True)
                (archive,) = Path(folder).glob("*.deb")
                subprocess.run(["dpkg", "-x", archive, root], check=True)
            marker.touch()
    return root / "usr/share"
