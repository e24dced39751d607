"""Adds stub packages for boto3, whose clients are made from data files and show no methods.

No other library gets stubs that the code's author did not choose. They describe another version, or
are stricter than the library, and so bring more false findings than true ones.
"""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import replace

from packaging.utils import canonicalize_name

from refdesk.apis.review.findings import some
from refdesk.common.errors import RefdeskError
from refdesk.pydoc.packages.model import Distribution, Environment
from refdesk.pydoc.packages.store import Packages
from refdesk.pydoc.review.syntax import ParsedFile

_SERVICE = re.compile(r"""\.(?:client|resource)\(\s*(?:service_name=)?["']([a-z][\w-]{1,40})["']""")
SERVICE_STUBS = "types_boto3_"
_MAX_SERVICES = 8
_SECONDS = 10


async def with_stubs(
    packages: Packages, environment: Environment, files: Sequence[ParsedFile]
) -> Environment:
    boto3 = environment.provider("boto3")
    if boto3 is None or boto3.origin == "project":
        return environment
    services = sorted({name for file in files for name in _SERVICE.findall(file.text)})
    if not services:
        return environment

    async def fetch(name: str) -> Distribution | None:
        try:
            async with asyncio.timeout(_SECONDS):
                return await packages.find(name, f"<={boto3.version}", environment.project)
        except (RefdeskError, TimeoutError):
            return None

    names = [f"types-boto3-{service}" for service in services[:_MAX_SERVICES]]
    found = await asyncio.gather(*map(fetch, ["types-boto3", "botocore-stubs", *names]))
    stubs = tuple(filter(None, found)) if all(found[:2]) else ()
    covered = {canonicalize_name(each.name).removeprefix("types-boto3-") for each in stubs}
    notes = environment.notes
    if unchecked := some([each for each in services if each not in covered], 10):
        notes += (f"Unverified, for want of their stubs: boto3's clients of {unchecked}.",)
    return replace(environment, distributions=environment.distributions + stubs, notes=notes)
