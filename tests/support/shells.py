"""Pages that are empty until their script runs."""

import json

from tests.support.origin import article

SHOW = f"show({json.dumps(article('Scripted'))})"


def shell(script):
    """The script may call `show(html)`."""
    show = "const show = html => { root.innerHTML = html };"
    return f'<title>App</title><div id="root"></div><script>{show}{script}</script>'
