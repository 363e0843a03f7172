"""The two tunnel programs: how to run each, and what its output means.

The phrases are those of `cmd/tailscale/cli` in Tailscale's source, and of `quick_tunnel.go`,
`connection` and `supervisor` in cloudflared's.
"""

import os
import re
import shutil
from dataclasses import dataclass, field

# A site's address that ends a line, or a row of a box. Links to manuals have a path.
ADDRESS = re.compile(r"(?:^|\s)(https://[\w.:\[\]-]+)/?[\s|]*$")


@dataclass(frozen=True)
class Program:
    name: str
    arguments: tuple[str, ...]
    download: str
    folders: tuple[str, ...] = ()  # where its installers put it, if not on the PATH
    environment: dict[str, str] = field(default_factory=dict)
    cures: dict[str, str] = field(default_factory=dict)  # by the pattern of a line of output
    reconnected: str = ""  # a phrase that says that the same address works again
    expired: str = ""  # a phrase that says that it never will

    def find(self) -> str | None:
        return shutil.which(self.name, path=os.pathsep.join([*os.get_exec_path(), *self.folders]))

    def cure_for(self, line: str) -> str | None:
        for pattern, cure in self.cures.items():
            if found := re.search(pattern, line, re.IGNORECASE):
                return cure.format(found[0])
        return None


SIGN_IN = "Tailscale is signed out or switched off. Open its app, sign in and connect."
TAILSCALE = Program(
    name="tailscale",
    arguments=("funnel", "{port}"),  # in the foreground, so that the Funnel ends with the program
    download="https://tailscale.com/download",
    folders=("/Applications/Tailscale.app/Contents/MacOS", r"C:\Program Files\Tailscale"),
    environment={"TAILSCALE_BE_CLI": "1"},  # or the Mac's app may open its window instead
    cures={
        r"https://\S+/f/(funnel|serve)\S*": "Funnel must be switched on, once. Do that at {}",
        "logged out|not logged in|NeedsLogin|Tailscale is stopped|failed to connect to local": (
            SIGN_IN
        ),
        "Funnel not available": (
            "Tailscale is signed out, or your account does not allow Funnel. Sign in with its "
            "app, then see https://tailscale.com/s/no-funnel"
        ),
        "access denied": "Tailscale needs permission. Run: sudo tailscale set --operator=$USER",
        "shields-up": "Switch on “Allow incoming connections” in Tailscale's app.",
        "already exists": (
            "Tailscale already shares something else. Stop that, or run: tailscale funnel reset"
        ),
    },
)
CLOUDFLARE = Program(
    name="cloudflared",
    arguments=("tunnel", "--url", "http://127.0.0.1:{port}"),
    download="https://github.com/cloudflare/cloudflared/releases",
    # An update would restart it under a new address. Many campuses block its default, UDP.
    environment={"NO_AUTOUPDATE": "true", "TUNNEL_TRANSPORT_PROTOCOL": "http2"},
    cures={
        "failed to (request|unmarshal) quick Tunnel": (
            "Cloudflare gave no address. Check this computer's connection, or use "
            "--share tailscale."
        ),
        "Retrying connection|Unable to establish connection|Failed to dial": (
            "Cloudflare cannot be reached. Check this computer's connection. If this network "
            "blocks port 7844, use a phone's hotspot or --share tailscale."
        ),
    },
    reconnected="Registered tunnel connection",
    expired="Tunnel not found",
)
PROGRAMS = {"tailscale": TAILSCALE, "cloudflare": CLOUDFLARE}
