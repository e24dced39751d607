"""A review request, checked and made regular."""

from dataclasses import dataclass, replace
from pathlib import Path

from refdesk.apis.review.request import (
    UNNAMED,
    CodeFiles,
    check_request,
    lone_text,
    tidy_name,
)
from refdesk.common.errors import refusal
from refdesk.common.language_service import ReviewRequest
from refdesk.godoc.packages.gomod import GoMod, go_minor, is_import_path, parse_go_mod, read_go_mod
from refdesk.godoc.packages.project import Project, ProjectFinder, choices_of
from refdesk.godoc.review.code import implied_module, is_fragment, sent_files
from refdesk.godoc.review.project_code import ProjectCode
from refdesk.godoc.toolchain.go import Toolchain


@dataclass(frozen=True)
class Submission:
    code: CodeFiles
    hint: str
    model_name: str
    # The path of the code's own module, or empty if nothing tells it.
    module: str
    # The source to use for each module.
    project: Project
    # Whether there is a go.mod that should require all that the code imports.
    has_go_mod: bool
    go_mod_faults: list[str]
    # The Go version to judge by, and whether go_version gave it.
    minor: int
    is_explicit: bool
    # Each thing that names a Go version, with that version.
    asked_minors: dict[str, int]


def read_submission(
    request: ReviewRequest, toolchain: Toolchain, working_directory: Path | None
) -> Submission:
    """Without a `working_directory`, no file of this machine's is read."""
    request = check_request(request, "go_mod")
    go_mod = _given_go_mod(request.go_mod)
    if request.files:
        code, sent = sent_files(request.files)
        go_mod = go_mod if request.go_mod.strip() else _given_go_mod(sent)
    else:
        code = _named_code(request, go_mod, working_directory)
    local = ProjectFinder(code.root or working_directory).current()
    project = _chosen(go_mod, local)
    module = go_mod.module
    if code.is_whole and not module:
        module = _own_module(code, project, local, toolchain)
    if code.is_whole and go_mod == GoMod() and module in local.own_modules:
        go_mod = read_go_mod(Path(local.pins[module].directory or "", "go.mod"))
    is_local = go_mod.module in ("", *local.own_modules)

    explicit = request.go_version.strip()
    version = explicit or go_mod.go
    minor = go_minor(version) if version else toolchain.minor
    if minor is None:
        raise refusal(f"The Go version must look like 1.22, not {version[:50]!r}.")
    asked = {"go_mod": go_mod.newest_minor, "your project": local.go_minor if is_local else 0}
    return Submission(
        code=code,
        hint=request.hint,
        model_name=request.model_name,
        module=module if is_import_path(module) else "",
        project=project,
        has_go_mod=bool(go_mod.module or (go_mod == GoMod() and local.own_modules)),
        go_mod_faults=go_mod.faults,
        minor=minor,
        is_explicit=bool(explicit),
        asked_minors={"go_version": minor} if explicit else asked,
    )


def _given_go_mod(text: str) -> GoMod:
    go_mod = parse_go_mod(text)
    if text.strip() and go_mod == GoMod():
        raise refusal("'go_mod' must be the text of a go.mod file, with go or require lines.")
    return go_mod


def _named_code(request: ReviewRequest, go_mod: GoMod, working_directory: Path | None) -> CodeFiles:
    if request.path:
        if working_directory is None:
            raise refusal(
                "'path' works only over stdio: this server cannot see your files. "
                "Send their text as 'files', with go.mod."
            )
        return ProjectCode(working_directory).at_path(request.path)
    text = lone_text(request.file_content, "Go", ".go")
    if not request.filename:
        return CodeFiles({UNNAMED: text})
    name = tidy_name(request.filename, ".go")
    if not name.endswith(".go"):
        raise refusal(f"Only Go is reviewed, and 'filename' does not end in .go: {name[:200]}")
    if working_directory and not is_fragment(text):
        code = ProjectCode(working_directory).around(name, text)
        if code and code.root and go_mod.module in ("", read_go_mod(code.root / "go.mod").module):
            return code
    return CodeFiles({name: text})


def _chosen(go_mod: GoMod, local: Project) -> Project:
    """The project that the server runs in counts, unless go_mod describes another."""
    if go_mod == GoMod():
        return local
    project = choices_of(go_mod)
    if go_mod.module not in local.own_modules:
        return project
    on_disk = {path: pin for path, pin in local.pins.items() if pin.directory}
    unfollowed = tuple(path for path in project.unfollowed if path not in on_disk)
    return replace(project, pins=project.pins | on_disk, unfollowed=unfollowed)


def _own_module(code: CodeFiles, project: Project, local: Project, toolchain: Toolchain) -> str:
    if code.root:
        return read_go_mod(code.root / "go.mod").module
    standard = [folder.name for folder in (toolchain.root / "src").iterdir()]
    foreign = {*standard, *project.pins} - set(local.own_modules)
    implied = implied_module(code.reviewed | code.others, foreign)
    return implied or next(iter(project.own_modules), "")
