"""What a host's robots.txt lets refdesk do."""

from protego import Protego

_AGENT = "refdesk"


class Robots:
    """`is_private` says that the host is not a public one."""

    def __init__(self, rules: str, is_private: bool = False) -> None:
        self.is_private = is_private
        self._rules = Protego.parse(rules)
        self.sitemaps = list(self._rules.sitemaps)
        self.delay_seconds = self._rules.crawl_delay(_AGENT) or 0

    def allow(self, url: str) -> bool:
        return self._rules.can_fetch(url, _AGENT)
