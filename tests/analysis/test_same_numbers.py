"""One class has one set of numbers, wherever they are shown."""

import re

from django.test import Client

from analysis.export.exporting import export_study
from humanlab import analyse, read_trials
from questionnaire.seating import exclusion
from tests.support.sitting import move, sit, untidy_class
from tests.support.slides import slide_text, slide_texts

CLASS_ON_A_PHONE = r'data-result="(\w+)"(?:(?!</section>).)*The class</span><progress value="(\d+)'


def test_the_dashboard_the_slides_the_phones_and_the_export_agree(
    make_study, sign_in, client, tmp_path
):
    study = make_study(preset="class", tasks=["SSS", "SWD"], sizes=[4, 10])
    untidy_class(study, 19)
    student, slow = sit(study, 20), sit(study, 21, until="ready")
    exclusion.exclude(
        study, [study.participants.earliest("pk").pk], exclusion.Reason.OTHER, by="test"
    )
    slides = slide_texts(study)
    move(slow, "done")

    with (path := tmp_path / "export.zip").open("wb") as file:
        export_study(study, file, file_type="zip", by="test")
    pooled = {(p.measure, p.task, p.n): p.estimate for p in analyse(read_trials(path)).pooled}
    phone = dict(re.findall(CLASS_ON_A_PHONE, Client().get(student.path).text, re.S))
    sign_in(study)
    dashboard = client.get("/studies/small/").text

    def all_sizes(title):
        """The last row of a measure's table: a number for each task, and one for them all."""
        table = re.search(rf'aria-label="{title}, by task and n".*?</table>', dashboard, re.S)[0]
        return re.findall(r">(-?[\d.]+)<small", table.rpartition("<tr")[2])

    errors = [pooled["error_both", task, None] for task in study.spec.tasks]
    assert all_sizes("Error, both sides")[:2] == [f"{error:.2f}" for error in errors]
    for task, error in zip(study.spec.tasks, errors, strict=True):
        assert f"The class got {1 - error:.0%} of new items right" in slides[f"{task}-rule"]
        assert f"{phone[task]}%" == f"{1 - error:.0%}"

    stability = pooled["stability", None, None]
    assert all_sizes("Stability")[-1] == f"{stability:.2f}"
    assert f"Pairs disagreed on {stability:.0%} of new items" in slides["stability"]

    for n in study.spec.sizes:
        complexity = f"{pooled['rademacher', None, n]:z.2f}"
        assert f"{n} labels R = {complexity}".replace("-", "−") in slides["coin-flips"]
        assert f" {complexity} " in slide_text(dashboard)
    for task in study.spec.rademacher:
        assert f"{phone[task]}%" == f"{(1 + pooled['rademacher', task, None]) / 2:.0%}"
