"""Lists what the bug analyzers find in real modules, for someone to judge."""

from collections import Counter

from benchmarks.golang.client import review
from benchmarks.golang.corpus import HELD_OUT, TUNING, downloaded
from refdesk.cli.client.go_files import review_arguments, subjects

# None of these was looked at while the analyzers were narrowed.
_UNSEEN = (
    "github.com/air-verse/air@v1.67.4",
    "github.com/cloudflare/cfssl@v1.7.2",
    "github.com/google/pprof@v0.0.0-20261207092506-5fc685c84086",
    "github.com/hashicorp/memberlist@v0.7.0",
    "github.com/mccutchen/go-httpbin/v2@v2.26.0",
    "github.com/pkg/sftp@v1.13.13",
    "github.com/rakyll/hey@v0.1.5",
    "github.com/tsenart/vegeta/v12@v12.13.0",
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
