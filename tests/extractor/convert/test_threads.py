"""Each post of a thread gets a heading, and no other page does."""

import pytest

from refdesk.common.document import Style
from refdesk.extractor.convert import convert
from refdesk.extractor.convert.trace import removals
from tests.extractor.convert.forums import (
    ASKED,
    BOARDS,
    CODE,
    FIRST,
    SECOND,
    THIRD,
    board,
    discourse,
    json_ld,
    question_and_answers,
)
from tests.extractor.convert.pages import SENTENCES, main, paragraphs, site
from tests.support.gateway import open_gateway, succeed

PLAIN = "https://example.org/page"
FORUM = "https://example.org/forum/topic/7"
SIMPLE = BOARDS["paragraphs beside the byline"]
QUESTION = [
    "Question by asker, 2024-01-03 (score 7)",
    "Answer by builder, 2024-01-04 (score 12, accepted)",
    "Answer by doubter, 2024-01-06 (score -2)",
]
TOPIC = [
    "Post by user1, 2024-01-01",
    "Reply by user2, 2024-01-02 (score 4, accepted)",
    "Reply by user3, 2024-01-03",
]


def posts_of(document):
    return [heading.text for heading in document.headings if heading.level == 2]


def whole(html, url=PLAIN):
    return convert(html.encode(), "text/html; charset=utf-8", url, Style(main_content_only=False))


def test_microdata_gives_each_post_its_heading_and_its_comments():
    document = main(question_and_answers(), PLAIN)
    assert posts_of(document) == QUESTION
    assert (
        f"## {QUESTION[1]}\n\n### Steps\n\n{FIRST}\n\n#### Check\n\n```\n{CODE}\n```\n\n"
        "- Comment by mason, 2024-01-05 (score 3): Which mortar?\n\n"
        f"Not on this page: 5 more comments.\n\n## {QUESTION[2]}\n\n{SECOND}"
    ) in document.text
    assert document.text.startswith("# Why rebuild?")
    assert not any(stray in document.text for stray in ("an_editor", "900", "Menu entry"))
    assert (document.metadata.author, document.metadata.date) == ("asker", "2024-01-03")


def test_the_whole_page_gets_the_headings_and_loses_nothing():
    document = whole(question_and_answers())
    assert posts_of(document) == QUESTION
    assert all(text in document.text for text in ("an_editor", "Menu entry", "Which mortar?"))


async def test_a_post_is_selected_by_its_anchor_its_heading_or_a_query(origin):
    url = origin.serve("/page", question_and_answers())
    async with open_gateway(REFDESK_PRIVATE_HOSTS=origin.host) as client:
        for asked in (
            {"url": f"{url}#answer-41"},
            {"url": f"{url}#41"},
            {"section": "Answer by builder"},
        ):
            page = await succeed(client, "web_fetch", **{"url": url} | asked)
            assert page["text"].startswith(f"## {QUESTION[1]}")
            assert "Which mortar?" in page["text"]
            assert SECOND not in page["text"]
        page = await succeed(client, "web_fetch", url=url, query="regional fund", max_chars=300)
        assert QUESTION[2] in page["text"]
        assert ASKED not in page["text"]
        topic = origin.serve("/t/why/7", discourse())
        page = await succeed(client, "web_fetch", url=f"{topic}#post_2", render="never")
        assert page["text"].strip() == f"## {TOPIC[1]}\n\n{FIRST}"


@pytest.mark.parametrize("read", [main, whole])
@pytest.mark.parametrize("as_script", [False, True])
def test_discourse_is_read_from_its_data(read, as_script):
    script = {"holder": '<script type="application/json" id="data-preloaded">{raw}</script>'}
    document = read(discourse(**script if as_script else {}), FORUM)
    assert posts_of(document) == TOPIC
    assert document.text.endswith(f"In reply to user2.\n\n```\n{CODE}\n```")
    assert document.warnings == ()


@pytest.mark.parametrize(
    "data",
    ["[", "[]", '{"topic_1": 3}', '{"topic_1": {"post_stream": {"posts": [{"cooked": 1}]}}}'],
)
def test_broken_discourse_data_leaves_the_visible_page(data):
    assert ASKED in main(f"<p id='data-preloaded' data-preloaded='{data}'>{ASKED}", FORUM).text


@pytest.mark.parametrize("read", [main, whole])
@pytest.mark.parametrize("url", [PLAIN, FORUM])
@pytest.mark.parametrize("name", BOARDS)
def test_repeated_boxes_with_bylines_are_posts(name, url, read):
    document = read(board(*BOARDS[name]), url)
    bylines = [heading.partition(" ")[2] for heading in posts_of(document)]
    assert bylines == [f"by user{n}, 2024-01-0{n}" for n in (1, 2, 3, 4)]
    headings = [heading for heading in document.headings if heading.level == 2]
    ends = [heading.offset for heading in headings[1:]] + [None]
    for n, text in enumerate((ASKED, FIRST, "+1", SECOND)):
        assert f"p{n + 1}" in headings[n].anchors
        assert text in document.text[headings[n].offset : ends[n]]
    assert read is whole or not any(stray in document.text for stray in ("boat", "Joined"))


