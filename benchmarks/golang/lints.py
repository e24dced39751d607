"""Lists what the bug analyzers find in real modules, for someone to judge."""

from collections import Counter

from benchmarks.golang.client import review
from benchmarks.golang.corpus import HELD_OUT, TUNING, downloaded
from refdesk.cli.client.go_files import review_arguments, subjects

# None of these was looked at while the analyzers were narrowed.
_UNSEEN = (
    "github.com/alicebob/miniredis/v2@v2.41.0",
    "github.com/casbin/casbin/v2@v2.135.0",
    "github.com/crewjam/saml@v0.6.3",
    "github.com/go-oauth2/oauth2/v4@v4.6.1",
    "github.com/google/gops@v0.3.28",
    "github.com/google/martian/v3@v3.3.3",
    "github.com/johannesboyne/gofakes3@v1.4.0",
    "github.com/junegunn/fzf@v0.65.2",
    "github.com/magefile/mage@v1.17.2",
    "github.com/markbates/goth@v1.82.0",
    "github.com/swaggo/swag@v1.16.6",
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
