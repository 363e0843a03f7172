import re

import pytest

from analysis.results.coding.order import reading_order
from analysis.results.coding.true_rule import true_rule
from questionnaire.accounts import audit
from questionnaire.models import Block
from questionnaire.seating.withdrawal import withdraw
from tests.support.sitting import sit

START = "/studies/small/descriptions/review/"


@pytest.fixture
def study(make_study, sign_in):
    study = make_study(rademacher=[])
    for text in "Ask <b>Anna</b>", "spiky", "round", "":
        sit(study, text=text)
    sign_in(study)
    return study


def addresses(study):
    return [f"{START}{entry.key}/" for entry in reading_order(study)]


def address_of(study, text):
    block = Block.objects.get(description=text)
    return block, next(f"{START}{e.key}/" for e in reading_order(study) if e.block == block.pk)


def test_coding_comes_round_to_those_skipped_and_then_ends(study, client):
    first, second, third = addresses(study)
    assert client.get(START).url == first
    assert client.post(first, {"go": "on"}).url == second
    assert client.post(second, {"code": "part"}).url == third
    assert client.post(third, {"go": "back"}).url == second
    assert client.post(third, {"code": "none"}).url == first
    assert client.post(first, {"code": "true_rule"}).url == "/studies/small/descriptions/"
    assert "3 of 3 coded" in client.get("/studies/small/descriptions/").text


def test_clearing_keeps_the_original_and_skipping_clears_nothing(study, client):
    block, address = address_of(study, "Ask <b>Anna</b>")
    assert "Ask &lt;b&gt;Anna" in client.get(address).text
    client.post(address, {"text": block.description, "go": "on"})
    block.refresh_from_db()
    assert block.cleared_description is None
    client.post(address, opened(client, address) | {"text": "Ask\r\n[name]", "go": "back"})
    client.post(address, {"code": "memorised"})
    block.refresh_from_db()
    assert (block.code, block.cleared_description) == ("memorised", "Ask\n[name]")
    assert block.description == "Ask <b>Anna</b>"


def opened(client, address):
    """The form's fields, as a tab that is opened now would send them."""
    context = client.get(address).context
    fields = {name: context[name] for name in ("text", "shown_text", "shown_code")}
    return fields | {"text": re.sub("\r\n?|\n", "\r\n", fields["text"])}


@pytest.mark.both_databases
@pytest.mark.parametrize("press", [{"go": "on"}, {"go": "back"}, {"code": "part"}])
def test_a_stale_form_never_brings_a_name_back(study, client, press):
    block, address = address_of(study, "Ask <b>Anna</b>")
    stale = opened(client, address)
    client.post(address, stale | {"text": "Ask [name]"})
    assert client.post(address, stale | press).status_code == 302
    assert client.post(address, stale | press | {"text": "Tell Anna"}).status_code == 409
    block.refresh_from_db()
    assert (block.cleared_description, block.code) == ("Ask [name]", press.get("code", ""))


def test_a_coder_may_undo_a_blank(study, client):
    block, address = address_of(study, "Ask <b>Anna</b>")
    client.post(address, opened(client, address) | {"text": "[name] [name]"})
    client.post(address, opened(client, address) | {"text": "Ask [name]"})
    block.refresh_from_db()
    assert block.cleared_description == "Ask [name]"


def test_a_second_code_clashes_and_its_edit_is_saved(study, client):
    block, address = address_of(study, "Ask <b>Anna</b>")
    stale = opened(client, address)
    client.post(address, stale | {"code": "part"})
    reply = client.post(address, stale | {"code": "none", "text": "Ask [name]"})
    assert "coded this as “Part of it”" in reply.text
    block.refresh_from_db()
    assert (block.code, block.cleared_description) == ("part", "Ask [name]")
    client.post(address, opened(client, address) | {"code": "none"})
    block.refresh_from_db()
    assert block.code == "none"


def test_skipping_a_text_that_the_browser_rewrites_does_not_clear_it(study, client):
    block, address = address_of(study, "spiky")
    Block.objects.filter(pk=block.pk).update(description="\nAnna\rsaid\r\nso ")
    client.post(address, opened(client, address) | {"go": "on"})
    assert not Block.objects.filter(cleared_description__isnull=False).exists()


def test_reading_again_goes_through_them_all(study, client):
    Block.objects.update(code="none")
    first, second, third = addresses(study)
    assert client.post(first, opened(client, first) | {"code": "part"}).url == second
    assert client.post(second, opened(client, second) | {"code": "none"}).url == third
    last = client.post(third, opened(client, third) | {"code": "part"})
    assert last.url == "/studies/small/descriptions/"


@pytest.mark.parametrize("link", ["//example.org/", "https://example.org/", "no-such-route"])
def test_saving_leads_to_no_other_site(study, client, link):
    first, second, _ = addresses(study)
    assert client.post(first, {"next": link}).url == second


@pytest.mark.parametrize("bad", [{"code": "great"}, {"text": "kept" * 2000}, {"text": "kept\0"}])
def test_bad_input_is_shown_again_and_not_stored(study, client, bad):
    block, address = address_of(study, "spiky")
    response = client.post(address, {"text": "kept", "code": "part"} | bad)
    assert response.status_code == 400
    assert ">kept" in response.text
    block.refresh_from_db()
    assert (block.code, block.cleared_description) == ("", None)


def test_a_description_that_is_withdrawn_or_anothers_cannot_be_coded(
    study, client, make_study, sign_in
):
    block, address = address_of(study, "spiky")
    withdraw(study, [block.participant_id], by=audit.A_STUDENT)
    assert "may have withdrawn" in client.post(address, {"code": "part"}, follow=True).text
    sign_in(make_study("other"))
    client.post(addresses(study)[0].replace("small", "other"), {"code": "part"})
    assert not Block.objects.exclude(code="").exists()


def test_the_order_is_not_that_of_arrival_and_newcomers_do_not_change_it(study):
    before = [entry.block for entry in reading_order(study)]
    for _ in range(10):
        sit(study)
    after = [entry.block for entry in reading_order(study)]
    assert after != sorted(after)
    assert [block for block in after if block in before] == before


def test_the_true_rule_names_the_groups_as_the_student_saw_them(make_study):
    study = make_study(tasks=["SSS", "SSD", "SNS"], rademacher=["RW"])
    blocks = {block.task: block for block in sit(study).blocks.all()}
    rules = {task: true_rule(study, block) for task, block in blocks.items()}
    name = blocks["SSS"].positive_name
    assert rules["SSS"].startswith(f"Group {name}: the spikier shapes.")
    assert "in between" in rules["SSD"]
    assert "161 or more" in rules["SNS"]
    assert "coin" in rules["RW"]