def test_a_part_that_the_page_does_not_give_is_left_out():
    template = (
        '<div class="post"><div><a href="/u/{n}">user{n}</a><i>Mar 3, {joined}</i>'
        '<i class="user-score">50</i></div><div class="text">{text}</div></div>'
    )
    assert posts_of(main(board(template), FORUM))[:2] == ["Post by user1", "Reply by user2"]


def test_a_guest_does_not_take_the_name_of_whoever_is_quoted():
    quote = '<blockquote><a class="username" href="/u/1">user1</a> wrote: why?</blockquote>'
    page = board(*SIMPLE, texts=(ASKED, FIRST, f"</p>{quote}<p>{SECOND}"))
    document = main(page.replace('<span class="username">user3</span>', "Guest"), FORUM)
    assert posts_of(document)[2] == "Reply, 2024-01-03"
    assert "wrote: why?" in document.text


def _comment(name, text, replies=""):
    return (
        f'<li class="comment"><a class="author">{name}</a> <span class="score">3 points</span>'
        f'<div class="text">{text}</div><ul>{replies}</ul></li>'
    )


def test_nested_replies_say_whom_they_answer():
    replies = _comment("second", FIRST, _comment("third", SECOND)) + _comment("fourth", THIRD)
    text = main(site(f"<ul>{_comment('first', ASKED, replies)}</ul>"), FORUM).text
    assert text == (
        f"## Reply by first (score 3)\n\n{ASKED}\n\n"
        f"## Reply by second (score 3)\n\nIn reply to first.\n\n{FIRST}\n\n"
        f"## Reply by third (score 3)\n\nIn reply to second.\n\n{SECOND}\n\n"
        f"## Reply by fourth (score 3)\n\nIn reply to first.\n\n{THIRD}"
    )


def test_indented_rows_follow_an_opening_post_with_other_markup():
    byline = '<a class="hnuser">user{0}</a> <span class="age" title="2024-01-0{0}T10:00">old</span>'
    rows = "".join(
        f'<tr class="athing comtr" id="{n}"><td><table><tr><td indent="{depth}"></td><td><div>'
        f'{byline.format(n)}</div><div class="commtext">{SENTENCES[n]}</div></table></td></tr>'
        for n, depth in ((2, 0), (3, 1), (4, 0))
    )
    page = (
        '<table><tr><td><a href="/wall">Why rebuild?</a><tr><td><span class="score">9 points'
        f'</span> by {byline.format(1)}<tr><td><div class="toptext">{ASKED}</div></table>'
        f"<table>{rows}</table>"
    )
    document = main(page, "https://example.org/item?id=1")
    assert posts_of(document)[:2] == [f"{TOPIC[0]} (score 9)", "Reply by user2, 2024-01-02"]
    assert document.text.count("In reply to") == 1
    assert f"In reply to user2.\n\n{SENTENCES[3]}" in document.text


def test_classes_alone_tell_questions_answers_and_comments_apart():
    def post(kind, n, text):
        return (
            f'<div class="{kind}"><div class="vote-count">{n}</div><div class="post-text">{text}'
            f'</div><div><a href="/users/{n}">user{n}</a></div><div class="comment"><span '
            f'class="comment-copy">Remark {n}</span> <a href="/users/9">mason</a></div></div>'
        )

    page = post("question", 1, ASKED) + post("answer accepted-answer", 2, FIRST)
    document = main(site(page + post("answer", 3, SECOND)), PLAIN)
    assert posts_of(document) == [
        "Question by user1 (score 1)",
        "Answer by user2 (score 2, accepted)",
        "Answer by user3 (score 3)",
    ]
    for n, text in enumerate((ASKED, FIRST, SECOND), 1):
        assert f"{text}\n\n- Comment by mason: Remark {n}" in document.text


LISTED = json_ld(
    {
        "@type": "QAPage",
        "mainEntity": {
            "@type": "Question",
            "text": ASKED,
            "author": {"name": "asker"},
            "answerCount": 2,
            "acceptedAnswer": {"text": FIRST[:80], "author": "builder", "upvoteCount": 12},
            "suggestedAnswer": [{"text": SECOND, "dateCreated": "2024-01-06", "url": "/q#a2"}],
        },
    }
)
LISTED_POSTS = ["Question by asker", "Answer by builder (score 12, accepted)", "Answer, 2024-01-06"]


