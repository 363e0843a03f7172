"""Saving what a coder did. Another coder, or another tab, may have saved in the meantime."""

import re
from dataclasses import dataclass
from hashlib import blake2b
from typing import NamedTuple

from django.db import transaction

from questionnaire.models import Block


@dataclass(frozen=True)
class Submission:
    """A posted form. `shown_text`, a fingerprint, and `shown_code` say what its page began with."""

    text: str | None
    code: str
    shown_text: str
    shown_code: str


class Clashes(NamedTuple):
    """What was not saved, because it had changed since the coder's page was sent."""

    text: bool = False
    code: bool = False


def current_text(block: Block) -> str:
    return block.description if block.cleared_description is None else block.cleared_description


def normalised(text: str) -> str:
    """Browsers rewrite line ends, and forms strip spaces. Neither is an edit."""
    return re.sub("\r\n?", "\n", text).strip()


def fingerprint(text: str) -> str:
    return blake2b(normalised(text).encode(), digest_size=12).hexdigest()


@transaction.atomic
def save_coding(block_id: int, posted: Submission) -> Clashes:
    """Writes the text if it was edited, and the code if one was chosen, unless either clashes.

    A code also marks the text as cleared, since its coder has read it. Skipping does not.
    """
    row = Block.objects.filter(pk=block_id)
    block = row.select_for_update().first()
    if block is None:  # withdrawn a moment ago
        return Clashes()
    stored = current_text(block)
    text = stored if posted.text is None else normalised(posted.text)
    edited = fingerprint(text) not in (posted.shown_text, fingerprint(stored))
    recoded = posted.code not in ("", block.code)
    clashes = Clashes(
        text=edited and posted.shown_text != fingerprint(stored),
        code=recoded and posted.shown_code != block.code,
    )
    if edited and not clashes.text:
        row.update(cleared_description=text)
    elif posted.code and block.cleared_description is None and not any(clashes):
        row.update(cleared_description=stored)
    if recoded and not clashes.code:
        row.update(code=posted.code)
    return clashes
