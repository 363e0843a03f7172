"""Stand-in tunnel programs, for the front of the PATH."""

import json
import os
import shlex
import sys
from pathlib import Path

import psutil

from tests.support.postgres import free_port

PROGRAM = Path(__file__).with_name("tunnel_program.py")


class StandIn:
    """Plain HTTP to `port` goes through it. It reports `address`, where a proxy may add HTTPS."""

    def __init__(self, folder, **orders):
        self.folder, self.port = folder / "tunnel", free_port()
        self.folder.mkdir()
        self.path = f"{self.folder}{os.pathsep}{os.environ['PATH']}"
        for name in ("tailscale", "cloudflared"):
            command = shlex.join([sys.executable, str(PROGRAM), str(self.folder), name])
            (self.folder / name).write_text(f'#!/bin/sh\nexec {command} "$@"\n')
            (self.folder / name).chmod(0o755)
        self.orders = {"port": self.port, "address": f"https://localhost:{free_port()}"}
        self.order(**{"refusal": "", "online": True, "delay": 0, "cap": 200} | orders)

    @property
    def address(self):
        return self.orders["address"]

    def order(self, **changes):
        """For its next start."""
        self.orders |= changes
        (self.folder / "draft").write_text(json.dumps(self.orders))
        (self.folder / "draft").replace(self.folder / "orders.json")

    def process(self):
        return psutil.Process(int((self.folder / "pid").read_text()))