def test_json_ld_heads_the_visible_posts_which_have_the_code():
    posts = f"<div><p>{ASKED}</p></div><div><p>{FIRST}</p><pre>{CODE}</pre></div><p>{SECOND}</p>"
    document = main(site(f"<div><h1>Why?</h1>{posts}</div>", LISTED), PLAIN)
    assert posts_of(document) == LISTED_POSTS
    assert f"accepted)\n\n{FIRST}\n\n```\n{CODE}\n```" in document.text
    assert document.warnings == ()


def test_json_ld_stands_in_for_posts_that_are_not_shown():
    document = main(f"{LISTED}<div id='root'></div>", PLAIN)
    assert posts_of(document) == LISTED_POSTS
    assert "JSON-LD" in document.warnings[0]


def test_json_ld_adds_the_accepted_mark_to_a_box():
    document = main(LISTED + board(*SIMPLE), PLAIN)
    assert posts_of(document)[1] == "Answer by user2, 2024-01-02 (score 12, accepted)"


def test_a_part_of_a_thread_says_where_the_rest_is():
    (warning,) = main(discourse(total=85), FORUM).warnings
    assert "3 of the thread's 85 posts" in warning
    assert f"{FORUM}?page=2" in warning
    counted, folded = main(question_and_answers(stated_answers=40), PLAIN).warnings
    assert "3 of the thread's 41 posts" in counted
    assert "click" in folded
    (warning,) = main(board(*SIMPLE) + '<a rel="next" href="?p=2 `x`">Next</a>', FORUM).warnings
    assert f"{FORUM}?p=2%20%60x%60" in warning


def test_only_a_long_quotation_of_an_earlier_post_is_shortened():
    long = " ".join(SENTENCES[:3])
    texts = (long, f"</p><blockquote>{long}</blockquote><p>Yes.", f"</p><blockquote>{long} No.")
    text = main(board(*SIMPLE, texts=texts), FORUM).text
    assert "which the winter […]\n\nYes." in text
    assert f"> {long} No." in text


def test_the_title_comes_before_an_opening_post_that_stood_above_it():
    title, answer = "<h1>Why rebuild?</h1>", '<a name="41">'
    page = question_and_answers().replace(title, "").replace(answer, title + answer)
    assert main(page, PLAIN).text.startswith(f"# Why rebuild?\n\n## {QUESTION[0]}")


def test_a_name_stays_text():
    page = board(*SIMPLE).replace("user2", "[x](y)\n# *z*")
    assert "## Reply by [x]\\(y) # \\*z\\*, 2024-01-02" in main(page, FORUM).text


def test_the_trace_names_the_step_that_removed_a_signature():
    found = removals(board(*BOARDS["profile beside the text"]).encode(), FORUM)
    assert {removal.step for removal in found if "boat" in removal.text} == {"shape_thread"}


QUESTIONS = "".join(
    f'<div itemscope itemtype="https://schema.org/Question"><h3 itemprop="name">Why {n}?</h3>'
    '<div itemprop="acceptedAnswer" itemscope itemtype="https://schema.org/Answer">'
    f'<p itemprop="text">{text}</p></div></div>'
    for n, text in enumerate(SENTENCES)
)
FAQ = {"@type": "Question", "text": ASKED, "acceptedAnswer": {"text": FIRST}}
NOT_THREADS = {
    "article with comments": board(SIMPLE[0], f"<div>{paragraphs()}</div>{{}}", SENTENCES[::-1]),
    "declared article": json_ld({"@type": "BlogPosting"}) + board(*SIMPLE),
    "list of articles": board(SIMPLE[0].replace("<p>", '<h3><a href="/{n}">Part {n}</a></h3><p>')),
    "FAQ in microdata": site(QUESTIONS),
    "FAQ in JSON-LD": json_ld({"@type": "FAQPage", "mainEntity": [FAQ]}) + site(paragraphs()),
}


@pytest.mark.parametrize("name", NOT_THREADS)
def test_other_pages_get_no_headings_for_posts(name):
    assert posts_of(main(NOT_THREADS[name], PLAIN)) == []


@pytest.mark.parametrize("text", ["\n".join(SENTENCES), paragraphs()])
def test_an_article_that_is_only_in_json_ld_is_given(text):
    document = main(site("<h1>Wall</h1>", json_ld({"@type": "Article", "articleBody": text})))
    assert all(sentence in document.text for sentence in SENTENCES)
    assert "JSON-LD" in document.warnings[0]


def test_an_article_that_is_visible_is_not_given_twice():
    data = json_ld({"@type": "Article", "articleBody": " ".join(SENTENCES)})
    assert main(site(paragraphs(), data)) == main(site(paragraphs()))
