"""Short ways to ask `Packages`."""

import pytest

from refdesk.common.errors import RefdeskError


async def find(packages, name, version=""):
    return await packages.find(name, version, await packages.project())


async def refusal(packages, name, version=""):
    with pytest.raises(RefdeskError) as raised:
        await find(packages, name, version)
    return raised.value


def versions(environment):
    return {each.name: each.version for each in environment.distributions}


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
