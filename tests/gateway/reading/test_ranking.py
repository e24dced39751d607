"""Which paragraph a query finds."""

import asyncio

import pytest

from refdesk.gateway.reading.answers import answer_from_page
from refdesk.gateway.reading.index_store import IndexStore
from refdesk.gateway.reading.sections import whole_page
from tests.gateway.reading.pages import FILLER, markdown_page


async def best_of(paragraphs, query, language=""):
    """The budget has room for one paragraph."""
    page = markdown_page("\n\n".join(paragraphs), language)
    budget = max(map(len, paragraphs))
    return (await answer_from_page(query, page, whole_page(page.document), budget))[0]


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
async def test_names_forms_and_synonyms(query, wrong, right):
    assert await best_of([wrong, right], query) == right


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
async def test_other_languages(language, query, wrong, right):
    assert await best_of([wrong, right], query, language) == right


async def test_the_language_is_recognised_when_the_page_declares_the_wrong_one():
    paragraphs = [
        "Der Baum ist alt und wird von der Stadt auf dem Platz gepflegt.",
        "Das Haus ist neu.",
    ]
    assert "Das Haus" in await best_of(paragraphs, "Häusern", "en")


async def test_a_heading_counts_for_the_text_under_it():
    paragraphs = [
        "# Logging",
        "Each line has the level, the proxy and the time.",
        "# Proxy",
        "Give its address in the environment.",
    ]
    assert await best_of(paragraphs, "proxy") == "\n\n".join(paragraphs[2:])


def long_page(marker):
    return markdown_page("".join(f"{marker} {n}. {FILLER}\n\n" for n in range(8000)))


async def test_indexing_lets_other_work_run_and_stops_when_cancelled():
    page = long_page("Entry")
    before = asyncio.all_tasks()
    indexing = asyncio.create_task(IndexStore().source_for(page, whole_page(page.document)))
    for _ in range(4):
        await asyncio.sleep(0)
    assert not indexing.done()
    workers = asyncio.all_tasks() - before
    indexing.cancel()
    await asyncio.wait(workers)
    assert all(worker.cancelled() for worker in workers)


async def test_an_index_is_reused_until_newer_ones_need_its_room():
    async def index_of(store, page):
        return (await store.source_for(page, whole_page(page.document))).index

    first, second = markdown_page(f"One. {FILLER}"), markdown_page(f"Two. {FILLER}")
    store = IndexStore((await index_of(IndexStore(), first)).size_bytes * 3 // 2)
    index = await index_of(store, first)
    assert await index_of(store, first) is index
    await index_of(store, second)
    assert await index_of(store, first) is not index


async def test_a_page_with_more_terms_than_are_posted_is_searched_all_the_same():
    hashes = (" ".join(f"h{n * 100 + m:x}z" for m in range(100)) for n in range(400))
    page = markdown_page("\n\n".join([*hashes, "The valve opens at forty bar."]))
    text, _ = await answer_from_page("valve", page, whole_page(page.document), 100)
    assert text == "The valve opens at forty bar."
