"""The file of a language model's replies, which is also how a run carries on where it stopped.

After its heading, each line is JSON: the settings, the prompt, and the raw reply. A line holds no
id, so a study and all of its exports can share one file.
"""

import json
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import Any

from humanlab_core.errors import InputError
from humanlab_core.models.endpoint import Reply

HEADING = b'{"format": "humanlab replies", "format_version": 1}'

# A prompt, and how many of the run's earlier questions have the very same one.
Key = tuple[str, int]


class ReplyLog:
    """The replies under one set of `settings`. Threads may share it."""

    def __init__(self, path: Path, settings: dict[str, Any]) -> None:
        self.path, self.settings, self.lock = path, settings, Lock()
        self.replies: dict[Key, Reply] = {}
        if not path.exists():
            return
        with path.open("rb") as file:
            if file.readline(2 * len(HEADING)).strip() not in (HEADING, b"") or (
                file.tell() < len(HEADING) and file.read(1)
            ):
                raise InputError(f"{path} is not a file of replies. Give --log another name.")
            for line in file:
                with suppress(ValueError, KeyError, TypeError):  # a crash cut the line short
                    entry = json.loads(line)
                    reply = Reply(**entry["reply"])
                    if entry["settings"] == settings and reply.finish_reason != "error":
                        self.replies.setdefault((entry["prompt"], entry["repeat"]), reply)

    def prepare(self) -> None:
        """Fails before anything is asked, if the file cannot be written."""
        with self.path.open("a+b") as file:
            if not file.tell():
                file.write(HEADING)
            file.seek(-1, 2)
            if file.read(1) != b"\n":
                file.write(b"\n")

    def add(self, key: Key, reply: Reply) -> None:
        entry = {"settings": self.settings, "prompt": key[0], "repeat": key[1]}
        line = json.dumps(entry | {"reply": reply._asdict()})
        with self.lock, self.path.open("a", encoding="ascii") as file:
            file.write(f"{line}\n")
            self.replies[key] = reply
