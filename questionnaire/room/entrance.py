"""The way into a study or a game: an address that phones can reach, and its QR code."""

from dataclasses import dataclass
from functools import lru_cache
from ipaddress import ip_address
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

import ifaddr
import segno
from django.conf import settings
from django.http import HttpRequest

from humanlab_core.loopback import is_loopback

# Containers, virtual machines and VPNs have addresses too, but no phone in the hall is on them.
VIRTUAL_ADAPTERS = (
    *("br-", "bridge", "docker", "hyper-v", "lxc", "podman", "ppp", "tailscale", "tap", "tun"),
    *("utun", "vbox", "veth", "virbr", "virtualbox", "vmnet", "vmware", "wg", "zt"),
)

Obstacle = Literal["loopback", "forwarded", "offline"]


class Site(NamedTuple):
    """`others` are this machine's further addresses, for when the first is the wrong network."""

    url: str
    obstacle: Obstacle | None = None
    others: tuple[str, ...] = ()

    @property
    def is_local(self) -> bool:
        """Whether the address, by its form alone, works only on this computer or its network."""
        host = urlsplit(self.url).hostname or ""
        try:
            return not ip_address(host).is_global
        except ValueError:
            return "." not in host or host.endswith((".local", ".localhost"))


@dataclass(frozen=True)
class Entrance:
    site: Site
    path: str
    code: str

    @property
    def url(self) -> str:
        return self.site.url + self.path

    @property
    def front_page(self) -> str:
        """Where the code can be typed, as short as a browser accepts it."""
        return self.site.url.split("://")[-1]

    @property
    def qr(self) -> str:
        return qr_svg(self.url)


def entrance(request: HttpRequest, *, path: str, code: str) -> Entrance:
    return Entrance(site_for_phones(request), path, code)


def site_for_phones(request: HttpRequest) -> Site:
    if settings.PUBLIC_URL:
        return Site(settings.PUBLIC_URL)
    as_opened = f"{request.scheme}://{request.get_host()}"
    parts = urlsplit(as_opened)
    if not means_this_machine(parts.hostname or ""):
        return Site(as_opened)
    listening = settings.LISTENING_ON.strip("[]")
    if not listening or is_loopback(listening):
        return Site(as_opened, "loopback")
    if not is_loopback(request.META.get("REMOTE_ADDR") or "localhost"):
        # "localhost" came from elsewhere, so this is a container, whose addresses are private.
        return Site(as_opened, "forwarded")
    hosts = network_addresses() if means_this_machine(listening) else [listening]
    port = f":{parts.port}" if parts.port else ""
    urls = [f"{request.scheme}://{f'[{host}]' if ':' in host else host}{port}" for host in hosts]
    return Site(urls[0], others=tuple(urls[1:])) if urls else Site(as_opened, "offline")


def means_this_machine(host: str) -> bool:
    return host in ("0.0.0.0", "::") or is_loopback(host)


def network_addresses() -> list[str]:
    """IPv4 only, since people must type it. Reads the interfaces, and sends nothing."""
    return [
        address.ip
        for adapter in ifaddr.get_adapters()
        if not adapter.nice_name.lower().startswith(VIRTUAL_ADAPTERS)
        for address in adapter.ips
        if isinstance(address.ip, str)
        and not (means_this_machine(address.ip) or ip_address(address.ip).is_link_local)
    ]


@lru_cache(maxsize=32)
def qr_svg(url: str) -> str:
    # The lowest error correction gives the largest modules: a projection is far, not damaged.
    return segno.make_qr(url, error="L").svg_inline(omitsize=True, light="#fff")
