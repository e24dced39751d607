"""Which language a page is in, and the words that carry no subject in it."""

import re
from importlib.resources import files

# Each paragraph is a language's code and then its words.
_LISTS = files(__package__).joinpath("function_words.txt").read_text("utf-8").split("\n\n")
FUNCTION_WORDS = {code: frozenset(words) for code, *words in map(str.split, _LISTS)}

# What only makes a question a question, in languages whose words are not looked up one by one.
QUESTION_PHRASES = re.compile(
    "为什么|為什麼|是什么|是什麼|怎么样|怎么|怎麼|怎样|怎樣|如何|什么|什麼|哪些|哪个|哪個|是否|有没有"
    "|可以|才能|请问|[的了吗嗎呢把我]|方法|어떻게|무엇|방법|อย่างไร|อะไร"
)
# These join words, so that a word of the query is often inside a longer one.
COMPOUNDING = frozenset({"da", "de", "et", "fi", "hu", "nl", "no", "sv"})

_SAMPLE_CHARS = 1500
_SAMPLES = 8
_FEWEST_CLUES = 4
_ALIASES = {"nb": "no", "nn": "no"}
_SCRIPTS = {"el": "[α-ω]", "ar": "[ء-ي]", "hi": "[ऄ-ह]", "ta": "[அ-ஹ]", "hy": "[ա-ֆ]"}


def language_of(text: str, declared: str) -> str:
    """A two-letter code. Many pages declare no language, or their template's English."""
    code = re.split("[-_]", declared.strip().lower())[0]
    if code not in ("", "en"):
        return _ALIASES.get(code, code)
    step = max(len(text) // _SAMPLES, _SAMPLE_CHARS)
    sample = " ".join(text[at : at + _SAMPLE_CHARS] for at in range(0, len(text), step)).lower()
    if not sample.isascii():
        for code, letter in _SCRIPTS.items():
            if len(re.findall(letter, sample)) > len(sample) // 5:
                return code
    words = set(sample.split())
    clues = {code: len(words & known) for code, known in FUNCTION_WORDS.items()}
    # A translation keeps much English in its code and quotations, and its list is the longest.
    english = clues.pop("en")
    best = max(clues, key=clues.__getitem__)
    foreign = len((words & FUNCTION_WORDS[best]) - FUNCTION_WORDS["en"])
    return best if foreign >= max(_FEWEST_CLUES, english // 3) else "en"
