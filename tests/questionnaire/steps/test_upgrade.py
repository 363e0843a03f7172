"""Students who were in mid-study under an earlier release carry on after the upgrade.

Each release wrote its paused-*.sqlite3.gz, with a simulated student left at each kind of step.
Never write one again.
"""

import gzip
import sqlite3
from contextlib import closing
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import urlopen

import pytest

from tests.support.site import Site
from tests.support.students import Page

IN_A_BLOCK = ["ready", "study", "filler", "classify", "recall", "describe"]
PAUSED_AT = {
    "1.0.0": ["instructions", *IN_A_BLOCK, "done"],
    "1.1.0": ["instructions", "check", *IN_A_BLOCK, "questions", "done"],
}
BLOCKS = "SELECT participant_id, position, examples, responses, spoilt FROM questionnaire_block"


def rows(database, sql):
    with closing(sqlite3.connect(database, isolation_level=None)) as connection:
        return connection.execute(sql).fetchall()


def finish(address):
    """Gives the kinds of step that the student met."""
    met, form = [], None
    while met[-1:] != ["done"]:
        with urlopen(address, form) as reply:
            page = Page(reply.read().decode())
        met.append(page.step)
        assert len(met) < 20
        answers = dict.fromkeys(page.sums, 1) | {k: names[0] for k, names in page.choices.items()}
        form = urlencode(page.hidden | answers).encode()
    return met


@pytest.mark.parametrize(("release", "paused_at"), PAUSED_AT.items(), ids=PAUSED_AT)
@pytest.mark.slow
def test_a_student_paused_at_each_kind_of_step_finishes(tmp_path, release, paused_at):
    stored = Path(__file__).with_name(f"paused-{release}.sqlite3.gz")
    database = tmp_path / "data" / "humanlab.sqlite3"
    database.parent.mkdir()
    database.write_bytes(gzip.decompress(stored.read_bytes()))
    # As if the upgrade came at once, or the study clock and the retention time would be over.
    just_now = "step_started_at = datetime(), silent_since = datetime()"
    rows(database, f"UPDATE questionnaire_participant SET {just_now}")
    tokens = rows(database, "SELECT token FROM questionnaire_participant ORDER BY id")
    before = rows(database, BLOCKS)

    with Site(tmp_path).serving() as base:
        journeys = [finish(f"{base}/s/{token}") for [token] in tokens]

    assert journeys == [journeys[0][journeys[0].index(kind) :] for kind in paused_at]
    assert (
        rows(database, "SELECT id FROM questionnaire_participant WHERE finished_at IS NULL") == []
    )
    after = {row[:2]: row for row in rows(database, BLOCKS)}
    assert len(after) == 2 * len(paused_at)
    assert all(responses and not spoilt for *_, responses, spoilt in after.values())
    for student, position, examples, responses, _ in before:
        assert after[student, position][2] == examples
        assert responses in (None, after[student, position][3])
