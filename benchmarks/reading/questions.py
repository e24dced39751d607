"""The model-labelled questions, and what counts as an answer.

In `questions/*/*.txt`, `@ PACKAGE PATH` names a page under /usr/share in a Debian package. Each
line after it is `KIND: QUESTION => PHRASE`, with ` | ` between phrases when several places answer.

A `name` question holds a likely identifier, and a `plain` one avoids the page's words. They
alternate over twenty evenly spaced passages of each page. `other` questions are in their page's
language. `mixed` ones were freely chosen, and are only for tuning.

In `sites-*`, a `/./` in the path marks where the manual's root ends, and the twenty passages are
spread over the whole manual.

Do not read the questions in `held-out` and `sites-held-out`, or their misses, while changing the
ranking.
"""

import functools
import re
from dataclasses import dataclass
from pathlib import Path

LINK_TARGET = re.compile(r"\]\([^)\s]*(?: \"[^\"]*\")?\)")


@dataclass(frozen=True)
class Question:
    package: str
    path: str
    text: str
    phrases: tuple[str, ...]
    kind: str

    def is_answered_by(self, reply: str) -> bool:
        letters = letters_of(reply)
        return any(letters_of(phrase) in letters for phrase in self.phrases)


@functools.lru_cache(maxsize=256)
def letters_of(markdown: str) -> str:
    """Without markup or spacing, so that a label outlives changes to the conversion."""
    return re.sub(r"[\W_]+", "", LINK_TARGET.sub("", markdown).replace("<br>", "")).casefold()


def load_questions(folder: str) -> list[Question]:
    questions = []
    for file in sorted((Path(__file__).with_name("questions") / folder).glob("*.txt")):
        for line in file.read_text(encoding="utf-8").splitlines():
            if line.startswith("@ "):
                _, package, path = line.split()
                continue
            kind, _, labelled = line.partition(": ")
            text, phrases = labelled.split(" => ", 1)
            questions.append(Question(package, path, text, tuple(phrases.split(" | ")), kind))
    return questions
