"""Guesses which distributions may provide an import. Each guess is checked against its files."""

import re
from collections.abc import Iterable

from packaging.utils import canonicalize_name

# Imports that are not named like their distribution. The first is the usual one; the others are
# tried only when something requires them.
_PROVIDERS = {
    "_cffi_backend": "cffi",
    "_pytest": "pytest",
    "absl": "absl-py",
    "airflow": "apache-airflow",
    "allauth": "django-allauth",
    "antlr4": "antlr4-python3-runtime",
    "argon2": "argon2-cffi",
    "attr": "attrs",
    "barcode": "python-barcode",
    "Bio": "biopython",
    "box": "python-box",
    "bs4": "beautifulsoup4",
    "bson": "pymongo bson",
    "cairo": "pycairo",
    "can": "python-can",
    "cassandra": "cassandra-driver scylla-driver",
    "corsheaders": "django-cors-headers",
    "crispy_forms": "django-crispy-forms",
    "crontab": "python-crontab",
    "Crypto": "pycryptodome pycrypto",
    "Cryptodome": "pycryptodomex",
    "cv2": "opencv-python opencv-contrib-python opencv-contrib-python-headless",
    "daemon": "python-daemon",
    "dateutil": "python-dateutil",
    "debug_toolbar": "django-debug-toolbar",
    "decouple": "python-decouple",
    "discord": "discord.py py-cord",
    "django_filters": "django-filter",
    "dns": "dnspython",
    "docx": "python-docx",
    "dotenv": "python-dotenv",
    "engineio": "python-engineio",
    "environ": "django-environ",
    "factory": "factory-boy",
    "faiss": "faiss-cpu faiss-gpu",
    "ffmpeg": "ffmpeg-python",
    "fitz": "pymupdf",
    "fpdf": "fpdf2",
    "frontmatter": "python-frontmatter",
    "gi": "pygobject",
    "git": "gitpython",
    "github": "pygithub",
    "gitlab": "python-gitlab",
    "google.adk": "google-adk",
    "google.api": "googleapis-common-protos",
    "google.api_core": "google-api-core",
    "google.auth": "google-auth",
    "google.cloud.exceptions": "google-cloud-core",
    "google.cloud.secretmanager": "google-cloud-secret-manager",
    "google.genai": "google-genai",
    "google.oauth2": "google-auth",
    "google.protobuf": "protobuf",
    "google.rpc": "googleapis-common-protos",
    "google.type": "googleapis-common-protos",
    "googleapiclient": "google-api-python-client",
    "graphql": "graphql-core",
    "gridfs": "pymongo",
    "grpc": "grpcio",
    "grpc_health": "grpcio-health-checking",
    "grpc_reflection": "grpcio-reflection",
    "grpc_status": "grpcio-status",
    "grpc_tools": "grpcio-tools",
    "guardian": "django-guardian",
    "hamcrest": "pyhamcrest",
    "haystack": "haystack-ai django-haystack",
    "hydra": "hydra-core",
    "imblearn": "imbalanced-learn",
    "import_export": "django-import-export",
    "jenkins": "python-jenkins",
    "jose": "python-jose",
    "jwt": "pyjwt",
    "kafka": "kafka-python",
    "keycloak": "python-keycloak",
    "ldap": "python-ldap",
    "llama_cpp": "llama-cpp-python",
    "magic": "python-magic",
    "markdown_it": "markdown-it-py",
    "memcache": "python-memcached",
    "mpl_toolkits": "matplotlib",
    "multipart": "python-multipart",
    "mysql": "mysql-connector-python",
    "MySQLdb": "mysqlclient",
    "nacl": "pynacl",
    "nats": "nats-py",
    "odf": "odfpy",
    "OpenGL": "pyopengl",
    "opensearchpy": "opensearch-py",
    "OpenSSL": "pyopenssl",
    "opentelemetry": "opentelemetry-api",
    "osgeo": "gdal",
    "paho": "paho-mqtt",
    "past": "future",
    "pdfminer": "pdfminer.six",
    "PIL": "pillow",
    "pkg_resources": "setuptools",
    "playhouse": "peewee",
    "pptx": "python-pptx",
    "psycopg2": "psycopg2-binary",
    "pylab": "matplotlib",
    "pythoncom": "pywin32",
    "pythonjsonlogger": "python-json-logger",
    "pywt": "pywavelets",
    "readability": "readability-lxml",
    "rest_framework": "djangorestframework",
    "rest_framework_simplejwt": "djangorestframework-simplejwt",
    "rpds": "rpds-py",
    "serial": "pyserial",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "skopt": "scikit-optimize",
    "slugify": "python-slugify",
    "snowflake.connector": "snowflake-connector-python",
    "socketio": "python-socketio",
    "socks": "pysocks",
    "speech_recognition": "speechrecognition",
    "Stemmer": "pystemmer",
    "stdnum": "python-stdnum",
    "storages": "django-storages",
    "strawberry": "strawberry-graphql",
    "taggit": "django-taggit",
    "telebot": "pytelegrambotapi",
    "telegram": "python-telegram-bot",
    "tortoise": "tortoise-orm",
    "umap": "umap-learn",
    "usb": "pyusb",
    "vcr": "vcrpy",
    "vertexai": "google-cloud-aiplatform",
    "weaviate": "weaviate-client",
    "websocket": "websocket-client",
    "whisper": "openai-whisper",
    "win32com": "pywin32",
    "wx": "wxpython",
    "xdist": "pytest-xdist",
    "Xlib": "python-xlib",
    "yaml": "pyyaml",
    "z3": "z3-solver",
    "zmq": "pyzmq",
}
_BY_LOWER_CASE: dict[str, list[str]] = {
    module.lower(): [canonicalize_name(name) for name in names.split()]
    for module, names in _PROVIDERS.items()
}
# Many distributions share each of these, and the one of that very name is not what is meant.
_NAMESPACES = frozenset(
    {"azure", "backports", "google", "jaraco", "llama_index", "ruamel", "sphinxcontrib", "zope"}
)
_MOST_PARTS = 5
_MOST_SIMILAR = 5

