"""Small threads, in the markup that different kinds of forum use."""

import json
from html import escape

from tests.extractor.convert.pages import SENTENCES, site

ASKED, FIRST, SECOND, THIRD = SENTENCES[:4]
CODE = "for stone in wall:\n    stone.check()"


def json_ld(data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


def _item(kind, inner, attributes=""):
    return f'<div itemscope itemtype="https://schema.org/{kind}" {attributes}>{inner}</div>'


def _marked(name, day, votes, text):
    person = _item(
        "Person",
        f'<a itemprop="name" href="/users/{name}">{name}</a> <b class="reputation-score">900</b>',
        'itemprop="author"',
    )
    return (
        f'<div itemprop="upvoteCount">{votes}</div><div itemprop="text">{text}</div>'
        '<div>edited <time datetime="2025-05-05"></time> <a href="/users/ed">an_editor</a></div>'
        f'<time itemprop="dateCreated" datetime="2024-01-0{day} 10:00Z"></time>{person}'
    )


def question_and_answers(stated_answers=2):
    comment = _item("Comment", _marked("mason", 5, 3, "Which mortar?"), 'itemprop="comment"')
    answer = f"<h1>Steps</h1><p>{FIRST}</p><h2>Check</h2><pre>{CODE}</pre>"
    accepted = _marked("builder", 4, 12, answer) + comment + "<a>Show <b>5</b> more comments</a>"
    return site(
        _item(
            "Question",
            f'<h1>Why rebuild?</h1><div id="question">{_marked("asker", 3, 7, ASKED)}</div>'
            f'<meta itemprop="answerCount" content="{stated_answers}"><a name="41"></a>'
            + _item("Answer", accepted, 'itemprop="acceptedAnswer" id="answer-41"')
            + _item("Answer", _marked("doubter", 6, -2, SECOND), 'id="answer-42"'),
        )
    )


def discourse(total=3, holder='<div id="data-preloaded" data-preloaded="{escaped}"></div>'):
    posts = [
        {"post_number": n, "username": f"user{n}", "cooked": f"<p>{text}</p>", "score": 83.8}
        | {"created_at": f"2024-01-0{n}T10:00:00Z", "updated_at": "2025-05-05T10:00:00Z"}
        for n, text in enumerate((ASKED, FIRST, SECOND), 1)
    ]
    posts[1] |= {"accepted_answer": True, "actions_summary": [{"id": 2, "count": 4}]}
    posts[2] |= {"reply_to_post_number": 2, "cooked": f"<pre><code>{CODE}</code></pre>"}
    topic = {"title": "Why rebuild?", "posts_count": total, "post_stream": {"posts": posts}}
    data = json.dumps({"site": "{}", "topic_7": json.dumps(topic)})
    return f"<body>{holder.format(escaped=escape(data), raw=data)}<script>boot()</script>"


def board(template, wrapper="<div>{}</div>", texts=(ASKED, FIRST, "+1", SECOND)):
    """A post for each text, by user1, user2 and so on, on the first days of 2024."""
    posts = (
        template.format(n=n, text=text, joined=2020 - n % 2 * n) for n, text in enumerate(texts, 1)
    )
    return site("<h1>Why rebuild?</h1>" + wrapper.format("".join(posts)))


# Each has a template for a post and one for the list of them.
BOARDS = {
    "profile beside the text": (
        '<div class="post bg{n}" id="p{n}"><dl class="postprofile"><dt><a href="memberlist.php"'
        ">user{n}</a></dt><dd><b>Joined:</b> Mar 3, {joined} 9:00 am</dd><dd>Posts: 77</dd>"
        '<dd class="points">500</dd></dl><div class="postbody"><h3><a href="#p{n}">Re: Why</a></h3>'
        '<p class="author">Jan {n}, 2024 9:00 am</p><div class="content">{text}</div>'
        '<div class="notice">Last edited by <a href="memberlist.php?u=9">an_editor</a> on May 5, '
        '2025</div><div class="signature">My boat is for sale, number {n}</div></div></div>',
        "<div>{}</div>",
    ),
    "rows of a table": (
        '<tr class="message" id="p{n}"><td><a href="/member.php?u={n}">user{n}</a><br>Mar 3, '
        "{joined}</td><td><time>2024-01-0{n}</time><div>{text}</div></td></tr>",
        "<table>{}</table>",
    ),
    "editor before the author": (
        '<li class="reply" id="p{n}"><div class="text">{text}</div><div class="card">edited '
        '<time>May 5, 2025</time> <a href="/users/9">an_editor</a></div><div class="card">posted '
        '<time>Jan {n}, 2024</time> <a href="/users/{n}">user{n}</a></div></li>',
        "<ol>{}</ol>",
    ),
    "paragraphs beside the byline": (
        '<article class="post" id="p{n}"><header><span class="username">user{n}</span> '
        '<time datetime="2024-01-0{n}">a year ago</time></header><p>{text}</p></article>',
        "<div>{}</div>",
    ),
    "issue tracker": (
        '<div class="item"><div class="timeline-comment" id="p{n}"><h3><strong><a class="author" '
        'href="/user{n}">user{n}</a></strong> commented <relative-time datetime="2024-01-0{n}">'
        '</relative-time></h3><table><tr><td class="comment-body"><p><a class="user-mention" '
        'href="/u/an_editor">@an_editor</a> {text}</p></td></tr></table></div></div>',
        "<div>{}</div>",
    ),
    "mailing list": (
        '<div class="{n} email" id="p{n}"><div class="from"><a href="/users/{n}/">user{n}</a>'
        '<span class="date">{n} Jan 2024</span></div><pre>{text}</pre></div>',
        "<div>{}</div>",
    ),
    "a class for each side": (
        '<div class="side{n}x{text[0]} post" id="p{n}"><div class="inner"><a class="author">user{n}'
        '</a><time>2024-01-0{n}</time><div class="text">{text}</div></div></div>',
        "<div>{}</div>",
    ),
}
