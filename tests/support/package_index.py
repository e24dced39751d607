"""A loopback Python package index, which a test fills with generated wheels and source archives."""

import hashlib
import html
import io
import os
import re
import tarfile
import zipfile
from contextlib import contextmanager

import pytest
from packaging.utils import canonicalize_name

from tests.support.origin import Origin, Reply

_JSON = "application/vnd.pypi.simple.v1+json"


def metadata(name, version, requires=(), requires_python="", summary="", readme=""):
    fields = [("Metadata-Version", "2.2"), ("Name", name), ("Version", version)]
    fields += [("Summary", summary), ("Requires-Python", requires_python)]
    fields += [("Requires-Dist", requirement) for requirement in requires]
    return "".join(f"{key}: {value}\n" for key, value in fields if value) + f"\n{readme}"


def wheel_files(name, version, files, **fields):
    """`files` and the .dist-info folder that goes with them."""
    info = f"{_escaped(name)}-{version}.dist-info"
    files = {f"{info}/METADATA": metadata(name, version, **fields), **files}
    return files | {f"{info}/RECORD": "".join(f"{path},,\n" for path in files)}


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return buffer.getvalue()


def tarred(files):
    """A value is text, bytes, or a TarInfo for a member that has no content."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for path, content in files.items():
            if isinstance(content, tarfile.TarInfo):
                content.name = path
                archive.addfile(content)
            else:
                data = content.encode() if isinstance(content, str) else content
                member = tarfile.TarInfo(path)
                member.size = len(data)
                archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def write_files(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(text.encode() if isinstance(text, str) else text)
    return folder


def make_environment(folder, python_version="3.12"):
    """A virtual environment without an interpreter. Gives its site-packages."""
    write_files(folder, {"pyvenv.cfg": f"version = {python_version}.1\n"})
    site_packages = folder / "lib" / f"python{python_version}" / "site-packages"
    site_packages.mkdir(parents=True)
    return site_packages


def install(site_packages, name, version, files, **fields):
    write_files(site_packages, wheel_files(name, version, files, **fields))


class PackageIndex(Origin):
    """`with PackageIndex() as index, index.as_default():` makes it the only one that is asked."""

    def __init__(self, speaks_json=True, allows_ranges=True):
        super().__init__()
        self.index_url = f"{self.url}/simple/"
        self.variables = {
            "PIP_INDEX_URL": self.index_url,
            "PIP_CONFIG_FILE": os.devnull,
            "UV_NO_CONFIG": "1",
            "NO_PROXY": "127.0.0.1",
        }
        self._speaks_json = speaks_json
        self._allows_ranges = allows_ranges
        self._files = {}

    @contextmanager
    def as_default(self):
        """Sets the process's environment, and hides the index settings of whoever runs the test."""
        with pytest.MonkeyPatch.context() as patch:
            for name in list(os.environ):
                if name.startswith(("PIP_", "UV_", "CONDA_")) or name == "VIRTUAL_ENV":
                    patch.delenv(name)
            for name, value in self.variables.items():
                patch.setenv(name, value)
            yield self

    def publish(self, name, version, files, tag="py3-none-any", yanked=False, **fields):
        """Adds a wheel. `fields` are those of `metadata`."""
        content = zipped(wheel_files(name, version, files, **fields))
        filename = f"{_escaped(name)}-{version}-{tag}.whl"
        self.publish_file(name, filename, content, yanked, fields.get("requires_python"))

    def publish_source(self, name, version, files, **fields):
        files = {"PKG-INFO": metadata(name, version, **fields), **files}
        content = tarred({f"{name}-{version}/{path}": text for path, text in files.items()})
        filename = f"{name}-{version}.tar.gz"
        self.publish_file(name, filename, content, False, fields.get("requires_python"))

    def publish_file(self, name, filename, content, yanked=False, requires_python=None):
        """Gives the file's entry on the project's page, which a test may change."""
        name = canonicalize_name(name)
        entry = {
            "filename": filename,
            "url": f"../../files/{filename}",
            "hashes": {"sha256": hashlib.sha256(content).hexdigest()},
            "requires-python": requires_python,
            "yanked": yanked,
        }
        self._files.setdefault(name, []).append(entry)
        self.serve(f"/simple/{name}/", lambda request: self._page(name, request))
        self.serve(f"/files/{filename}", lambda request: self._download(content, request))
        return entry

    @property
    def names_asked(self):
        return [each.path.split("/")[2] for each in self.requests if "/simple/" in each.path]

    @property
    def downloads(self):
        return [each.path.split("/")[2] for each in self.requests if "/files/" in each.path]

    def _page(self, name, request):
        if self._speaks_json and _JSON in request.headers.get("accept", ""):
            reply = Reply.json({"meta": {"api-version": "1.0"}, "files": self._files[name]})
            reply.content_type = _JSON
            return reply
        return Reply("".join(map(_link, self._files[name])))

    def _download(self, content, request):
        wanted = re.fullmatch(r"bytes=(\d+)-(\d+)", request.headers.get("range", ""))
        if not (wanted and self._allows_ranges):
            return Reply(content, content_type="application/octet-stream")
        start, end = int(wanted[1]), min(int(wanted[2]), len(content) - 1)
        headers = {"content-range": f"bytes {start}-{end}/{len(content)}"}
        return Reply(content[start : end + 1], 206, "application/octet-stream", headers)


def _link(entry):
    attributes = {"href": f"{entry['url']}#sha256={entry['hashes']['sha256']}"}
    if entry["requires-python"]:
        attributes["data-requires-python"] = entry["requires-python"]
    if entry["yanked"]:
        attributes["data-yanked"] = "" if entry["yanked"] is True else entry["yanked"]
    text = " ".join(f'{key}="{html.escape(value)}"' for key, value in attributes.items())
    return f"<a {text}>{entry['filename']}</a><br>"


def _escaped(name):
    return canonicalize_name(name).replace("-", "_")
