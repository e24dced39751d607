"""Which pages are taken for obstacles, and which are left alone."""

import pytest

from refdesk.common.document import Document, Style
from refdesk.extractor.convert import convert
from refdesk.extractor.media import Media
from refdesk.extractor.obstacles import find_obstacle
from refdesk.extractor.obstacles.redirects import judge_redirect
from tests.extractor.obstacles.pages import APP, COUNTER, MENU, PROSE, refresh, site

SITE = "https://kettle.example"
URL = f"{SITE}/docs/old.html"
HTML = "text/html; charset=utf-8"
PASSWORD = '<form><input name="user"><input type="password"><button>Go</button></form>'
NOT_FREE = '<script type="application/ld+json">{"isAccessibleForFree": "False"}</script>'
PLEA = "<noscript>You need to enable JavaScript to run this app.</noscript>"


def obstacle_in(html, url=URL, **options):
    body = html.encode()
    return find_obstacle(Media(body, HTML), url, convert(body, HTML, url, Style()), **options)


def script(code):
    return f"<script>{code}</script>"


KINDS = {
    "shell": [
        site(f"<main><p>Fetching the models, please wait</p></main>{APP}"),
        site(f"<main><h1>Reference</h1><p>Loading the reference…</p></main>{APP}"),
        site(f'<main><div class="spinner"></div></main>{APP}'),
        site(f'<div id="__next"></div>{APP}'),
        site(f"<main>読み込み中...</main>{APP}"),
        site(f"<p>Please enable JavaScript to see this page.</p>{APP}"),
        f'<div id="consent">Cookies! {PROSE}<button>Agree</button></div><app-root></app-root>{APP}',
        f"{PLEA}<h1>Console</h1>{APP}",
    ],
    "possible shell": [
        f'<h1>Packages</h1><div id="listing"></div>{APP}',
        f"<h1>Packages</h1><p>All of them.</p><package-view></package-view>{APP}",
        f'<div>{MENU}</div><div id="root"></div>{APP}',
        "<p>This page has moved.</p>" + script("location.href = pick(navigator.language)"),
    ],
    "missing": [
        site("<h1>Oops!</h1><p>We looked everywhere but couldn’t find that page.</p>"),
        site("<h1>Spouts</h1><p>There is currently no text in this page.</p>"),
        site("<h1>404</h1><p>That went wrong.</p>"),
        site("<h1>Kettle</h1><p>Sorry, we couldn't find that page.</p>"),
        site(f"<h1>Oops! That page can’t be found.</h1>{PROSE}"),
        site("<p>The page you are looking for does not exist.</p>" + APP),
        site("<p>Zurück zum Anfang.</p>", "Seite nicht gefunden – Kessel"),
        site("<h1>Página no encontrada</h1>"),
        site("<h1>Страница не найдена</h1>"),
        site("<p>お探しのページは見つかりませんでした。</p>"),
        site("<h1>Hups</h1>", head='<link rel="canonical" href="/404.html">'),
    ],
    "login": [
        site('<h1>Welcome back</h1><input type="email"><a href="/k">Continue with Kettle</a>'),
        site(f"<h1>Tervetuloa</h1>{PASSWORD}"),
        site("<h1>Log in to Kettle</h1><button>Continue with SSO</button>"),
        site('<h1>Designs</h1><p>You must be <a href="/in">logged in</a> to view this.</p>'),
        site(f"{PROSE}{PASSWORD}", "Anmelden | Kessel"),
    ],
    "consent": [
        "<h1>Ihre Wahl</h1><p>Wir und unsere Partner setzen Cookies.</p><button>Zustimmen</button>",
        '<div id="consent"><p>Nous utilisons des traceurs.</p><button>Accepter</button></div>',
    ],
    "paywall": [
        site(f"<article><h1>Scale</h1>{PROSE}<p>Subscribe to keep reading.</p></article>"),
        site(f"<article><h1>Scale</h1>{PROSE}</article>", head=NOT_FREE),
        site(f"{PROSE * 6}<h2>This post is for paid subscribers</h2>", head=NOT_FREE),
    ],
    "framed part": [site('<h1>Reference</h1><iframe src="/api/"></iframe>')],
    None: [
        site(f"<h1>Status</h1><p>All is well.</p>{COUNTER}"),
        f'<h1>Coming soon</h1><div id="app"></div>{COUNTER}',
        site(f"<h1>Lid</h1><p>See the spout.</p>{APP}"),
        site(f'<h1>Scale</h1>{PROSE}<div id="root">Loading...</div>{PLEA}{APP}'),
        site(f"<main><h1>Index</h1>{MENU}<p>Loading...</p></main>{APP}"),
        f"<noscript>JavaScript is disabled on your browser.</noscript><h1>Uses of Lid</h1>{APP}",
        site(f"<h1>Loading data</h1>{PROSE}{APP}"),
        site(f"<h1>404 Not Found</h1>{PROSE}"),
        site("<h1>Errors</h1><p>The server then says <b>Page not found</b>.</p>"),
        site("<h1>Page not found</h1><pre>handler404 = view</pre>"),
        site(f"<h1>Sign in with a token</h1>{PROSE}<button>Copy</button>"),
        site(f"<h1>Lid</h1><p>It is loose.</p><p>Log in to reply.</p><aside>{PASSWORD}</aside>"),
        site('<p>Cookies last a day.</p><div class="cookie-bar"><button>Accept</button></div>'),
        site(f"<article>{PROSE * 6}</article>", head=NOT_FREE),
        site(f'{PROSE}<iframe src="/demo"></iframe>'),
        site(PROSE, head=refresh("5; url=new.html")),
        site("<p>3 jobs are running.</p>", head=refresh("5")),
        site("<p>3 jobs are running.</p>", head=refresh("5; url=old.html")),
        site("<p>3 jobs are running.</p>", head=refresh("900; url=/logout")),
        f"<noscript>{refresh('0; url=/no-scripts')}</noscript><p>It is noon.</p>{APP}",
        "<p>It is noon.</p>" + script("if (isPhone) location.href = '/m/';"),
        "<p>It is noon.</p>" + script("function leave() { location.assign('/bye') }"),
        "<p>It is noon.</p>" + script("var location = 'Leeds'; shop.location = 'York';"),
        "<p>It is noon.</p>" + script("setTimeout(() => { location = '/logout' }, 600000)"),
        '<h1>Redirecting output</h1><p>See <a href="pipes.html">pipes</a>.</p>',
    ],
}


