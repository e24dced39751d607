"""Pages for the reading tests."""

FILLER = (
    "The keeper walks the grounds each morning and notes what the night has changed. "
    "Visitors arrive at nine and are shown the gardens first."
)

MANUAL_BODY = f"""
<h1 id="top">Burrow manual</h1><p>Burrow stores tunnels. {FILLER}</p>
<h2 id="install">1.2. Installing Burrow</h2><p>Unpack the archive anywhere. {FILLER}</p>
<h3 id="install-notes">Notes</h3><p>A compiler is not needed for any platform. {FILLER}</p>
<h2 id="api">Reading &amp; writing</h2><p>Every call here is safe in threads. {FILLER}</p>
<h3 id="readfile">burrow.readFile(path, options)</h3>
<p>Loads a whole tunnel at once. Give it a codec like this:</p>
<pre><code class="language-js">const tunnel = burrow.readFile('den');

console.log(tunnel.depth);</code></pre>
<h3 id="api-notes">Notes</h3><p>Handles are closed when the burrow collapses. {FILLER}</p>
<h2 id="settings">Café settings</h2>
<table><tr><th>Setting</th><th>Meaning</th></tr>
{"".join(f"<tr><td>knob_{n}</td><td>Turns dial number {n} a notch.</td></tr>" for n in range(30))}
<tr><td>max_connections</td><td>How many gophers may dig at once; 17 unless set.</td></tr>
{"".join(f"<tr><td>lever_{n}</td><td>Pulls rope number {n} an inch.</td></tr>" for n in range(30))}
</table>
<h2 id="history">History</h2>{"".join(f"<p>In year {n}: {FILLER}</p>" for n in range(60))}
"""


def html_page(body, title="Burrow manual"):
    head = f"<head><title>{title}</title></head>"
    return f'<!doctype html><html lang="en">{head}<body><main>{body}</main></body></html>'


MANUAL = html_page(MANUAL_BODY)
