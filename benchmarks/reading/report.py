"""How the figures are written."""


def share(hits: list[bool]) -> str:
    return f"{sum(hits) / (len(hits) or 1):.0%} ({sum(hits)}/{len(hits)})"
