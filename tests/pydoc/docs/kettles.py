"""The releases of a small distribution, Tea-Kettle, whose module is `kettle`."""

README = "# Tea-Kettle\n\n![build](badge.svg)\n\nCall `brew()` for tea.\n\n```\n# not a heading\n"

FIRST = {
    "kettle/__init__.py": '''\
"""Boils water."""
from kettle.core.vessels import Kettle, Urn
from kettle.core.making import brew, steep, descale, Timer, strain

__all__ = ["Kettle", "Urn", "brew", "steep", "descale", "Timer", "strain"]
''',
    "kettle/core/__init__.py": "",
    "kettle/core/vessels.py": '''\
import warnings
from heating import Element

class _Vessel(Element):
    def whistle(self):
        """Makes a noise."""
        warnings.warn("Use ring instead.", FutureWarning)

    def empty(self):
        """Pours all of the water away."""

class Kettle(_Vessel):
    """Holds the water."""

    def __init__(self, litres=1):
        self.litres = litres

    def boil(self, degrees=100, loud=True, lid='on'):
        """Heats the water until it bubbles."""
        return degrees

class Urn(_Vessel):
    """Holds more water."""
''',
    "kettle/core/making.py": '''\
def brew(leaves, minutes=3):
    """Makes a pot of tea."""

def steep(leaves, cup):
    """Soaks the leaves."""

def descale():
    """Removes chalk."""

def strain():
    """Keeps the leaves out of the cup."""

def reckon_flow():
    pass

class Timer:
    def start(self): ...
''',
    "kettle/saucers.py": '"""What cups stand on."""\ndef stack(): ...\n',
    "kettle/care.py": "def polish(): ...\n",
}

SECOND = {
    "kettle/__init__.py": '''\
"""Boils water."""
from kettle.core.vessels import Kettle, Urn
from kettle.core.making import brew, steep, pour, strain

__all__ = ["Kettle", "Urn", "brew", "steep", "pour"]
''',
    "kettle/core/__init__.py": "",
    "kettle/core/vessels.py": '''\
from heating import Element

class _Vessel(Element):
    def ring(self):
        """Sounds the bell."""

    def empty(self) -> None:
        """Pours all of the water away."""

class Kettle(_Vessel):
    """Holds the water."""

    def __init__(self, litres: float = 1):
        self.litres = litres

    def boil(self, degrees: int = 95, *, lid: str = "on", slowly: bool = False) -> int:
        """Heats the water until it bubbles."""
        return degrees

class Urn(_Vessel):
    """Holds more water."""
''',
    "kettle/core/making.py": '''\
from typing import overload
from typing_extensions import deprecated

def brew(leaves: str, minutes: int = 3) -> None:
    """Makes a pot of tea."""

@deprecated("Use brew instead.")
def steep(leaves, cup):
    """Soaks the leaves."""

@overload
def pour(amount: int) -> int: ...
@overload
def pour[T](amount: list[T]) -> T: ...
def pour(amount):
    """Fills a cup."""

def strain():
    """Keeps the leaves out of the cup."""
''',
    "kettle/care.py": 'def polish(): ...\ndef descale():\n    """Removes chalk."""\n',
    "kettle/trays.py": '"""What pots are carried on."""\n',
}


def publish(index):
    element = 'class Element:\n    def switch_on(self):\n        """Starts the current."""\n'
    index.publish("heating", "1.0", {"heating/__init__.py": element})
    about = {"requires": ["heating", "spoons"], "summary": "Tea for programs", "readme": README}
    for version in ("1.0", "1.1", "1.2", "1.3"):
        index.publish("Tea-Kettle", version, FIRST, **about)
    for version in ("2.0", "2.0.1", "2.1", "2.2"):
        index.publish("Tea-Kettle", version, SECOND, **about)
