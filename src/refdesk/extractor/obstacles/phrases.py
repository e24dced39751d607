"""What pages say in place of their content, in the major languages.

A name is matched against a whole title or heading, and a sentence against the start of a line, so
that a text which only mentions one does not match.
"""

import re


def _any(*patterns: str, before: str = "", after: str = "") -> re.Pattern[str]:
    """A space also stands for the end of a line, since a link has a line of its own."""
    choices = "|".join(patterns).replace(" ", r"\s")
    return re.compile(f"{before}(?:{choices}){after}", re.I | re.M)


def names_in(*titles: str) -> str:
    """Each part of a title, such as "Sign in" in "Sign in | Example", on a line of its own."""
    parts = (part for title in titles for part in _TITLE_SEPARATOR.split(title[:200]))
    return "\n".join(map(str.strip, parts))


_TITLE_SEPARATOR = re.compile(r" [-–—·•»/] |[|｜]|: ")
_SORRY = r"(?:(?:we.re )?sorry|oops|whoops|uh.oh|hmm|error|erreur|fehler|erro|ошибка|404)\W{0,4}"
_START = rf"^[^\w\n\"'“‘«„]{{0,4}}(?:{_SORRY}){{0,3}}(?:but )?"
_WORDS = r"(?:[\w'’-]{1,20},? ){0,7}"

LOADING = _any(
    r"(?:loading|please wait|one moment|initiali[sz]ing|fetching)(?:,? [\w ]{1,30}(?:\.\.\.|…))?",
    r"(?:loading|fetching) [\w ]{1,30}[,.] please wait",
    r"loading,? (?:please wait|(?:the )?(?:app|application|page|content|docs|documentation|data))",
    r"(?:wird geladen|lädt|laden|chargement(?: en cours)?|cargando|carregando|caricamento)",
    r"ładowanie|yükleniyor|загрузка|(?:正在)?(?:加载|載入)中?|読み込み中|로딩 ?중|불러오는 중",
    before=r"\W{0,4}",
    after=r"\W{0,6}",
)
NEEDS_SCRIPTS = _any(
    r"(?:enabl|activ|aktiv|habilit|ativ|attiv|abilit|turn on|requir|need|without|включ|启用)"
    r"[^.]{0,40}javascript(?![^.]{0,30}comments)",
    r"javascript[^.]{0,30}(?:required|enabled|aktivier|erforderlich|requis|有効|활성화)",
)
ASKS_FOR_SCRIPTS = _any(
    r"(?:please|you (?:need to|must)) (?:enable|activate|turn on) javascript",
    r"this (?:site|website|page|app|application) (?:requires|needs) javascript",
    before=_START,
)
MOVED = _any(
    r"redirect|\bmoved\b|weitergeleitet|weiterleitung|umgezogen|redirig|redirecion|reindirizz",
    r"déplacé|перенаправ|переехал|跳转|重定向|リダイレクト|移動しました|移転|리디렉션",
)
REDIRECTING = _any(
    r"redirecting(?: you)?(?: to\b|\W{0,4}$)",
    r"you(?: are|.re| will be| should be)(?: being)?(?: automatically)? redirected",
    r"if you(?: are|.re) not(?: automatically)? redirected",
    before=_START,
)

