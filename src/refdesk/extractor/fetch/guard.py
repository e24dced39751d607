"""Decides which addresses a fetch may reach."""

import hashlib
import ipaddress
from collections.abc import Awaitable, Callable, Iterable, Sequence
from ipaddress import IPv4Address, IPv6Address, IPv6Network

from refdesk.common import dns
from refdesk.common.errors import Code, RefdeskError

_NAT64 = IPv6Network("64:ff9b::/96")
_GLOBAL_UNICAST = IPv6Network("2000::/3")
# Ranges that `is_global` lets through in some or all Python versions.
_ALSO_NOT_PUBLIC = [
    ipaddress.ip_network(network)
    for network in (
        "168.63.129.16/32",  # Azure's host agent
        "192.0.0.0/24",  # protocol assignments, and Oracle Cloud's metadata
        "192.88.99.0/24",  # 6to4 relays
        "2001::/23",  # protocol assignments, Teredo among them
        "2002::/16",  # 6to4, which can carry any IPv4 address
        "3fff::/20",  # documentation
    )
]
_INSIDE_DOMAINS = (
    "corp", "home", "home.arpa", "internal", "intranet", "lan", "local", "localdomain",
    "localhost", "private", "svc",
)  # fmt: skip


class UnknownName(RefdeskError):
    def __init__(self, host: str) -> None:
        message = f"The name {host} does not resolve. Check the URL's spelling."
        super().__init__(Code.UNREACHABLE, message)


def may_be_public_name(host: str) -> bool:
    """For a name that only a proxy can resolve, so that its spelling is all there is to judge."""
    name = host.lower().removesuffix(".")
    return "." in name and not any(f".{name}".endswith(f".{end}") for end in _INSIDE_DOMAINS)


def _reached_by(address: str) -> IPv4Address | IPv6Address:
    """The IPv4 address inside a mapped or NAT64 one, since that is where packets end up."""
    parsed = ipaddress.ip_address(address)
    if isinstance(parsed, IPv6Address):
        if parsed in _NAT64:
            return IPv4Address(parsed.packed[-4:])
        return parsed.ipv4_mapped or parsed
    return parsed


def is_public(address: str) -> bool:
    target = _reached_by(address)
    return (
        target.is_global
        and not target.is_multicast
        and (target.version == 4 or target in _GLOBAL_UNICAST)
        and not any(target in network for network in _ALSO_NOT_PUBLIC)
    )


class AddressGuard:
    """Allows public addresses, and whatever the entries of REFDESK_PRIVATE_HOSTS name."""

    def __init__(
        self,
        private_hosts: Iterable[str],
        resolve: Callable[[str], Awaitable[list[str]]] = dns.resolve,
    ) -> None:
        self._resolve = resolve
        self._names: set[str] = set()
        self._networks = []
        entries = sorted(set(private_hosts))
        self.digest = hashlib.sha256(",".join(entries).encode()).hexdigest()[:16] if entries else ""
        for entry in entries:
            try:
                self._networks.append(ipaddress.ip_network(entry.strip("[]"), strict=False))
            except ValueError:
                self._names.add(entry)

    async def addresses_for(self, host: str, port: int) -> list[str]:
        """The judged addresses of `host`. Connect to these, never to the name again."""
        try:
            addresses = await self._resolve(host)
        except OSError as error:
            raise UnknownName(host) from error
        self.judge(host, port, addresses)
        return addresses

    async def is_private(self, host: str, port: int) -> bool:
        """Whether it is only thanks to REFDESK_PRIVATE_HOSTS that `host` can be read."""
        if not self.digest or self.is_listed(host, port):
            return bool(self.digest)
        try:
            return not all(map(is_public, await self._resolve(host)))
        except OSError:
            return not may_be_public_name(host)

    def is_listed(self, host: str, port: int) -> bool:
        name = f"[{host}]" if ":" in host else host.lower().removesuffix(".")
        return name in self._names or f"{name}:{port}" in self._names

    def judge(self, host: str, port: int, addresses: Sequence[str]) -> None:
        """One bad address refuses the host: a mixed answer is a known way round such guards."""
        if self.is_listed(host, port) or all(self._allows(one, port) for one in addresses):
            return
        raise RefdeskError(
            Code.ADDRESS_REFUSED,
            f"{host} is not a public address. To read from it, add it to REFDESK_PRIVATE_HOSTS.",
        )

    def _allows(self, address: str, port: int) -> bool:
        return (
            is_public(address)
            or self.is_listed(address, port)
            or any(_reached_by(address) in network for network in self._networks)
        )
