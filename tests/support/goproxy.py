"""A Go module proxy in a folder, which `go` reads through a file:// URL."""

import json
import re
import zipfile
from urllib.parse import unquote

from tests.support.origin import Reply


class GoProxy:
    def __init__(self, folder):
        self.folder = folder
        self.url = folder.as_uri()

    def publish(self, path, version, files, go_mod="go 1.22\n"):
        """`go_mod` is all that follows the word `module` and the path. Gives the archive."""
        escaped = re.sub(r"[A-Z]", lambda capital: "!" + capital[0].lower(), path)
        folder = self.folder / escaped / "@v"
        folder.mkdir(parents=True, exist_ok=True)
        files = {"go.mod": f"module {path}\n{go_mod}", **files}
        with (folder / "list").open("a") as versions:
            versions.write(f"{version}\n")
        (folder / f"{version}.info").write_text(json.dumps({"Version": version}))
        (folder / f"{version}.mod").write_text(files["go.mod"])
        with zipfile.ZipFile(folder / f"{version}.zip", "w") as archive:
            for name, text in files.items():
                archive.writestr(f"{path}@{version}/{name}", text)
        return folder / f"{version}.zip"

    def answer(self, request):
        """For an Origin, which then serves the folder over HTTP."""
        file = self.folder / unquote(request.path).lstrip("/")
        if file.is_file():
            return Reply(file.read_bytes(), content_type="application/octet-stream")
        return not_found("module does not exist")


def not_found(reason):
    """The public proxy's 404. It is also the answer when its own fetch fails."""
    return Reply(f"not found: {reason}", 404, "text/plain; charset=UTF-8")
