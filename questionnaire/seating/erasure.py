"""Finding the students to erase, from a pasted list of recruiters' ids or personal codes."""

import re
from typing import NamedTuple

from humanlab_core.errors import InputError
from questionnaire.codes import PERSONAL_CODE_LENGTH, tidy_code
from questionnaire.models import Study
from questionnaire.seating import tombstones
from questionnaire.seating.recruiters import Recruiter

MAX_IDS = 10_000
ENTRY = re.compile(r"""[^\s,;"'“”‘’\[\]\ufeff\u200b]+""")
PROLIFIC_MAILBOX = re.compile(r"@email\.prolific\.com?$")
# These look like ids, but come from Prolific's whole table, which also lists those who stayed.
PROLIFIC_STATUSES = {"approved", "awaiting", "rejected", "returned"}


class Matches(NamedTuple):
    found: dict[str, int]  # the participant of each id
    erased: list[str]  # before now, by the student or an admin
    missing: list[str]


def read_ids(text: str, recruiter: Recruiter) -> list[str]:
    """Each id once. Anything else refuses the whole list: a pasted table would name everybody."""
    lines = [ENTRY.findall(line) for line in text.lower().splitlines()]
    ids: dict[str, None] = {}
    for number, entries in enumerate(lines, start=1):
        entries = [PROLIFIC_MAILBOX.sub("", entry) for entry in entries]
        wrong = [entry for entry in entries if not is_id(entry, recruiter)]
        is_heading = wrong and not ids and not re.search(r"\d", "".join(entries))
        if is_heading:
            continue
        if wrong:
            raise InputError(
                f"Line {number}: “{wrong[0][:40]}” is not a {recruiter.name} id. "
                "Paste the ids alone, with no other column."
            )
        ids |= dict.fromkeys(entries)
        if len(ids) > MAX_IDS:
            raise InputError(f"That is more than {MAX_IDS:,} ids. Paste them in several lists.")
    if not ids:
        raise InputError(f"There is no {recruiter.name} id here. Paste them one to a line.")
    return list(ids)


def is_id(entry: str, recruiter: Recruiter) -> bool:
    return bool(re.fullmatch(recruiter.id_pattern, entry)) and entry not in PROLIFIC_STATUSES


def read_codes(text: str) -> list[str]:
    """Each personal code once. They come one to a line, or with commas between them."""
    codes: dict[str, None] = {}
    for entry in re.split(r"[\n,;]", text):
        if code := tidy_code(entry):
            if len(code) != PERSONAL_CODE_LENGTH:
                raise InputError(
                    f"“{entry.strip()[:40]}” is not a personal code, which has "
                    f"{PERSONAL_CODE_LENGTH} letters and digits."
                )
            codes[code] = None
    if not codes:
        raise InputError("There is no personal code here. Type them one to a line.")
    if len(codes) > MAX_IDS:
        raise InputError(f"That is more than {MAX_IDS:,} codes. Paste them in several lists.")
    return list(codes)


def match(study: Study, ids: list[str], *, by_code: bool = False) -> Matches:
    field = "code" if by_code else "recruiter_id"
    tombstone_of = tombstones.of_code if by_code else tombstones.of_recruiter_id
    known = dict(study.everyone.filter(**{f"{field}__in": ids}).values_list(field, "pk"))
    unknown = {tombstone_of(study, given): given for given in ids if given not in known}
    erased = set(study.tombstones.filter(pk__in=unknown).values_list("pk", flat=True))
    return Matches(
        found={given: known[given] for given in ids if given in known},
        erased=[given for digest, given in unknown.items() if digest in erased],
        missing=[given for digest, given in unknown.items() if digest not in erased],
    )
