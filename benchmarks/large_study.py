"""A rehearsal study of any size, for the benchmarks that read one."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex

from tests.support.site import Site

MOST_COPIED = 140  # fills whole rounds of draws, or nearly
# The most answers that a design allows: 13 parts, which give each student about 1,700.
LARGEST = f"""
preset = "class"
tasks = ["SSS", "SSD", "SWS", "SWD", "SNS", "SND", "SHJ1", "SHJ2", "SHJ4", "SHJ6"]
sizes = {list(range(81, 101))}
sampling = "iid"
probes = 50
recall = true
rademacher_blocks = 3
describe_random_labels = true
filler_questions = 50
conditions = [{{name = "long"}}, {{name = "short", study_seconds = 20}}]
"""
FEEDBACK = """
preset = "class"
training = "feedback"
conditions = [{name = "once"}, {name = "twice", rounds = 2}]
"""
DESIGNS = {"largest": LARGEST, "feedback": FEEDBACK}


@contextmanager
def simulated_study(preset: str, students: int) -> Iterator[tuple[Site, str]]:
    """Gives the site and the study's slug. Processes started from here on use its database.

    `preset` may also be one of `DESIGNS`.
    """
    design = DESIGNS.get(preset, f'preset="{preset}"')
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder), os.environ.get("DATABASE_URL", ""))
        os.environ |= site.environment
        slug = f"benchmark-{token_hex(3)}"
        site.create_study(f'slug="{slug}"\ntitle="Speed"\nrehearsal=true\nseed=1\n{design}')
        site.run("simulate", slug, "--students", students, "--learner", "noisy")
        yield site, slug


def grow(slug: str, students: int) -> None:
    """Copy the first students, with their draws and blocks, which is quicker than simulating."""
    import django

    django.setup()
    from django.db import connection, transaction

    from questionnaire.models import Block, Draw, Guess, Seat, Study

    study = Study.objects.get(slug=slug)

    def copied(rows, **changes):
        rows = list(rows)
        old_ids = [row.pk for row in rows]
        for row in rows:
            row.pk = None
            for field, change in changes.items():
                setattr(row, field, change(getattr(row, field)))
        type(rows[0]).objects.bulk_create(rows)
        return {old: row.pk for old, row in zip(old_ids, rows, strict=True)}

    with transaction.atomic():
        while missing := students - study.participants.count():
            people = list(study.participants.order_by("pk")[: min(missing, MOST_COPIED)])
            originals = Draw.objects.filter(seats__participants__in=people).distinct()
            draws = copied(originals, number=study.draws.count().__add__)
            seats = copied(Seat.objects.filter(draw__in=draws), draw_id=draws.get)
            twins = copied(people, seat_id=seats.get, token={}.get, code={}.get)
            blocks = copied(Block.objects.filter(participant__in=twins), participant_id=twins.get)
            if study.spec.ever_gives_feedback:
                copied(Guess.objects.filter(block__in=blocks), block_id=blocks.get)
    connection.cursor().execute("ANALYZE")
