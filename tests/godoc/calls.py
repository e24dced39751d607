"""Short ways to call the two tools and the checks."""

from refdesk.common.settings import Settings
from refdesk.godoc.service import open_go_service
from tests.support.gateway import fail, succeed


async def godoc(client, package_path, symbol_name=None, **more):
    return await succeed(
        client, "godoc", package_path=package_path, symbol_name=symbol_name, **more
    )


async def godoc_error(client, package_path, symbol_name=None, **more):
    return await fail(client, "godoc", package_path=package_path, symbol_name=symbol_name, **more)


async def review(client, code, **more):
    return await succeed(client, "code_review", file_content=code, **more)


async def review_files(client, files, **more):
    sent = [{"path": path, "content": content} for path, content in files.items()]
    return await succeed(client, "code_review", files=sent, **more)


async def review_path(client, path, **more):
    return await succeed(client, "code_review", path=path, **more)


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


async def check_model(**variables):
    async with open_go_service(Settings.from_environment(variables), None) as service:
        return await service.check_model()


async def go_health():
    async with open_go_service(Settings(), None) as service:
        return await service.health()


def found(result, **wanted):
    """The findings whose fields have these values."""
    return [finding for finding in result["findings"] if wanted.items() <= finding.items()]


def lines(result, **wanted):
    return [finding["line_number"] for finding in found(result, **wanted)]


def places(result, **wanted):
    return [f"{each['file']}:{each['line_number']}" for each in found(result, **wanted)]


def warnings(result):
    return " ".join(result.get("warnings", []))


def replace_linter(cache, script):
    (program,) = cache.glob("bin/linter-*")
    program.unlink()
    program.write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)
