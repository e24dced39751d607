"""Makes two changes to Byparr's source, and fails if the lines to change are not there."""

import sys
from pathlib import Path

_CAPTURE = "        page_html = await dep.page.content()\n"
_WAIT = "        await _wait_for_networkidle(dep, timer)\n"
_LOCALE = '        locale=BROWSER_LOCALE or "auto",\n'
_TIMEZONE = '        timezone=__import__("os").environ.get("BROWSER_TIMEZONE", "auto"),\n'

CHANGES = {
    # Byparr takes the HTML before it waits for the network, and so loses what scripts load.
    _CAPTURE + _WAIT: _WAIT + _CAPTURE,
    # Without a time zone, each launch must find its own, from a database that it downloads.
    _LOCALE: _LOCALE + _TIMEZONE,
}


def patch(folder: Path) -> None:
    for old, new in CHANGES.items():
        places = [path for path in folder.glob("*.py") for _ in range(path.read_text().count(old))]
        if len(places) != 1:
            sys.exit(f"Expected this once in {folder}, and found it {len(places)} times:\n{old}")
        places[0].write_text(places[0].read_text().replace(old, new))


if __name__ == "__main__":
    patch(Path(sys.argv[1]))
