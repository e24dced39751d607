import pytest

from tests.extractor.sites.kettle import BOT_CHECK
from tests.support.gateway import fail, open_gateway, succeed
from tests.support.stack_exchange import API_HOST, StackExchange, item

TOOL = "web_fetch"
SITE = "https://stackoverflow.com"
CODE = '<pre class="lang-py prettyprint-override"><code>if a &lt; b:\n    wait()\n</code></pre>'


def answer(number, name, body, score=0, is_accepted=False):
    return item(name, body, score, 4, answer_id=number, question_id=10, is_accepted=is_accepted)


@pytest.fixture
def api(web):
    web.hosts["stackoverflow.com"] = BOT_CHECK
    api = StackExchange(web)
    about = {"title": 'Why can\'t <T> "block"?', "tags": ["python"], "closed_reason": "Duplicate"}
    api.questions = [item("asker", f"<p>It blocks.</p>{CODE}", 7, question_id=10, **about)]
    api.answers = [
        answer(11, "builder & façade", '<h1>Fix</h1><p>See <a href="/q/5">this</a>.', 12, True),
        answer(12, None, "<p>Use a thread.</p>", -1),
    ]
    api.comments = [
        item("mason", "Which <code>wait</code>?", 0, 5, comment_id=1, post_id=11),
        item("asker", "It&#39;s mine.", 3, 6, comment_id=2, post_id=11),
    ]
    return api


async def test_a_question_is_a_thread(client, api, web):
    page = await succeed(client, TOOL, url=f"{SITE}/questions/10/why?noredirect=1")
    assert page["text"] == (
        '# Why can\'t \\<T> "block"?\n\n- Tags: python\n- Closed: Duplicate\n\n'
        "## Question by asker, 2024-01-03 (score 7)\n\nIt blocks.\n\n"
        "```py\nif a < b:\n    wait()\n```\n\n"
        "## Answer by builder & façade, 2024-01-04 (score 12, accepted)\n\n"
        f"### Fix\n\nSee [this]({SITE}/q/5).\n\n"
        "- Comment by mason, 2024-01-05: Which `wait`?\n"
        "- Comment by asker, 2024-01-06 (score 3): It's mine.\n\n"
        "## Answer by user59, 2024-01-04 (score -1)\n\nUse a thread."
    )
    assert (page["metadata"]["title"], page.get("warnings")) == ('Why can\'t <T> "block"?', None)
    assert len(web.requests) == 3


@pytest.mark.parametrize(
    ("address", "start"),
    [
        ("questions/10/why/12#12", "## Answer by user59"),
        ("q/10#answer-11", "## Answer by builder"),
        ("questions/10#comment2_11", "- Comment by asker"),
    ],
)
async def test_a_fragment_names_a_post(client, api, address, start):
    assert (await succeed(client, TOOL, url=f"{SITE}/{address}"))["text"].startswith(start)


@pytest.mark.parametrize("address", ["a/12/999", "q/12"])
async def test_the_answer_that_a_short_link_names_comes_first(client, api, address):
    text = (await succeed(client, TOOL, url=f"{SITE}/{address}"))["text"]
    assert text.index("It blocks") < text.index("Use a thread") < text.index("### Fix")
    assert text.count("Use a thread") == 1


@pytest.mark.parametrize("site", ["unix.meta.stackexchange.com", "ru.stackoverflow.com"])
async def test_every_site_of_the_network_is_read(client, api, site):
    api.site = site
    assert "It blocks" in (await succeed(client, TOOL, url=f"https://{site}/q/10"))["text"]


async def test_what_is_left_out_of_a_long_thread_is_named(client, api):
    api.answers += [answer(n, "builder", "<p>So.</p>") for n in range(100, 300)]
    api.comments += [item("mason", "Hm.", comment_id=n, post_id=10) for n in range(100, 400)]
    warnings = " ".join((await succeed(client, TOOL, url=f"{SITE}/q/10"))["warnings"])
    for part in ("200 of the question's 202 answers", "the 300 comments", "first 100 posts"):
        assert part in warnings


async def test_a_deleted_post_is_not_found_although_the_page_is_a_bot_check(client, api):
    assert (await fail(client, TOOL, url=f"{SITE}/questions/99"))["code"] == "not_found"
    page = await succeed(client, TOOL, url=f"{SITE}/questions/10/why/99")
    assert "may have been deleted" in page["warnings"][0]


async def test_a_backoff_and_a_spent_quota_are_obeyed(api, web):
    api.backoffs = {"questions/answers": 1, "posts/comments": 60}
    async with open_gateway(REFDESK_BROWSER="none") as client:
        await succeed(client, TOOL, url=f"{SITE}/q/10")
        api.backoffs.clear()
        for _ in range(2):
            page = await succeed(client, TOOL, url=f"{SITE}/questions/10", timeout_seconds=30)
            assert ("Use a thread" in page["text"], page["cached"]) == (True, False)
            assert "did not give the comments" in page["warnings"][0]
        assert api.violations == 0
        api.remaining = 0
        web.requests.clear()
        errors = [await fail(client, TOOL, url=f"{SITE}/q/{number}") for number in (1, 2)]
    assert len(web.asked_of(API_HOST)) == 1
    assert all("no request for 464" in x["message"] and x["code"] == "blocked" for x in errors)