MISSING_NAME = _any(r"404|not found|nicht gefunden|introuvable", before=_START, after=r"\W{0,4}$")
MISSING = _any(
    rf"(?:th(?:e|is|at) )?(?:requested )?(?:page|url|document|article|content) {_WORDS}"
    r"(?:(?:not|cannot|can.t|couldn.t|wasn.t)(?: be)? found|(?:does not|doesn.t) exist"
    r"|no longer (?:exists|available))(?: on this \w+| here)?\W{0,4}?(?:[.!(]|$| or )",
    r"(?:we|i) (?:[\w ]{1,30},? but )?(?:can.?t|cannot|couldn.t|could not|were unable to)"
    r"(?: seem to)? find (?:(?:the|that|this) page|what you)",
    r"(?:that|this) page (?:is missing|isn.t (?:here|available))|there(?: is|.s) no such page",
    r"there is currently no text in this page|this topic does not exist yet",
    rf"(?:die(?:se)? )?(?:\w+ )?seite {_WORDS}(?:nicht gefunden|existiert nicht)",
    rf"(?:la |cette )?page {_WORDS}(?:introuvable|non trouvée|n.existe pas)",
    rf"(?:la |a |esta )?p[áa]gina {_WORDS}(?:n[oã]o? (?:foi )?(?:encontrada|existe)|non trovata)",
    r"pagina niet gevonden|nie znaleziono strony|strona nie została znaleziona|sayfa bulunamadı",
    r"(?:\w+ )?страница не (?:найдена|существует)|сторінк[ау] не знайден",
    r"الصفحة غير موجودة|تعذر العثور على الصفحة",
    r"\w{0,12}(?:页面|网页|頁面)(?:不存在|未找到|没有?找到|找不到)",
    r"(?:找不到|未找到)\w{0,6}(?:页面|网页|頁面)",
    r"\w{0,8}ページ[はが]見つかりません|페이지를 찾을 수 없",
    before=_START,
)

LOGIN_NAME = _any(
    r"(?:please )?(?:sign|log)[ -]?(?:in|on)(?: (?:to|with|or) .{1,40}| required)?",
    r"continue with \w+|authentication required",
    r"anmeld(?:en|ung)|einloggen|connexion|se connecter|inloggen|aanmelden|accedi|acessar",
    r"iniciar? sesión|entrar|zaloguj się|giriş yap|oturum aç|войти|вход|увійти",
    r"تسجيل الدخول|登录|登入|ログイン|로그인",
    before=r"^\W{0,4}",
    after=r"\W{0,4}$",
)
LOGIN = _any(
    r"(?:please |you (?:must|need to|have to) (?:be )?)?(?:sign|log)(?:ged|ed)?[ -]?in "
    r"(?:or [\w ]{1,25} )?to (?:continue|(?:view|see|read|access) th(?:is|e (?:page|rest|full)))",
    r"(?:bitte )?melden sie sich an,? um|(?:veuillez vous connecter|connectez-vous) pour",
    r"inici[ae] sesión para|faça login para|войдите,? чтобы|请先?登录后|ログインが必要",
    before=_START,
)
PAYWALL = _any(
    r"(?:subscribe|upgrade|become a|sign up|register|create an?) "
    rf"{_WORDS}to (?:(?:continue|keep) reading|(?:read|unlock) (?:this|the (?:full|rest|whole)))",
    r"(?:to )?(?:continue|keep) reading,? (?:this \w+,? )?(?:please )?"
    r"(?:subscribe|with a \S{0,8} ?(?:subscription|free trial))",
    rf"th(?:is|e rest of this) \w+ is {_WORDS}(?:for|to) (?:\w+ )?(?:subscribers|members)\b",
    r"(?:member|subscriber)s?.only (?:story|content|article)|you.ve reached your \w+ article",
    rf"{_WORDS}(?:réservée? aux abonnés|nur für abonnenten|exclusivo para (?:suscript|assinant))",
    r"(?:jetzt )?weiterlesen mit|abonnez-vous pour lire|suscríbete para (?:seguir|continuar)",
    r"\w{0,12}(?:有料会員限定|会員限定|订阅后继续阅读|付费后可)",
    before=_START,
)

ABOUT_CONSENT = _any(
    r"cookie|consent|partner|partenaire|personali[sz]|privacy|einwillig|datenschutz|çerez",
    r"куки|クッキー|쿠키",
)
ACCEPT = _any(
    r"accep|agree|allow|consent|akzept|zustimm|einverstanden|acept|aceit|accett|akcept|kabul",
    r"принять|соглас|同意|接受|동의|수락",
)
