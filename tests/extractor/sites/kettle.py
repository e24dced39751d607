"""The repositories that these tests read."""

from tests.support.github import Repository, Thread, post, release, review
from tests.support.origin import Reply

KETTLE = "https://github.com/acme/kettle"
SECRET = "https://github.com/acme/secret"
BOT_CHECK = Reply("Just a moment...", 403, headers={"cf-mitigated": "challenge"})

README = """\
# Kettle

See [the guide](docs/guide.md), [the root](/CHANGELOG.md), [examples](examples),
[the API](https://github.com/acme/kettle/blob/main/docs/api/index.rst) and
[usage](#usage). ![Logo](art/logo.png)

## Usage

```python
kettle.boil()
```

## Descaling

Use vinegar once a month.
"""
FILES = {
    "README.md": README,
    "CHANGELOG.md": "# Changes",
    "LICENSE.md": "MIT",
    ".github/ISSUE_TEMPLATE/bug.md": "Steps",
    "docs/guide.md": "# Guide\n\nFill it first.",
    "docs/api/index.rst": "API",
    "docs/my notes.mdx": "Notes",
    "docs/requirements.txt": "sphinx",
    "examples/README.md": "Run [this](tea.py).",
    "examples/tea.py": "print()",
    "lid": None,
    "node_modules/x/README.md": "Vendored",
    "packages/spout/README.md": "Spout",
    "tests/fixtures/sample.md": "Fixture",
}


def _on_code(number, login, body, **fields):
    place = {"path": "boil.py", "original_line": 9, "diff_hunk": "@@ -1 +1 @@\n-cold\n+hot"}
    return post(number, login, body, **place, **fields)


def repositories():
    issue = Thread(
        post(70, "asker", "It leaks.\n\n# Steps\n\n```python\npour()\n```", 3)
        | {"title": "Leaks <b>when</b> *full*", "labels": [{"name": "bug"}, "urgent"]}
        | {"state": "closed", "state_reason": "not_planned", "closed_at": "2024-01-09T10:00:00Z"},
        [
            post(501, "builder", "Tighten the lid. <details>", reactions={"+1": 12}),
            post(502, None, "Same here.", 5, minimized={"reason": "off-topic"}),
        ],
    )
    pull = Thread(
        post(80, "builder", None, 3, title="Heat faster", state="closed"),
        [post(503, "asker", "Thanks.", 8)],
        {"merged": True, "merged_at": "2024-01-09T10:00:00Z", "merge_commit_sha": "abc123"}
        | {"head": {"label": "builder:heat"}, "base": {"label": "acme:main"}}
        | {"additions": 3, "deletions": 1, "changed_files": 2},
        [
            review(601, "mason", "COMMENTED", day=4),
            review(602, "mason", "CHANGES_REQUESTED", "Too **hot**."),
            review(603, "mason", "PENDING", "Unsent."),
        ],
        [
            _on_code(701, "mason", "Why?", day=4),
            _on_code(702, "builder", "For tea.", day=9, in_reply_to_id=701),
        ],
    )
    asset = {"name": "kettle.zip", "browser_download_url": f"{KETTLE}/releases/download/k.zip"}
    releases = [
        release("v3.0.0-rc1", "Soon.", prerelease=True),
        release("v2.1.0", "## Fixes\n\nNo leak.", name="Dry", assets=[asset]),
        release("v2.0.0", "A new lid."),
        release("lid/v1.0.0", None),
    ]
    refs = {
        "main": dict(FILES),
        "v1.0": {"README.md": "# Old"},
        "release/2.x": {".github/README.md": "[Old](../docs/old.md)", "docs/old.md": "Old"},
    }
    private = {"main": {"README.md": "# Secret\n\nHush."}, "a/b": {"src/key.py": "KEY = 1\n"}}
    return [
        Repository("acme/kettle", refs, {7: issue, 8: pull}, releases, old_name="acme/pot"),
        Repository("acme/secret", private, private=True),
    ]
