"""A repository's README and documentation files, for research on it."""

import asyncio
from contextlib import suppress
from urllib.parse import quote

from pydantic import BaseModel, RootModel

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.sites import Documentation
from refdesk.extractor.sites.calls import Api, Calls, Reply
from refdesk.extractor.sites.github import api
from refdesk.extractor.sites.github.addresses import RAW_HOST, Place, refs_and_paths, web_url

_RAW = Api(RAW_HOST, accept="text/plain")
_README_NAMES = ("README.md", "README.rst", "readme.md", "README", "Readme.md")
# The rest of the time is for the README, should the API hang.
_API_SHARE = 0.6

# A ref and a folder. An empty ref is the default branch.
Choice = tuple[str, str]


class _Files(BaseModel):
    paths: list[str]
    folder: str
    total: int
    has_folder: bool
    truncated: bool


def choices_at(place: Place) -> list[Choice]:
    """Empty for a page that is not about files. A file stands for its folder."""
    match place.rest:
        case []:
            return [("", "")]
        case ["tree", *segments]:
            return list(refs_and_paths(segments))
        case ["blob", *segments]:
            is_file = len(segments) > 1 and "." in segments[-1][1:]
            return list(refs_and_paths(segments[:-1] if is_file else segments))
    return []


async def documents_at(calls: Calls, place: Place) -> Documentation | None:
    choices = choices_at(place)
    return (await documents(calls, place.repository, choices))[0] if choices else None


async def documents(calls: Calls, name: str, choices: list[Choice]) -> tuple[Documentation, Choice]:
    """The files at the first choice that exists, and that choice. Raises `not_found`."""
    deadline, most_requests = calls.deadline, calls.most_requests
    now = asyncio.get_running_loop().time()
    calls.deadline, calls.most_requests = now + (deadline - now) * _API_SHARE, most_requests - 1
    choices = list(choices)
    try:
        return await _from_api(calls, name, choices)
    except RefdeskError as error:
        if error.code is Code.NOT_FOUND:
            raise
        failure = error
    finally:
        calls.deadline, calls.most_requests = deadline, most_requests
    cause = f"GitHub's API did not list the repository's files. {failure.message}"
    with suppress(RefdeskError):
        if found := await _from_readme(calls, name, choices, cause):
            return found
    raise RefdeskError(failure.code, f"{cause} No README was found either.", failure.details)


async def _from_api(calls: Calls, name: str, choices: list[Choice]) -> tuple[Documentation, Choice]:
    """Removes each choice that proves not to exist."""
    while choices:
        ref, folder = choices[0]
        if not ref and (about := await api.get(calls, api.JSON, name, "")):
            found = await calls.pick(about, api.Repository)
            name, ref = found.full_name, found.default_branch
        files = await _files(calls, name, ref, folder) if ref else None
        if files and (files.has_folder or files.truncated):
            return _listed(name, ref, files), choices[0]
        del choices[0]
    advice = "" if calls.has_token else " A private one needs REFDESK_GITHUB_TOKEN."
    message = f"GitHub has no repository {name}, or no such branch, tag or folder in it.{advice}"
    raise RefdeskError(Code.NOT_FOUND, message)


async def _files(calls: Calls, name: str, ref: str, folder: str) -> _Files | None:
    async def files_in(tree: Reply, is_subtree: bool) -> _Files:
        replies = [("tree", tree)]
        return await calls.work(
            _Files, "github tree", replies, folder=folder, is_subtree=is_subtree
        )

    if not (tree := await api.get(calls, api.JSON, name, f"git/trees/{ref}", recursive=1)):
        return None
    files = await files_in(tree, is_subtree=False)
    if files.truncated and folder:
        # git's `REF:PATH` works here too, but GitHub does not promise that.
        with suppress(RefdeskError):
            path = f"git/trees/{ref}:{folder}"
            if subtree := await api.get(calls, api.JSON, name, path, recursive=1):
                return await files_in(subtree, is_subtree=True)
    return files


def _listed(name: str, ref: str, files: _Files) -> Documentation:
    url, warnings = web_url(name, "tree", ref, files.folder), []
    if files.truncated:
        warnings.append(
            "GitHub lists only a part of a repository this large, so files may be missing."
        )
    if len(files.paths) < files.total:
        warnings.append(
            f"Only the first {len(files.paths):,} of {files.total:,} documentation files were "
            "considered. Name a folder to narrow them."
        )
    if not files.paths:
        message = " ".join([f"No README or documentation file was found in {url} .", *warnings])
        raise RefdeskError(Code.NOT_FOUND, message)
    pages = tuple(web_url(name, "blob", ref, path) for path in files.paths)
    return Documentation(url=url, pages=pages, warnings=tuple(warnings))


async def _from_readme(
    calls: Calls, name: str, choices: list[Choice], cause: str
) -> tuple[Documentation, Choice] | None:
    """The raw host has no quota, and itself tells a ref from the path that follows it."""
    for readme in _README_NAMES:
        tried = set()
        for choice in choices:
            ref, folder = choice[0] or "HEAD", choice[1]
            path = "/".join(filter(None, [name, ref, folder, readme]))
            if path in tried:
                continue
            tried.add(path)
            reply = await calls.get(_RAW, f"/{quote(path)}")
            if reply.status == 404:
                continue
            values = {"folder": folder, "blob_url": web_url(name, "blob", ref)}
            replies = [("readme", reply.checked())]
            linked = await calls.work(RootModel[list[str]], "github readme", replies, **values)
            pages = [web_url(name, "blob", ref, folder, readme)]
            pages += [web_url(name, "blob", ref, one) for one in linked.root]
            found = Documentation(
                url=web_url(name, "tree", ref, folder),
                pages=tuple(dict.fromkeys(pages)),
                warnings=(f"{cause} So only its README and the files that it links to were seen.",),
            )
            return found, choice
    return None
