"""What a child process may inherit."""

import os

# What any program needs in order to start. Keys, tokens and service URLs stay behind.
_INHERITED = (
    "HOME",
    "LANG",
    "LD_LIBRARY_PATH",
    "LOCALAPPDATA",
    "PATH",
    "SYSTEMROOT",
    "TEMP",
    "TMP",
    "TMPDIR",
    "USERPROFILE",
)


def child_environment(*also: str) -> dict[str, str]:
    """The harmless part of this process's environment, and the variables named in `also`."""
    return {name: os.environ[name] for name in (*_INHERITED, *also) if name in os.environ}
