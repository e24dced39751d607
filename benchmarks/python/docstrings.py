"""Looks up names that have a docstring at run time, and sees whether the answer has it."""

import random
import re
from collections import Counter

from benchmarks.client import in_pairs, share
from benchmarks.python.client import look_up

_WORDS_COMPARED = 6
_BUILT_IN_PER_PACKAGE = 5
# Such as :class:`~package.module.Name`, of which a page may show only the last part.
_ROLE = re.compile(r"(?::[\w:-]+:)?`+(?:~[\w.]*\.)?")


def prepare(material):
    """Each package's sample, and a smaller one of what it inherits from built-in types."""
    size = material.settings["docstrings_per_package"]
    samples = []
    for package, modules in material.oracle.items():
        chance = random.Random(package)
        for origins, most in ((("own", "inherited"), size), (("built-in",), _BUILT_IN_PER_PACKAGE)):
            documented = [
                entry | {"package": package, "module": module, "name": name}
                for module, entries in modules.items()
                for name, entry in entries.items()
                if entry.get("origin") in origins
            ]
            samples += chance.sample(documented, min(len(documented), most))
    return samples


def _words(text):
    return re.findall(r"[^\W_]+", _ROLE.sub(" ", text).lower())


def _holds(page, prose):
    """Markup is ignored. The title and the declaration cannot stand in for a short docstring."""
    body = re.sub(r"^```.*?^```", "", page.partition("\n")[2], count=1, flags=re.M | re.S)
    start = " ".join(_words(prose)[:_WORDS_COMPARED])
    return f" {start} " in f" {' '.join(_words(body))} "


async def measure(client, material, details):
    asked, held = Counter(), Counter()

    async def check(sample):
        package_path = material.package_path(sample["package"], sample["module"])
        is_held = _holds(await look_up(client, package_path, sample["name"]), sample["prose"])
        origin = sample["origin"]
        for group in (origin,) if origin == "built-in" else (origin, sample["package"], "all"):
            asked[group] += 1
            held[group] += is_held
        if details and not is_held:
            print(f"    missed, {origin}: {package_path} {sample['name']}: {sample['prose']}")

    await in_pairs(check, prepare(material))
    for group in (*material.oracle, "own", "inherited"):
        print(f"  {group}: {share(held[group], asked[group])}")
    print(f"Documented names that come with their docstring: {share(held['all'], asked['all'])}")
    print(
        f"Apart, those inherited from built-in types: {share(held['built-in'], asked['built-in'])}"
    )
