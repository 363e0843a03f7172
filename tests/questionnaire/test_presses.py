"""What counts as one press, and what is kept for a second."""

import io
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from zipfile import ZipFile

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.http import HttpResponse
from django.test import Client, RequestFactory
from django.utils import timezone

from humanlab.backups.writing import write_backup
from questionnaire.models import AuditEntry, Study
from questionnaire.presses import first
from questionnaire.presses.middleware import OnePressMiddleware
from questionnaire.presses.models import Press, forget_old_presses
from tests.support.builder import upload
from tests.support.forms import Forms

BROWSER = {"Origin": "http://testserver"}
TOKEN = {"csrfmiddlewaretoken": "t" * 64}


def button(client, address, label):
    return Forms(client.get(address).text, address).button_called(label)


def press(client, button, **typed):
    return client.post(button.address, button.body(typed), headers=BROWSER)


@pytest.fixture
def study(make_study, sign_in):
    study = make_study()
    sign_in(study, "admin")
    return study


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
    assert Study.objects.count() == 3


def test_a_later_download_is_a_fresh_one(client, study, time_machine):
    download = button(client, "/studies/small/data/", "Download zip")
    exports = AuditEntry.objects.filter(action="export")
    time_machine.move_to(timezone.now(), tick=False)
    assert press(client, download).getvalue() == press(client, download).getvalue()
    assert exports.count() == 1
    time_machine.shift(timedelta(seconds=3))
    assert ZipFile(io.BytesIO(press(client, download).getvalue())).testzip() is None
    assert exports.count() == 2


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


def test_no_link_is_readable_or_backed_up_and_old_presses_go(
    client, study, time_machine, transactional_db
):
    reply = press(client, button(client, "/studies/small/team/", "Add"), username="ada")
    secret = re.search(r"/welcome/\w+/([\w-]+)", reply.text)[1].encode()
    stored = bytes(Press.objects.get().reply)
    assert secret not in stored
    assert b"<html" not in stored
    write_backup(backup := io.BytesIO())
    assert not [name for name in ZipFile(backup).namelist() if "press" in name]
    time_machine.move_to(timezone.now() + timedelta(minutes=12))
    forget_old_presses()
    assert not Press.objects.exists()


def test_a_refused_press_can_be_tried_again(client, sign_in):
    sign_in()
    User.objects.create_user("ada")
    invite = button(client, "/colleagues/", "Make a one-time link")
    assert "already an account" in press(client, invite, username="ada").text
    User.objects.filter(username="ada").delete()
    assert "/welcome/" in press(client, invite, username="ada").text


class View:
    """Stands behind the middleware, and counts its runs."""

    def __init__(self, *replies):
        self.replies, self.runs = replies, 0
        self.started, self.may_finish = threading.Event(), threading.Event()
        self.may_finish.set()

    def __call__(self, request):
        self.runs += 1
        self.started.set()
        assert self.may_finish.wait(60)
        return self.replies[self.runs - 1]

    def post(self, headers=None, **form):
        request = RequestFactory().post("/form/", TOKEN | form, headers=BROWSER | (headers or {}))
        request.COOKIES["csrftoken"] = "c" * 32
        return OnePressMiddleware(self)(request)

    def post_in_a_thread(self):
        with closing(connection):
            return self.post()

    def follow(self, redirect, query=""):
        request = RequestFactory().get(redirect.url + query)
        request.COOKIES = {name: cookie.value for name, cookie in redirect.cookies.items()}
        return OnePressMiddleware(self)(request)


def moved(to):
    return HttpResponse(status=302, headers={"Location": to})


@pytest.mark.parametrize("failure", [HttpResponse(status=500), moved("/sign-in/?next=/form/")])
def test_a_failure_is_not_remembered(db, failure):
    view = View(failure, moved("/done"))
    assert view.post() is failure
    assert [view.post()["Location"] for _ in range(2)] == ["/done", "/done"]
    assert view.runs == 2


def test_other_files_make_another_press(db):
    view = View(moved("/a"), moved("/b"))
    replies = [view.post(file=upload("w.csv", content)) for content in "aab"]
    assert [reply["Location"] for reply in replies] == ["/a", "/a", "/b"]


def test_presses_at_one_moment_run_once(transactional_db):
    view = View(*[moved("/done")] * 8)
    with ThreadPoolExecutor(8) as threads:
        replies = [threads.submit(view.post_in_a_thread) for _ in range(8)]
    assert {reply.result().status_code for reply in replies} <= {302, 303}
    assert view.runs == 1


def test_a_slow_download_frees_the_second_thread_and_is_handed_over_once(transactional_db):
    content = b"x" * (first.SMALL_DOWNLOAD_BYTES + 1)
    headers = {"Content-Disposition": "attachment", "Content-Length": len(content)}
    view = View(*(HttpResponse(content, headers=headers) for _ in range(2)))
    view.may_finish.clear()
    with ThreadPoolExecutor(1) as thread:
        thread.submit(view.post_in_a_thread)
        assert view.started.wait(60)
        second = view.post()
        assert "Still working" in view.follow(second).text
        assert view.post({"HX-Request": "true"}).status_code == 409
        view.may_finish.set()
    assert "Your file is ready" in view.follow(second).text
    assert view.follow(second, "=file").content == content
    assert (view.runs, Press.objects.count()) == (1, 0)
    assert "No reply to show" in view.follow(second, "=file").text
    view.post()  # with nobody waiting, a large file is never stored
    assert (view.runs, Press.objects.count()) == (2, 0)


def test_a_press_whose_process_died_can_be_tried_again(db, time_machine):
    view = View()
    with pytest.raises(IndexError):
        view.post()
    view.replies = (None, moved("/done"))
    waiting = view.post()
    assert view.runs == 1
    time_machine.move_to(timezone.now() + first.LEASE)
    assert "No reply to show" in view.follow(waiting).text
    assert view.post()["Location"] == "/done"


def test_a_long_press_keeps_its_claim(transactional_db, monkeypatch):
    monkeypatch.setattr(first, "RENEW_SECONDS", 0.05)
    view = View(moved("/done"))
    view.may_finish.clear()
    with ThreadPoolExecutor(1) as thread:
        thread.submit(view.post_in_a_thread)
        assert view.started.wait(60)
        Press.objects.update(repeats_until=timezone.now())
        renewed = Press.objects.filter(repeats_until__gt=timezone.now() + first.LEASE / 2)
        assert any(renewed.exists() or view.may_finish.wait(0.05) for _ in range(600))
        view.may_finish.set()
