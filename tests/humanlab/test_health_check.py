import json
import re
import socket

from tests.support.site import ROOT


def test_the_images_health_check_goes_through_no_proxy(live_server, monkeypatch):
    command = re.search(r"HEALTHCHECK.*?CMD (\[.*?\])\n", (ROOT / "Dockerfile").read_text(), re.S)
    code = json.loads(command[1])[-1].replace("http://127.0.0.1:8000", live_server.url)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for name in "no_proxy", "NO_PROXY":
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        exec(code, {})  # raises unless the site answers 200
