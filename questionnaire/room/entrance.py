"""The way into a study or a game: an address that phones can reach, and its QR code."""

import platform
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
from questionnaire.sharing import carriers, tunnel

# Containers, virtual machines and VPNs have addresses too, but no phone in the hall is on them.
VIRTUAL_ADAPTERS = (
    *("br-", "bridge", "docker", "hyper-v", "lxc", "podman", "ppp", "tailscale", "tap", "tun"),
    *("utun", "vbox", "veth", "virbr", "virtualbox", "vmnet", "vmware", "wg", "zt"),
    *("cscotun", "gpd", "ipsec", "nordlynx", "proton", "cloudflare"),
)
# Windows describes an adapter in a phrase, such as "PANGP Virtual Ethernet Adapter".
VIRTUAL_WORDS = ("virtual", "vpn", "tunnel", "wintun", "anyconnect", "fortinet", "zerotier")

Obstacle = Literal["loopback", "forwarded", "offline", "vpn", "wsl", "tunnel"]


class Site(NamedTuple):
    """`others` are this machine's further addresses, for when the first is the wrong network."""

    url: str
    obstacle: Obstacle | None = None
    others: tuple[str, ...] = ()
    carrier: str = ""
    tunnel_problem: str = ""

    @property
    def carrier_name(self) -> str:
        return carriers.name_of(self.carrier)

    @property
    def has_known_carrier(self) -> bool:
        return self.carrier in carriers.NAMES

    @property
    def is_unreachable(self) -> bool:
        """With the other obstacles, a phone may still get through."""
        return self.obstacle not in (None, "vpn", "wsl")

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
    if settings.SHARE:
        shared = tunnel.latest()
        return Site(
            shared.address or as_opened,
            obstacle=None if shared.is_up else "tunnel",
            carrier=settings.SHARE,
            tunnel_problem=shared.problem,
        )
    parts = urlsplit(as_opened)
    if not means_this_machine(parts.hostname or ""):
        return Site(as_opened, obstacle_at(parts.hostname or ""))
    listening = settings.LISTENING_ON.strip("[]")
    if not listening or is_loopback(listening):
        return Site(as_opened, "loopback")
    if not is_loopback(request.META.get("REMOTE_ADDR") or "localhost"):
        # "localhost" came from elsewhere, so this is a container, whose addresses are private.
        return Site(as_opened, "forwarded")
    hosts = network_addresses() if means_this_machine(listening) else [listening]
    port = f":{parts.port}" if parts.port else ""
    urls = [f"{request.scheme}://{f'[{host}]' if ':' in host else host}{port}" for host in hosts]
    if not urls:
        return Site(as_opened, "offline")
    return Site(urls[0], obstacle_at(hosts[0]), others=tuple(urls[1:]))


def obstacle_at(host: str) -> Obstacle | None:
    is_virtual = own_addresses().get(host)
    if is_virtual is None:
        return None
    if "microsoft-standard" in platform.release().lower():  # the kernel of WSL 2
        return "wsl"
    return "vpn" if is_virtual else None


def is_from_this_computer(request: HttpRequest) -> bool:
    """Behind a tunnel or a proxy, everyone would seem to be."""
    if tunnel.came_through_tunnel(request) or "HTTP_X_FORWARDED_FOR" in request.META:
        return False
    sender = request.META.get("REMOTE_ADDR", "")
    return is_loopback(sender) or sender in own_addresses()


def means_this_machine(host: str) -> bool:
    return host in ("0.0.0.0", "::") or is_loopback(host)


def network_addresses() -> list[str]:
    return [address for address, is_virtual in own_addresses().items() if not is_virtual]


def own_addresses() -> dict[str, bool]:
    """Each, and whether it is virtual. IPv4 only, since people must type it. Sends nothing."""
    return {
        address.ip: is_virtual_adapter(adapter.nice_name.lower())
        for adapter in ifaddr.get_adapters()
        for address in adapter.ips
        if isinstance(address.ip, str)
        and not (means_this_machine(address.ip) or ip_address(address.ip).is_link_local)
    }


def is_virtual_adapter(name: str) -> bool:
    return name.startswith(VIRTUAL_ADAPTERS) or any(word in name for word in VIRTUAL_WORDS)


@lru_cache(maxsize=32)
def qr_svg(url: str) -> str:
    # The lowest error correction gives the largest modules: a projection is far, not damaged.
    return segno.make_qr(url, error="L").svg_inline(omitsize=True, light="#fff")
