"""Which language a page is in, and the words that carry no subject in it."""

import re

_FUNCTION_WORDS = {
    "en": """a about am an and any anything are as at be been being but by can could did do does
        doing for from get gets had has have having how i if in into is it its just like ll m me
        mean means my of on one onto or our please re really s should so some something such t than
        that the their them then there these they this those to too us use using ve very want was
        way we were what when where whether which while who whom why will with would you your""",
    "de": """aber als am an auf aus bei bin bis da damit dann das dass dem den der des die diese
        dieser dieses ein eine einem einen einer eines er es für gibt hat haben ich ihr im in ist
        kann können lassen man mein meine meinen mich mir mit muss nach noch oder sich sie sind so
        soll um und von vom wann warum was welche welchem welchen welcher welches wenn wer werden
        wie wieso wir wird wo zu zum zur""",
    "fr": """à au aux avec c ce ces cet cette combien comment d dans de des du elle en est et être
        faire faut il ils j je l la le les leur ma mes mon n ne on ou où par pas peut peux pour
        pourquoi puis qu quand que quel quelle quelles quels qui quoi s sa se ses si son sont sur t
        un une vous y""",
    "es": """a al como cómo con cual cuál cuáles cuando cuándo cuánto de del donde dónde el en es
        esta este hacer hay la las lo los me mi mis o para pero por puede puedo que qué quiero se
        ser si son su sus un una y yo""",
    "pt": """a ao aos as com como da das de do dos e é em eu fazer isso meu minha na nas no nos o
        onde os ou para pode por posso quais qual quando que se ser seu sua são um uma você""",
    "it": """a al alla che chi come con cosa da dei del della delle di dove e è fare gli i il in io
        l la le lo mio nel nella o per perché posso può qual quale quando se si sono su un una
        uno""",
    "nl": """aan als bij dat de die dit door een en er het hoe ik in is je kan kun met mijn moet
        naar of om op te van voor waar waarom wanneer wat welke worden wordt zijn""",
    "sv": """att av de den det du en ett för har hur i jag kan man med min när och om på ska som
        till vad var varför vilka vilken är""",
    "pl": """a aby co czy dla dlaczego do gdzie i jak jaka jaki jakie jest kiedy który lub mogę
        można mój na o od oraz po przez się są to w z za że""",
    "tr": """bir bu da de gibi hangi için ile mi mı nasıl ne neden nedir nerede olarak ve veya""",
    "ru": """а бы в где для до же за зачем и из или к как какая какие какой когда ли мне можно мой
        на о от по почему при с такое то у чем что чтобы это я""",
}
FUNCTION_WORDS = {code: frozenset(words.split()) for code, words in _FUNCTION_WORDS.items()}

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
