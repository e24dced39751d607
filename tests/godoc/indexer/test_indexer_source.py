from pathlib import Path

import refdesk.godoc
from refdesk.godoc.toolchain.go import open_toolchain

SOURCE = Path(refdesk.godoc.__file__).parent / "indexer"


async def test_the_indexer_is_formatted():
    toolchain = await open_toolchain(trusts_user=False)
    outcome = await toolchain.run([toolchain.root / "bin" / "gofmt", "-l", "."], SOURCE)
    assert (outcome.status, outcome.stdout) == (0, b"")


async def test_the_indexer_passes_vet():
    toolchain = await open_toolchain(trusts_user=False)
    outcome = await toolchain.go("vet", ".", directory=SOURCE)
    assert outcome.status == 0, outcome.stderr
