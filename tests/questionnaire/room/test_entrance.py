import platform

import ifaddr
import pytest

from questionnaire.room.entrance import Site, entrance, site_for_phones

LAPTOP = {
    "lo": "127.0.0.1",
    "docker0": "172.17.0.1",
    "eth1": "169.254.3.4",
    "utun3": "10.8.0.2",
    "wlan0": "192.168.1.20",
}
WIFI = "http://192.168.1.20:8000"


@pytest.fixture
def adapters(monkeypatch):
    def install(addresses):
        found = [
            ifaddr.Adapter(n, n, [ifaddr.IP(("fe80::1", 0, 1), 64, n), ifaddr.IP(ip, 24, n)])
            for n, ip in addresses.items()
        ]
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)

    install(LAPTOP)
    monkeypatch.setattr(platform, "release", lambda: "6.1.0")
    return install


@pytest.mark.parametrize(
    ("listening", "host", "expected"),
    [
        ("0.0.0.0", "lab.example.org", Site("http://lab.example.org")),
        ("127.0.0.1", "lab.example.org", Site("http://lab.example.org")),  # behind a proxy
        ("0.0.0.0", "10.1.2.3:8000", Site("http://10.1.2.3:8000")),
        ("0.0.0.0", "127.0.0.1:8000", Site(WIFI)),
        ("0.0.0.0", "LocalHost:8000", Site(WIFI)),
        ("0.0.0.0", "0.0.0.0:8000", Site(WIFI)),
        ("0.0.0.0", "localhost", Site("http://192.168.1.20")),
        ("[::]", "[::1]:8000", Site(WIFI)),
        ("10.1.2.3", "localhost:8000", Site("http://10.1.2.3:8000")),
        ("127.0.0.1", "127.0.0.1:8000", Site("http://127.0.0.1:8000", "loopback")),
        ("localhost", "lab.localhost:8000", Site("http://lab.localhost:8000", "loopback")),
        ("::1", "[::1]:8000", Site("http://[::1]:8000", "loopback")),
        ("", "localhost:8000", Site("http://localhost:8000", "loopback")),
    ],
)
def test_the_address_is_one_that_phones_reach(rf, settings, adapters, listening, host, expected):
    settings.LISTENING_ON = listening
    assert site_for_phones(rf.get("/", HTTP_HOST=host)) == expected


def test_the_public_address_comes_first(rf, settings):
    settings.PUBLIC_URL, settings.LISTENING_ON = "https://lab.example.org", "127.0.0.1"
    way_in = entrance(rf.get("/", HTTP_HOST="localhost"), path="/j/ABC123", code="ABC123")
    assert way_in.url == "https://lab.example.org/j/ABC123"
    assert (way_in.front_page, way_in.site.obstacle) == ("lab.example.org", None)


def test_a_containers_own_address_is_not_shown(rf, settings, adapters):
    settings.LISTENING_ON = "0.0.0.0"
    adapters({"eth0": "172.18.0.3"})
    request = rf.get("/", HTTP_HOST="localhost:8000", REMOTE_ADDR="172.18.0.1")
    assert site_for_phones(request) == Site("http://localhost:8000", "forwarded")


def test_a_machine_on_no_network_or_on_two(rf, settings, adapters):
    settings.LISTENING_ON = "0.0.0.0"
    request = rf.get("/", HTTP_HOST="localhost:8000")
    adapters({"lo": "127.0.0.1", "docker0": "172.17.0.1"})
    assert site_for_phones(request).obstacle == "offline"
    adapters(LAPTOP | {"eth2": "10.0.0.5"})
    assert site_for_phones(request) == Site(WIFI, others=("http://10.0.0.5:8000",))


@pytest.mark.parametrize(
    "vpn", ["cscotun0", "PANGP Virtual Ethernet Adapter", "Cisco AnyConnect Adapter", "utun4"]
)
def test_a_vpns_address_is_not_chosen_or_shown_in_silence(rf, settings, adapters, vpn):
    settings.LISTENING_ON = "0.0.0.0"
    adapters({vpn: "10.8.0.2", "Intel(R) Wi-Fi 6 AX201": "192.168.1.20"})
    assert site_for_phones(rf.get("/", HTTP_HOST="localhost:8000")) == Site(WIFI)
    assert site_for_phones(rf.get("/", HTTP_HOST="10.8.0.2:8000")).obstacle == "vpn"


@pytest.mark.parametrize("host", ["localhost:8000", "172.20.1.2:8000"])
def test_wsls_address_is_not_shown_in_silence(rf, settings, adapters, monkeypatch, host):
    settings.LISTENING_ON = "0.0.0.0"
    adapters({"eth0": "172.20.1.2"})
    monkeypatch.setattr(platform, "release", lambda: "5.15.167.4-microsoft-standard-WSL2")
    assert site_for_phones(rf.get("/", HTTP_HOST=host)).obstacle == "wsl"


@pytest.mark.parametrize(
    ("host", "local"),
    [
        ("localhost:8000", True),
        ("[::1]:8000", True),
        ("192.168.1.20:8000", True),
        ("laptop.local", True),
        ("lab.example.org", False),
        ("[2606:4700::1]", False),
    ],
)
def test_an_address_that_people_at_home_cannot_reach(host, local):
    assert Site(f"http://{host}").is_local is local
