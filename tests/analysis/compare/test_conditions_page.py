from analysis.queries import trials_of
from humanlab_core.reporting.results import analyse
from questionnaire.models import Block
from tests.support.sitting import sit

CONDITIONS = [{"name": "short", "study_seconds": 20}, {"name": "long", "study_seconds": 60}]


def test_a_study_leads_with_the_difference_between_its_conditions(client, taught, sign_in):
    study = taught("timing", 20, conditions=CONDITIONS, sizes=[3], tasks=["SSS"], rademacher=[])
    for block in Block.objects.select_related("participant__seat"):
        sign = 1 if block.participant.seat.condition == "long" else -1
        block.responses = [sign * label for label in block.questions["labels"]]
        block.save()
    sign_in(study)
    assert "“short” got more new items wrong" in client.get("/studies/timing/").text
    page = client.get("/studies/timing/conditions/?first=short")
    assert page.context["results"] == analyse(trials_of(study), "condition", first="short")
    for words in "“long” got fewer new items wrong", "were assigned by chance", "20 s to study":
        assert words in page.text
    assert client.get("/compare/?study=timing").context["results"].by == "condition"


def test_each_condition_stands_beside_its_own_baselines(client, taught, sign_in):
    keys = {"sizes": [3], "tasks": ["SSS"], "rademacher": ["RS"], "probes": 4}
    sign_in(taught("timing", 8, conditions=CONDITIONS, **keys))
    for block in Block.objects.filter(task="SSS").select_related("participant__seat"):
        block.responses = list(block.questions["labels"])
        if block.participant.seat.condition == "short":
            block.responses[0] *= -1
        block.save()
    for address in "/studies/timing/conditions/", "/compare/?study=timing":
        page = client.get(address).text
        assert "independent mistakes alone: 0.38" in page  # 2 × 1/4 × 3/4
        assert "independent mistakes alone: 0.00" in page
        assert page.count("commoner label alone: 0.50") == 2


def test_early_in_a_class_the_page_says_what_it_waits_for(client, taught, sign_in):
    study = taught("timing", 0, conditions=CONDITIONS)
    sign_in(study)
    assert 'id="next-step"' in client.get("/studies/timing/conditions/").text
    for seed in range(3):
        sit(study, seed)
        assert client.get("/studies/timing/").status_code == 200
        if seed < 2:  # one draw, and so one condition
            assert "can be compared once" in client.get("/studies/timing/conditions/?first=x").text


def test_classes_with_the_same_conditions_are_compared_either_way(client, taught, sign_in):
    keys = {"conditions": CONDITIONS, "sizes": [3], "tasks": ["SSS"]}
    taught("a", **keys)
    taught("b", **keys | {"conditions": [CONDITIONS[0] | {"study_seconds": 10}, CONDITIONS[1]]})
    sign_in()
    page = client.get("/compare/?study=a&study=b&by=condition")
    groups = page.context["results"].groups
    assert [(group.name, group.students) for group in groups] == [("long", 4), ("short", 4)]
    assert page.context["differences"] == ("Seconds to study, in “short”: 20 in a; 10 in b.",)
    assert 'id="by-study"' in page.text
