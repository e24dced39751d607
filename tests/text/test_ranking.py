"""Which paragraph a query finds."""

import json

import pytest

from refdesk.common.document import Style
from refdesk.extractor.convert import convert
from refdesk.text.ranking import by_words
from tests.text.asking import ask, markdown, source_of


def best_of(paragraphs, query, language=""):
    """The budget has room for one paragraph."""
    return ask(markdown("\n\n".join(paragraphs), language), query, max(map(len, paragraphs)))[0]


@pytest.mark.parametrize(
    ("query", "wrong", "right"),
    [
        ("readFile", "You can read any file here.", "Call readFile to load one."),
        ("READFILE", "You can read any file here.", "Call readFile to load one."),
        ("read file", "You can read it or not.", "Call readFile to load one."),
        ("maxConnections", "Connections have a max age.", "Set max_connections to nine."),
        ("--no-deps", "There are no deps to find.", "Pass --no-deps to go alone."),
        ("--NO-DEPS", "There are no deps to find.", "Pass --no-deps to go alone."),
        ("-X", "The flag -x expands it.", "The flag -X ignores it."),
        ("what is $?", "The sign $! is a job.", "The sign $? is a status."),
        ("what does $? mean", "What is it? What does it mean?", "The sign $? is a status."),
        ("the `with` statement", "The for statement loops.", "The with statement guards."),
        (
            "failed to open pipe",
            "Open a pipe that failed.",
            "It says: Failed to open `pipe`, and ends.",
        ),
        ("retrying", "A request is sent once.", "A request is retried twice."),
        ("delete a folder", "This lists a directory.", "This removes a directory."),
        (
            "target",
            "See [this](https://a.example/target).",
            "The target is the far wall of the room.",
        ),
    ],
)
def test_names_forms_and_synonyms(query, wrong, right):
    assert best_of([wrong, right], query) == right


@pytest.mark.parametrize(
    ("language", "query", "wrong", "right"),
    [
        ("de", "Häusern", "Der Baum ist alt.", "Das Haus ist neu."),
        ("de-AT", "Größe", "Die Farbe ist rot.", "Die Dateigröße ist fest."),
        ("fr", "chevaux", "Le chien dort ici.", "Le cheval court vite."),
        ("fr", "securite", "Le chien dort ici.", "La sécurité avant tout."),
        ("es", "¿cómo configurar?", "Cómo se come un pan.", "La configuración es fácil."),
        ("ru", "ошибками", "Это новый файл.", "Это старая ошибка."),
        ("hi", "किताब", "यह घर बड़ा है।", "यह किताब नई है।"),
        ("zh-CN", "如何设置超时时间", "如何安装这个软件包。", "连接的超时默认为三十秒。"),
        (
            "ja",
            "タイムアウトを変更するには",
            "インストールするには実行します。",
            "接続タイムアウトの既定値は三十秒です。",
        ),
        ("ko", "비밀번호를 변경", "파일을 삭제합니다.", "비밀번호는 여기서 변경합니다."),
        ("th", "รหัสผ่าน", "ลบไฟล์ได้ที่นี่", "เปลี่ยนรหัสผ่านได้ที่นี่"),
        ("xx", "ｔｉｍｅｏｕｔ", "Nothing is here.", "A timeout is here."),
    ],
)
def test_other_languages(language, query, wrong, right):
    assert best_of([wrong, right], query, language) == right


def test_the_language_is_recognised_when_the_page_declares_the_wrong_one():
    paragraphs = [
        "Der Baum ist alt und wird von der Stadt auf dem Platz gepflegt.",
        "Das Haus ist neu.",
    ]
    assert "Das Haus" in best_of(paragraphs, "Häusern", "en")


def test_a_heading_counts_for_the_text_under_it():
    paragraphs = [
        "# Logging",
        "Each line has the level, the proxy and the time.",
        "# Proxy",
        "Give its address in the environment.",
    ]
    assert best_of(paragraphs, "proxy") == "\n\n".join(paragraphs[2:])


@pytest.mark.parametrize("query", ["GET /pets/{id}", "what does get /pets/{id} return?"])
def test_an_operation_that_is_named_outranks_its_neighbours(query):
    def operation(summary):
        return {"summary": summary, "description": "It needs a token. " * 20}

    paths = {
        "/pets/{id}": {"get": operation("Show one"), "put": operation("Get pets by id to return")},
        "/pets/{id}/toys": {"get": operation("Get and return the toys of pets with an id")},
    }
    text = json.dumps({"openapi": "3.1.0", "paths": paths}, indent=1)
    document = convert(text.encode(), "application/json", "https://example.com/a", Style())
    best = max(ask(document, query, 600)[1].passages, key=lambda passage: passage.score)
    assert best.heading == "paths > GET /pets/{id}"


def test_a_page_of_one_long_entry_does_not_outrank_another_by_having_every_word():
    rain = "It rained all day, and nothing else happened in the yard. " * 7
    days = [f"Day {n}. {rain}" for n in range(200)]
    for place, word in enumerate(["valve", "leaks", "winter", "frost"]):
        days[50 * place] += f"A {word}."
    parts = "".join(f"# Part {n}\n\n{rain}\n\n" for n in range(20))
    pages = ["\n\n".join(days), f"{parts}# Care\n\n{rain}The valve leaks."]
    sources = [source_of(markdown(page)) for page in pages]
    assert by_words("valve leaks winter frost", sources)[0].source == 1
