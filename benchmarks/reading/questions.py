"""The model-labelled questions, and what counts as an answer.

In `questions/*.txt`, `@ PACKAGE PATH` names a page under /usr/share in a Debian package. Each line
after it is `QUESTION => PHRASE`, with ` | ` between phrases when several places answer it.
"""

import functools
import re
from dataclasses import dataclass
from pathlib import Path

_LINK_TARGET = re.compile(r"\]\([^)\s]*(?: \"[^\"]*\")?\)")


@dataclass(frozen=True)
class Question:
    package: str
    path: str
    text: str
    phrases: tuple[str, ...]
    held_out: bool
    is_english: bool

    def is_answered_by(self, reply: str) -> bool:
        letters = letters_of(reply)
        return any(letters_of(phrase) in letters for phrase in self.phrases)


@functools.lru_cache(maxsize=256)
def letters_of(markdown: str) -> str:
    """Without markup or spacing, so that a label outlives changes to the conversion."""
    return re.sub(r"[\W_]+", "", _LINK_TARGET.sub("", markdown).replace("<br>", "")).casefold()


def load_questions() -> list[Question]:
    """Every third question of a file is held out of tuning, so add new ones at a file's end."""
    questions = []
    for file in sorted(Path(__file__).with_name("questions").glob("*.txt")):
        number = 0
        for line in file.read_text(encoding="utf-8").splitlines():
            if line.startswith("@ "):
                _, package, path = line.split()
                continue
            number += 1
            text, phrases = line.split(" => ")
            questions.append(
                Question(
                    package,
                    path,
                    text,
                    tuple(phrases.split(" | ")),
                    held_out=number % 3 == 0,
                    is_english=file.stem != "translated",
                )
            )
    return questions
