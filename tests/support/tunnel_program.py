"""Stands in for `tailscale` and `cloudflared`. It prints what they print, and stays on loopback.

Usage: tunnel_program.py FOLDER NAME ARGUMENTS. `tunnels.StandIn` writes the folder's orders.
"""

import asyncio
import json
import os
import re
import sys
from contextlib import closing, suppress
from pathlib import Path

TAILSCALE = """Available on the internet:

{address}/
|-- proxy http://127.0.0.1:{port}

Press Ctrl+C to exit."""
CLOUDFLARED = """2027-01-01T09:00:00Z INF Requesting new quick Tunnel on trycloudflare.com...
2027-01-01T09:00:01Z INF |  Your quick Tunnel has been created! Visit it at:  |
2027-01-01T09:00:01Z INF |  {address}      |
2027-01-01T09:00:02Z INF Registered tunnel connection connIndex=0 protocol=http2"""
REFUSED = b"HTTP/1.1 429 Too Many Requests\r\nContent-Length: 0\r\n\r\n"


class Relay:
    """Delays each request and its reply by half of `delay`, and refuses those over `cap`."""

    def __init__(self, port, delay, cap):
        self.port, self.delay, self.cap, self.in_flight = port, delay, cap, 0

    async def serve(self, reader, writer):
        with closing(writer), suppress(OSError, EOFError):
            while request := await message_from(reader):
                writer.write(await self.answer(request))

    async def answer(self, request):
        if self.in_flight >= self.cap:
            return REFUSED
        self.in_flight += 1
        try:
            await asyncio.sleep(self.delay / 2)
            reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
            with closing(writer):
                writer.write(request)
                reply = await message_from(reader)
            await asyncio.sleep(self.delay / 2)
            return reply
        finally:
            self.in_flight -= 1


async def message_from(reader):
    head = await reader.readuntil(b"\r\n\r\n")
    length = re.search(rb"(?i)\ncontent-length: *(\d+)", head)
    return head + await reader.readexactly(int(length[1]) if length else 0)


async def main(folder, name, command, *arguments):
    orders = json.loads((Path(folder) / "orders.json").read_text())
    if (name, command) == ("tailscale", "status"):
        print(json.dumps({"BackendState": "Running", "Self": {"Online": orders["online"]}}))
        return
    assert (name, command) in (("tailscale", "funnel"), ("cloudflared", "tunnel"))
    if orders["refusal"]:
        sys.exit(orders["refusal"])
    port = int(arguments[-1].removeprefix("http://127.0.0.1:"))
    relay = Relay(port, orders["delay"], orders["cap"])
    server = await asyncio.start_server(relay.serve, "127.0.0.1", orders["port"], backlog=4096)
    (Path(folder) / "pid").write_text(str(os.getpid()))
    words, stream = (TAILSCALE, sys.stdout) if name == "tailscale" else (CLOUDFLARED, sys.stderr)
    print(words.format(address=orders["address"], port=port), file=stream, flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