@pytest.mark.parametrize(
    ("kind", "html"),
    [
        pytest.param(kind, html, id=f"{kind} {number}")
        for kind, pages in KINDS.items()
        for number, html in enumerate(pages)
    ],
)
def test_a_page_is_taken_for_what_it_is(kind, html):
    obstacle = obstacle_in(html)
    assert (obstacle and obstacle.kind) == kind


@pytest.mark.parametrize(
    "html",
    [
        site("<p>This page has moved.</p>", head=refresh("10;URL='new.html'")),
        site(f"<h1>We have moved</h1>{PROSE}", head=refresh("5; url=new.html")),
        f'<base href="/"><noscript>{refresh("0;docs/new.html")}</noscript>',
        f"<noscript>{refresh('0; url=new.html')}</noscript>"
        + script('var to = "new.html"; if (location.hash) to += location.hash; location = to'),
        script(r'window.location.href = "\/docs\/new.html" + window.location.search;'),
        site(script("setTimeout(function () { document.location.assign('new.html') }, 3000)")),
        "<body onload=\"location.replace('new.html')\">",
        '<p>Redirecting to <a href="new.html">the new page</a>...</p>',
        '<frameset rows="60,*,40"><frame src="top.html"><frameset cols="200,*">'
        f'<frame src="toc.html"><frame src="new.html"></frameset><frame src="end.html">{APP}',
        '<frameset cols="75%,*"><frame src="new.html"><frame src="toc.html"></frameset>',
        site(f'<iframe src="new.html"></iframe><iframe src="/t" width="0"></iframe>{APP}'),
        f'<redoc spec-url="new.html"></redoc>{APP}',
        f'<elements-api apiDescriptionUrl="new.html"></elements-api>{APP}',
        f'<script id="api-reference" data-url="new.html"></script>{APP}',
        f"""<script id="api-reference" data-configuration='{{"url":"new.html"}}'></script>{APP}""",
        script("Redoc.init('new.html', {}, document.body)"),
        script("ajax({url: '/me'}); SwaggerUIBundle({validatorUrl: '/v', url: 'new.html'})"),
        script("""SwaggerUIBundle(JSON.parse('{"urls":[{"url":"new.html","name":"1"}]}'))"""),
    ],
    ids=lambda _: "",
)
def test_a_pointer_leads_to_the_content(html):
    assert obstacle_in(html).location == f"{SITE}/docs/new.html"


def test_a_frameset_shows_the_page_that_its_query_names():
    html = '<frameset cols="20%,80%"><frame src="toc.html"><frame src="overview.html"></frameset>'
    assert obstacle_in(html, f"{SITE}/?io/Lid.html").location == f"{SITE}/io/Lid.html"


@pytest.mark.parametrize(
    "options",
    [
        "{url: 'https://demo.example/pets.json', configUrl: '/config'}",
        "{spec: {servers: [{url: '/v1'}], paths: {}}}",
        "{url: '/specs/' + version}",
    ],
)
def test_an_address_that_may_not_be_the_specifications_is_left_to_the_browser(options):
    obstacle = obstacle_in(script(f"SwaggerUIBundle({options})"))
    assert (obstacle.kind, obstacle.location) == ("shell", "")


def test_a_page_whose_text_was_found_in_its_data_is_no_shell():
    shell = Media(site(f'<div id="app"></div>{APP}').encode(), HTML)
    text = "Vinegar dissolves limescale overnight, provided that somebody rinses everything twice."
    assert find_obstacle(shell, URL, Document(text)) is None


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (f'{PLEA}<div id="root"><p>No results.</p></div><div id="app"></div>', None),
        ('<h1>Packages</h1><div id="listing"></div>', None),
        ("<h1>Packages</h1><p>Loading...</p>", "possible shell"),
        ("<main>Loading...</main>", "shell"),
    ],
)
def test_a_rendered_page_is_a_shell_only_if_it_has_nothing_of_its_own(content, kind):
    obstacle = obstacle_in(site(content + APP), rendered=True)
    assert (obstacle and obstacle.kind) == kind


@pytest.mark.parametrize(
    ("asked", "final", "kind"),
    [
        ("/guide/lids", "/", "missing"),
        ("/en/lids.html", "/en/index.html", "missing"),
        ("/docs/guide/lids", "/docs/", "missing"),
        ("/lids", "/404.html", "missing"),
        ("/lids", "/users/sign_in?next=/lids", "login"),
        ("/docs/intro", "/docs/", None),
        ("/index.html", "/", None),
        ("/", "/en/latest/", None),
        ("/lids", "/lids/", None),
        ("/guide/lids", "/#/guide/lids", None),
        ("/guide/lids", "/?page=lids", None),
        ("/old", "/docs/login/", None),
        ("/login", "/login?step=1", None),
    ],
)
def test_a_redirect_is_judged_by_where_it_ends(asked, final, kind):
    obstacle = judge_redirect(SITE + asked, SITE + final, PROSE)
    assert (obstacle and obstacle.kind) == kind
