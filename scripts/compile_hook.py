"""The build hook that compiles the hot modules, if HATCH_BUILD_HOOK_ENABLE_MYPYC is set.

hatch-mypyc compiles in the checkout, where its binaries then hide every edit to their sources.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_IS_ENABLED = os.environ.get("HATCH_BUILD_HOOK_ENABLE_MYPYC", "").strip().lower() in ("1", "true")


class CompileHook(BuildHookInterface):
    def dependencies(self) -> list[str]:
        return self.config["compiler"] if _IS_ENABLED else []

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if not _IS_ENABLED:
            return
        if version == "editable":
            raise SystemExit("An editable install cannot be compiled. Leave out -e.")
        self._copy = tempfile.TemporaryDirectory()
        folder = Path(self._copy.name)
        shutil.copytree(Path(self.root, "src/refdesk"), folder / "refdesk")
        modules = [f"refdesk/{name}.py" for name in self.config["modules"]]
        # The libraries that the hot modules do not use are not installed.
        options = ["--ignore-missing-imports", "--follow-imports=silent"]
        environment = {"MYPYC_DEBUG_LEVEL": "0", "MYPYC_OPT_LEVEL": "2", **os.environ}
        command = [sys.executable, "-m", "mypyc", *options, *modules]
        subprocess.run(command, cwd=folder, env=environment, check=True)
        shutil.rmtree(folder / "build")
        for binary in folder.rglob(f"*{EXTENSION_SUFFIXES[0]}"):
            build_data["force_include"][str(binary)] = binary.relative_to(folder).as_posix()
        build_data |= {"pure_python": False, "infer_tag": True}

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if _IS_ENABLED:
            self._copy.cleanup()
