"""What counts as one press, and what a second one gets."""

import io
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from zipfile import ZipFile

import pytest
from django.contrib.auth.models import User
from django.contrib.messages.middleware import MessageMiddleware
from django.db import connection
from django.http import HttpResponse, HttpResponseRedirect
from django.test import Client, RequestFactory
from django.utils import timezone

from humanlab.backups.writing import write_backup
from questionnaire.models import Membership, Study
from questionnaire.presses import once
from questionnaire.presses.models import Press
from questionnaire.seating.withdrawal import withdraw
from tests.support.builder import upload
from tests.support.forms import Forms
from tests.support.outage import database_away
from tests.support.sitting import sit

BROWSER = {"Origin": "http://testserver"}


def button(client, address, label):
    return Forms(client.get(address).text, address).button_called(label)


def press(client, button, follow=False, **typed):
    return client.post(button.address, button.body(typed), headers=BROWSER, follow=follow)


@pytest.fixture
def study(make_study, sign_in):
    study = make_study()
    sign_in(study, "admin")
    return study


def test_a_second_press_shows_what_the_first_made_and_said(client, study):
    copy = button(client, "/studies/small/design/", "Copy the study")
    press(client, copy)
    client.cookies.pop("messages", None)  # the browser drops the first reply
    assert "This is the copy" in press(client, copy, follow=True).text
    assert Study.objects.count() == 2


def test_a_script_that_reuses_a_token_means_each_request(client, study):
    copy = button(client, "/studies/small/design/", "Copy the study")
    for _ in range(2):
        client.post(copy.address, copy.body())
    assert Study.objects.count() == 3


def test_the_same_button_counts_again_after_another_or_on_a_fresh_page(client, study):
    stop = button(client, "/studies/small/room/", "Stop new joins")
    press(client, stop)
    press(client, button(client, "/studies/small/room/", "Open again"))
    assert Study.objects.get().state == "open"
    press(client, stop)
    assert Study.objects.get().state == "finishing"
    for _ in range(2):
        press(client, button(client, "/studies/small/design/", "Copy the study"))
    assert (Study.objects.count(), Press.objects.count()) == (3, 1)


def test_the_list_of_who_finished_is_fresh_at_each_reload(client, make_study, sign_in):
    study = make_study(recruiter="sona")
    sign_in(study, "admin")
    leaver = sit(study, recruiter_id="41414")
    finishers = button(client, "/studies/small/data/", "List who finished")
    assert "41414" in press(client, finishers).text
    withdraw(study, [leaver.pk], by="test")
    sit(study, recruiter_id="52525")
    assert re.findall("41414|52525", press(client, finishers).text) == ["52525"]
    Membership.objects.all().delete()
    assert press(client, finishers).status_code == 404


def test_a_failed_sign_in_with_a_huge_name_stores_nothing(db):
    client = Client(enforce_csrf_checks=True)
    sign_in = button(client, "/sign-in/", "Sign in")
    written = []

    def note(execute, sql, values, *others):
        written.extend(values or ())
        return execute(sql, values, *others)

    with connection.execute_wrapper(note):
        for name in "a" * 900_000, "nobody":
            assert press(client, sign_in, username=name, password="wrong").status_code == 200
    assert "nobody" in written  # to count towards a lock-out
    assert sum(len(str(value)) for value in written) < 10_000
    assert not Press.objects.exists()


@pytest.mark.parametrize("has_new_cookies", [False, True])
def test_signing_in_twice_signs_in_and_signing_out_ends_that(db, has_new_cookies):
    User.objects.create_user("ada", password="violet kettle")
    client = Client(enforce_csrf_checks=True)
    sign_in = button(client, "/sign-in/", "Sign in")
    before = client.cookies.output(header="", sep=";", attrs=["path"])
    press(client, sign_in, username="ada", password="violet kettle")
    if not has_new_cookies:
        client.cookies.clear()
        client.cookies.load(before)
    again = press(client, sign_in, username="ada", password="violet kettle")
    assert again["Location"] == "/studies/"
    press(client, button(client, "/studies/", "Sign out"))
    assert press(client, sign_in, username="ada", password="violet kettle").status_code == 403


def test_a_one_time_link_outlasts_a_second_press_and_is_in_no_backup(
    client, study, transactional_db
):
    add = button(client, "/studies/small/team/", "Add")
    pages = [press(client, add, follow=True, username="ada").text for _ in range(2)]
    [link] = {re.search(r'/welcome/[^"]+', page)[0] for page in pages}
    assert "Choose a password</h1>" in Client().get(link, follow=True).text
    assert link not in client.get("/studies/small/team/").text
    write_backup(backup := io.BytesIO())
    assert not [name for name in ZipFile(backup).namelist() if re.search("press|session", name)]


def test_a_used_link_lets_in_only_whoever_has_the_password(db):
    User.objects.create_user("ada", password="violet kettle", pk=1)
    for password, status in ("a guess", 200), ("violet kettle", 302):
        reply = Client().post("/welcome/MQ/set-password/", {"new_password1": password})
        assert reply.status_code == status


def test_a_refused_press_can_be_tried_again(client, study):
    Study.objects.update(state="closed", revealed=True)
    form = {"csrfmiddlewaretoken": "t" * 64, "state": "open"}
    for state in "closed", "open":
        page = client.post("/studies/small/state/", form, headers=BROWSER, follow=True)
        assert ("notice error" in page.text) == (state == "closed")
        assert Study.objects.get().state == state
        Study.objects.update(revealed=False)


def test_a_press_in_an_outage_can_be_tried_again(client, study):
    copy = button(client, "/studies/small/design/", "Copy the study")
    with database_away():
        assert press(client, copy).status_code == 503
    press(client, copy)
    assert Study.objects.count() == 2


def post(view, heavy=False, **form):
    request = RequestFactory().post("/form/", form)
    request.user, request.session = User(pk=1), {}
    MessageMiddleware(view).process_request(request)
    return once.run_once(request, view, heavy=heavy)


def add_colleague(request):
    user = User.objects.create(username=str(User.objects.count()))
    return HttpResponseRedirect(f"/{user}")


def test_a_press_that_fails_half_way_leaves_nothing(db):
    post(lambda request: add_colleague(request) and HttpResponse(status=500))
    assert not User.objects.exists()
    assert [post(add_colleague).url for _ in range(2)] == ["/0", "/0"]


def test_other_files_make_another_press(db):
    replies = [post(add_colleague, file=upload("w.csv", content)) for content in "aab"]
    assert [reply.url for reply in replies] == ["/0", "/0", "/1"]


@pytest.mark.both_databases
@pytest.mark.parametrize("heavy", [False, True])
def test_presses_at_one_moment_run_once(transactional_db, heavy):
    together = threading.Barrier(8)

    def view(request):
        assert connection.in_atomic_block != heavy
        return add_colleague(request)

    def one_press(_):
        with closing(connection):
            together.wait(60)
            return post(view, heavy).url

    with ThreadPoolExecutor(8) as threads:
        assert set(threads.map(one_press, range(8))) == {"/0"}
    assert User.objects.count() == 1


def test_a_heavy_press_whose_process_died_can_be_tried_again(db, time_machine):
    with pytest.raises(ZeroDivisionError):
        post(lambda request: 1 / 0, heavy=True)
    time_machine.move_to(timezone.now() + once.LONGEST_RUN)
    assert post(add_colleague, heavy=True).url == "/0"