_WIDELY_USED = """
    aiohttp alembic anthropic anyio boto3 celery click cryptography django fastapi flask httpx
    jinja2 langchain lxml matplotlib networkx numpy openai openpyxl packaging pandas playwright
    plotly polars psutil pyarrow pydantic pytest redis requests rich scipy seaborn selenium
    setuptools sqlalchemy starlette streamlit sympy tensorflow torch tqdm transformers typer
    urllib3 uvicorn websockets
"""
# What to offer for a misspelt name. An index is never asked for its list.
KNOWN_NAMES = (*_WIDELY_USED.split(), *_PROVIDERS, *(each[0] for each in _BY_LOWER_CASE.values()))


def known_providers(dotted: str) -> list[str]:
    parts = dotted.lower().split(".")[:_MOST_PARTS]
    prefixes = (".".join(parts[:count]) for count in range(len(parts), 0, -1))
    return next((_BY_LOWER_CASE[each] for each in prefixes if each in _BY_LOWER_CASE), [])


def guesses(dotted: str) -> list[str]:
    """Normalised names, the likeliest first."""
    top, *rest = dotted.split(".")[:_MOST_PARTS]
    prefixes = [top]
    for part in rest:
        # A class or a private name is no part of a distribution's name.
        if not part[:1].islower() and dotted != dotted.title() and not dotted.isupper():
            break
        prefixes.append(f"{prefixes[-1]}-{part}")
    if top.lower() in _NAMESPACES and rest:
        prefixes = prefixes[:0:-1]
    # google.cloud.pubsub_v1 is in google-cloud-pubsub.
    prefixes += [re.sub(r"_v\d\w*$", "", prefix) for prefix in prefixes if "-" in prefix]
    names = [*known_providers(dotted)[:1], *map(canonicalize_name, prefixes)]
    return [name for name in dict.fromkeys(names) if is_distribution_name(name)]


def likely_among(dotted: str, declared: Iterable[str]) -> list[str]:
    """Those of the normalised names that look as if they provide the import, likeliest first."""
    names = set(declared)
    exact = [name for name in (*known_providers(dotted), *guesses(dotted)) if name in names]
    top = dotted.partition(".")[0]
    stems = known_providers(dotted) + [top] * (top.lower() not in _NAMESPACES)
    similar = [name for name in names if any(_letters(stem) in _letters(name) for stem in stems)]
    similar.sort(key=lambda name: (len(name), name))
    return list(dict.fromkeys(exact + similar[:_MOST_SIMILAR]))


def is_distribution_name(name: str) -> bool:
    """Such a name is safe in a URL and in a path."""
    return bool(re.fullmatch(r"[a-z0-9]([\w.-]{0,150}[a-z0-9])?", name, re.I | re.ASCII))


def _letters(name: str) -> str:
    return re.sub(r"[-_.]", "", name).lower()
