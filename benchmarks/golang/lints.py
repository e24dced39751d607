"""Lists what the bug analyzers find in real modules, for someone to judge."""

from collections import Counter

from benchmarks.golang.client import review
from benchmarks.golang.corpus import HELD_OUT, TUNING, downloaded
from refdesk.cli.client.go_files import review_arguments, subjects

# The analyzers were narrowed on all the other modules of this benchmark.
_UNSEEN = (
    "github.com/axllent/mailpit@v1.34.1",
    "github.com/caddyserver/certmagic@v0.25.6",
    "github.com/emersion/go-smtp@v0.26.0",
    "github.com/gliderlabs/ssh@v0.3.8",
    "github.com/mochi-mqtt/server/v2@v2.7.9",
    "github.com/rubenv/sql-migrate@v1.8.1",
    "github.com/yggdrasil-network/yggdrasil-go@v0.5.14",
)


async def measure(client, tuning):
    counts = Counter()
    for module in (*TUNING, *HELD_OUT) if tuning else _UNSEEN:
        for folder in subjects([str(downloaded(module) / "...")]):
            result = await review(client, **review_arguments(folder, None, is_local=False))
            for each in result["findings"]:
                if each["source"] == "lint" or each["principle"] == "sqlrowserr":
                    counts[each["principle"]] += 1
                    place = f"{module}/{each['file']}:{each['line_number']}"
                    print(f"  {each['principle']}: {place}: {each['comment']}")
    print(f"Findings of the bug analyzers: {dict(counts.most_common())}")
