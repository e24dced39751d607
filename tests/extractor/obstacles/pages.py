"""The parts of which these tests build their pages."""

MENU = "".join(f'<a href="/part-{n}">Chapter {n} of the handbook</a> ' for n in range(14))
APP = '<script src="/assets/main.js"></script>'
COUNTER = '<script async src="/analytics.js"></script><script>gtag("config", "G-1")</script>'
PROSE = (
    "<p>A kettle heats a litre of water in about three minutes, and then switches itself off.</p>"
    "<p>Scale builds up on its element wherever the water is hard, which makes it slower.</p>"
    "<p>Vinegar dissolves that scale overnight, provided that the kettle is rinsed twice.</p>"
    "<p>The filter in the spout lifts out, and can be cleaned with a soft brush.</p>"
)


def site(content, title="Kettle", head=""):
    """`content` between a menu and a footer."""
    return (
        f"<!doctype html><html><head><title>{title}</title>{head}</head><body>"
        f"<header><nav>{MENU}</nav></header>{content}<footer><p>All rights are reserved by the "
        "Kettle Company, whose terms apply to each of these pages and downloads.</p></footer>"
    )


def refresh(content):
    return f'<meta http-equiv="refresh" content="{content}">'
