"""Which paragraph a query finds."""

import pytest

from tests.text.asking import ask, markdown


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
