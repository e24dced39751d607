"""Invented distributions for reviews, and a way to say in code what its review must find."""

import re

from tests.support.gateway import succeed

_COMMON = '''
from typing import TypedDict, Unpack, overload
from typing_extensions import deprecated

class Pot:
    def __init__(self, size=1): self.size = size
    def brew(self, minutes, *, strength=1):
        """Steeps the leaves."""
    def pour(self): ...

class Table:
    def head(self) -> "Table": ...
    def __getattr__(self, name):
        if name in self._columns:
            return self._columns[name]
        raise AttributeError(name)
TABLE_EXTRA

class Proxy:
    def __getattr__(self, name):
        return getattr(self._target, name)

class Options(TypedDict, total=False):
    separator: str

@overload
def read(path: str, **options: Unpack[Options]) -> Table: ...
@overload
def read(path: bytes, **options: Unpack[Options]) -> Table: ...
def read(path, *, separator=","): ...

@overload
def mix(first: int, *, axis: int = 0) -> int: ...
@overload
def mix(first: str, *, axis: int = 0) -> str: ...
def mix(first, *, axis=0): ...

def forward(**anything): ...

def strain():
    import warnings
    warnings.warn("strain is deprecated.", DeprecationWarning)

@deprecated("Use Pot.")
def kettle(): ...
'''
_BOTO3_STUB = """
from typing import Any, Literal, overload
from types_boto3_s3 import S3Client
@overload
def client(name: Literal["s3"]) -> S3Client: ...
@overload
def client(name: str) -> Any: ...
"""
_UNTYPED = '''
from typing import NoReturn
from teapot.wrapping import checked

@checked
def weigh(leaves, unit="g"):
    """Weighs.

    tare : float
        What the scales show when they are empty.
    """

def order(kind, **options):
    options.pop("note", None)
    return _place(kind, **options)

def _place(kind, *, express=False):
    parcel = Parcel()
    return parcel

def keep(**options):
    return dict(options)

class Box:
    def __init__(self, width=1): ...

class Parcel(Box):
    def __init__(self, label="", **options):
        super().__init__(**options)
    @checked
    def seal(self):
        return self
    def send(self): ...
    def __enter__(self):
        return self
    @property
    def inner(self):
        return Box()

Packet = Parcel

class Tin:
    def open(self): ...
    def __getattr__(self, name):
        return _explain_removed(self, name)

class Jar:
    def open(self, slowly=False): ...

class Drawer:
    def __getattr__(self, name) -> "Drawer":
        return Drawer()
    def __call__(self, *given) -> NoReturn:
        raise TypeError

def shelf() -> Tin | Jar: ...
'''
_WRAPPING = """
def checked(function):
    def wrapper(*given, quietly=False, **named):
        return function(*given, **named)
    return wrapper
"""
_FAREWELLS = """
from typing import TYPE_CHECKING
if TYPE_CHECKING:
    __all__ = []
else:
    __all__ = ["Samovar"]
class Gone: ...
_names = locals()
for name in ["Samovar"]:
    _names[name] = Gone(name)
"""
_LAZY = """
def __getattr__(name):
    if name in ("late",):
        return 1
    raise AttributeError(name)
"""


def publish(index):
    rest = {
        "teapot/lazy.py": _LAZY,
        "teapot/shop.py": _UNTYPED,
        "teapot/wrapping.py": _WRAPPING,
        "teapot/fast.cpython-312-x86_64-linux-gnu.so": "",
        "teapot/stubbed.py": "def declared(): ...\ndef undeclared(): ...\n",
        "teapot/stubbed.pyi": "def declared() -> None: ...\n",
    }
    old = _COMMON.replace("TABLE_EXTRA", "    def append(self, row): ...") + "def simmer(): ...\n"
    index.publish("teapot", "1.0", {"teapot/__init__.py": old, **rest})
    index.publish(
        "teapot", "2.0", {"teapot/__init__.py": _COMMON.replace("TABLE_EXTRA", ""), **rest}
    )
    index.publish("boto3", "1.1", {"boto3/__init__.py": "def client(name): ..."})
    index.publish("types-boto3", "1.0", {"boto3-stubs/__init__.pyi": _BOTO3_STUB})
    index.publish("types-boto3-s3", "1.0", {"types_boto3_s3/__init__.py": "class S3Client: ..."})
    index.publish("botocore-stubs", "1.0", {"botocore-stubs/__init__.pyi": ""})
    urn = {
        "urn/__init__.py": "from ._gone import *\n__all__ = []",
        "urn/_gone.py": _FAREWELLS,
        "urn/py.typed": "",
    }
    index.publish("urn", "1.0", urn)
    index.publish("dial", "1.0", {"dial.py": "HOT = 1\ndef turn(): ...\n"})
    index.publish("dial", "2.0", {"dial.py": "globals().update(table())\ndef turn(): ...\n"})
    index.publish("saucer", "1.0", {"saucer.py": "def spin(): ...\n"})
    index.publish("utils", "1.0", {"utils.py": ""})
    index.publish_source("loose", "1.0", {"loose/__init__.py": "def leaf(): ...\n"})


async def review(client, code, filename="main.py", **arguments):
    return await succeed(client, "code_review", file_content=code, filename=filename, **arguments)


def expected(code):
    """What comments such as `#: error missing-attribute` ask for on their lines."""
    return [
        (number, severity, rule)
        for number, line in enumerate(code.split("\n"), 1)
        for severity, rule in re.findall(r"#: (\w+) ([\w-]+)", line)
    ]


def found(result):
    return [
        (each["line_number"], each["severity"], each["principle"]) for each in result["findings"]
    ]


def about(result, word):
    """The whole text of the one finding whose comment has a word."""
    (finding,) = [each for each in result["findings"] if word in each["comment"]]
    return f"{finding['comment']} {finding['suggestion']}"


def warnings(result):
    return "\n".join(result["warnings"])
