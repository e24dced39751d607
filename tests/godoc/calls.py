"""Short ways to call the two tools."""

from tests.support.gateway import fail, succeed


async def godoc(client, package_path, symbol_name=None, **more):
    return await succeed(
        client, "godoc", package_path=package_path, symbol_name=symbol_name, **more
    )


async def godoc_error(client, package_path, symbol_name=None, **more):
    return await fail(client, "godoc", package_path=package_path, symbol_name=symbol_name, **more)


async def review(client, code, **more):
    return await succeed(client, "code_review", file_content=code, **more)


def found(result, **wanted):
    """The findings whose fields have these values."""
    return [finding for finding in result["findings"] if wanted.items() <= finding.items()]


def lines(result, **wanted):
    return [finding["line_number"] for finding in found(result, **wanted)]


def warnings(result):
    return " ".join(result.get("warnings", []))
