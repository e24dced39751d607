"""Which folder a `site` stands for, and which steps of a path name a version or a language."""

import re
from urllib.parse import urljoin, urlsplit

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.folders import address_in, folder_of
from refdesk.common.urls import named, normalize_url

_PACKAGE = re.compile(r"(pypi|npm)\s*:\s*(\S.{0,299})", re.I)
_HOST_FIRST = re.compile(r"[\w-]+(?:\.[\w-]+)+(?::\d+)?(?:/|$)")
_FILE = re.compile(r"\.(?:[sx]?html?|mdx?|rst|txt|php|aspx?|jsp|pdf|xml|json|ipynb)$", re.I)
_NUMBERED = re.compile(
    r"(?:[a-z]+[-_@]v?(?=\d+\.\d)|v)?(\d+(?:\.\d+)*)(?:\.x)*(?:[-.]?(?:a|b|rc|alpha|beta|dev)[.\d]*)?",
    re.I,
)
_NAMED_VERSIONS = (
    "latest",
    "stable",
    "current",
    "dev",
    "devel",
    "main",
    "master",
    "next",
    "nightly",
)
_LANGUAGE = re.compile(
    r"(?:ar|cs|da|de|el|en|es|fa|fi|fr|he|hu|id|it|ja|ko|nl|pl|pt|ro|ru|sv|th|tr|uk|vi|zh)"
    r"(?:[-_][a-z]{2,4})?",
    re.I,
)
_LANGUAGE_IN_NAME = re.compile(rf"\.({_LANGUAGE.pattern})(?=\.html$)", re.I)
_LOCAL = re.compile(r"(?:localhost|[\d.]+)(?:[:/]|$)|[\w.-]+:(?!8?443\b)\d+(?:/|$)", re.I)


def site_name(text: str) -> str:
    """The `site` argument in one spelling. Raises `ValueError`."""
    if package := _PACKAGE.fullmatch(text):
        return f"{package[1].lower()}:{package[2]}"
    text = text.removeprefix("site:")
    if _LOCAL.match(text) or _HOST_FIRST.match(text):
        text = f"http://{text}" if _LOCAL.match(text) else f"https://{text}"
    try:
        if "://" in text:
            return normalize_url(text.removesuffix("*"))
    except ValueError as error:
        raise ValueError(f"'site' is not a usable URL: {error}") from error
    raise ValueError(
        "'site' must be a URL, such as https://github.com/OWNER/REPO, pypi:NAME or npm:NAME"
    )


def is_edition(step: str) -> bool:
    """Whether this step of a path names one version or one language of a manual."""
    return step in _NAMED_VERSIONS or bool(_NUMBERED.fullmatch(step) or _LANGUAGE.fullmatch(step))


def editions_in(url: str, folder: str) -> list[str]:
    """Among its folders below `folder`. The last step names a page, as in `/releases/4.2/`."""
    steps = url.partition("?")[0].removesuffix("/").split("/")
    in_name = _LANGUAGE_IN_NAME.findall(steps[-1])
    return [*filter(is_edition, steps[folder.count("/") : -1]), *in_name]


def without_editions(url: str, folder: str) -> str:
    """The same for one page in each of its versions and languages."""
    *steps, name = url.removesuffix("/").split("/")[folder.count("/") - 1 :]
    return "/".join([*(x for x in steps[1:] if not is_edition(x)), _LANGUAGE_IN_NAME.sub("", name)])


def as_folder(url: str) -> str:
    """The folder that a file is in, or `url` itself taken as one."""
    parts = urlsplit(url)
    if parts.path.endswith("/") or _FILE.search(parts.path):
        return folder_of(url)
    return parts._replace(path=f"{parts.path}/", query="", fragment="").geturl()


def is_top(folder: str) -> bool:
    """The top of a site, or of a version or a language, must not be left."""
    last = urlsplit(folder).path.split("/")[-2]
    return not last or is_edition(last)


def is_file(url: str) -> bool:
    """Any other address, such as `/guide/install/`, may be a folder or a page in the one above."""
    return bool(_FILE.search(urlsplit(url).path))


def check_forward(asked: str, target: str) -> None:
    """Raises if `asked` names a version, and the site offers another in its place."""
    offered = [x[1] + "." for x in map(_NUMBERED.fullmatch, _steps(target)) if x]
    for version in filter(None, map(_NUMBERED.fullmatch, _steps(asked))):
        if not any(each.startswith(f"{version[1]}.") for each in offered):
            message = (
                f"{named(asked)} forwards to {named(target)}, which is not version {version[1]}."
            )
            raise RefdeskError(Code.NOT_FOUND, f"{message} If that will do, give it as 'site'.")


def start_after_forward(asked: str, final: str) -> str:
    """What to take for the `site`, now that `asked` has led to the page at `final`."""
    folder, steps = as_folder(asked), _steps(final)
    last_edition = max((n for n, x in enumerate(steps, 1) if is_edition(x)), default=0)
    edition = urljoin(final, "/" + "".join(f"{step}/" for step in steps[:last_edition]))
    if address_in(folder, final):
        # The site may have changed the scheme or the spelling of the host.
        is_deeper = last_edition > len(_steps(asked))
        return edition if is_deeper else urljoin(final, urlsplit(asked).path)
    return edition if last_edition and is_top(folder) else final


def _steps(url: str) -> list[str]:
    return urlsplit(as_folder(url)).path.split("/")[1:-1]
