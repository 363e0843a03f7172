"""Every form is pressed twice: the database and the next page must be as after one press.

The forms are found by opening every route, in each state of a study and of a game. A form in a
template that this never meets fails the test: add the state that shows it to `pages`, and what
must be typed in it to `TYPED`.
"""

import copy
import re
from datetime import timedelta
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import pytest
from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import User
from django.template import engines
from django.template.loaders.filesystem import Loader
from django.test import Client
from django.urls import resolve, reverse
from django.utils import timezone
from django.utils.html import strip_tags

from analysis.game import play
from humanlab.backups import backed_up_models
from humanlab_core.design.spec_parsing import parse_spec
from humanlab_core.readers.own_materials import Uploads
from questionnaire.accounts import people
from questionnaire.models import Participant
from questionnaire.studies import editing, opening, revealing
from tests.conftest import SMALL_STUDY
from tests.support.builder import norms, picture_files
from tests.support.forms import Forms
from tests.support.sitting import sit
from tests.support.students import Student
from tests.test_every_route import address_of, address_parts, all_patterns, undone

TEMPLATES = Path(settings.TEMPLATES[0]["DIRS"][0])
POST_FORM = re.compile(r"""<form(?=[^>]*\s(?:method=["']?post|hx-post))""", re.IGNORECASE)
REFUSAL = re.compile(rb'<(p|small|div|ul) [^>]*class="(notice )?error(?![^>]* hidden>)')
NOT_PRESSED = {"503.html"}  # sends another form again; see browser/test_outage_pages.py
# These are opened with their own secret or design, or are slow and hold no form.
NOT_SWEPT = {"welcome", "player", "planner", "precision", "preregistration", "ethics_pack"}
BROWSER = {"Origin": "http://testserver"}
PASSWORD = "a test password"
NEW_PASSWORD = {"new_password1": "violet kettle 93", "new_password2": "violet kettle 93"}
CODE = "ABCDEFGHJKMN"
# By route or by button. A value is typed only into a field that the page leaves empty.
TYPED = {
    "login": {"username": "boss", "password": PASSWORD},
    "account": {"old_password": PASSWORD, **NEW_PASSWORD},
    "welcome": NEW_PASSWORD,
    "team": {"username": "ada"},
    "colleagues": {"username": "ada"},
    "new_study": {"title": "Another", "contact": "Ada"},
    "choose_sources": {"study": "a"},
    "save_comparison": {"title": "Two classes"},
    "delete_study": {"slug": "secret"},
    "erase": {"ids": "42", "verified": "yes"},
    "Check these codes": {"ids": CODE},
    "join_game": {"bit1": "0", "bit2": "1"},
    "player": {"bit1": "0", "bit2": "1"},
}


@pytest.fixture
def marked_forms(monkeypatch):
    """Makes each form say where it is written. Gives all those places."""

    def marked(text, name):
        def mark(found):
            line = text.count("\n", 0, found.start()) + 1
            return f'<form data-source="{name}:{line}"'

        return POST_FORM.sub(mark, text)

    def forget_templates():
        for loader in engines["django"].engine.template_loaders:
            loader.reset()
        jinja.cache.clear()

    def jinja_source(environment, name):
        text, *whence = read_jinja(environment, name)
        return marked(text, name), *whence

    jinja = engines["jinja2"].env
    read, read_jinja = Loader.get_contents, jinja.loader.get_source
    monkeypatch.setattr(jinja.loader, "get_source", jinja_source)
    monkeypatch.setattr(
        Loader, "get_contents", lambda self, at: marked(read(self, at), at.template_name)
    )
    forget_templates()
    names = {path.relative_to(TEMPLATES).as_posix() for path in TEMPLATES.rglob("*.*")}
    texts = (marked((TEMPLATES / name).read_text(), name) for name in names - NOT_PRESSED)
    yield set(re.findall(r'<form data-source="([^"]+)"', "".join(texts)))
    forget_templates()


def pages(clock):
    """Yields a browser, an address, what to type there and perhaps what was posted to get there."""
    boss, staff = User.objects.create_superuser("boss", password=PASSWORD), strict_client()
    staff.force_login(boss, "django.contrib.auth.backends.ModelBackend")
    keys = {"words": "w.csv", "pictures": "p.zip", "recruiter": "sona"}
    keys |= {"slug": "secret", "expected_students": 2, "contact": "Ada", "retention_days": 1}
    spec = parse_spec(SMALL_STUDY | keys)
    study = editing.create_study(spec, Uploads(norms().encode(), picture_files()), by=boss)

    def study_pages(*routes):
        for route in routes:
            yield staff, reverse(route, args=[study.slug]), {}

    def with_a_state():
        yield staff, reverse("studies"), {}
        yield from study_pages("design", "room", "projector", "dashboard")

    yield staff, reverse("words", args=[study.slug]), {}
    editing.confirm_words(study, by=boss)
    yield from with_a_state()
    editing.set_state(study, "open", by=boss, seen=opening.warnings(study))
    yield from with_a_state()

    keys = {"slug": "a", "recall": True, "recruiter": "course"}
    plain = editing.create_study(parse_spec(SMALL_STUDY | keys), by=boss)
    editing.set_state(plain, "open", by=boss)
    student = Student(plain)
    while student.page.step != "done":
        yield student.client, student.address, student.form()
        student.post(student.form())
    yield student.client, student.address, {"student_number": "42"}
    yield staff, reverse("data", args=[plain.slug]), {}
    late = Student(plain).go_to("filler")
    clock.shift(timedelta(minutes=4))
    yield late.client, plain.join_path, {}
    editing.set_state(plain, "closed", by=boss)
    yield late.client, late.address, {}, late.form()
    yield strict_client(), reverse("home"), {"code": student.row.code}
    yield strict_client(), f"{study.join_path}?survey_code=42", {}
    Participant.objects.filter(pk=sit(study, recruiter_id="42").pk).update(code=CODE)
    sit(study, recruiter_id="43", right_sums=False)
    sit(study, recruiter_id="44", until="filler")
    clock.shift(timedelta(minutes=4))  # long enough for a seat to be listed as silent

    yield staff, f"{reverse('planner')}?study={plain.slug}", {}
    yield staff, f"{reverse('compare')}?study={plain.slug}", {}
    attention = reverse("attention", args=[study.slug])
    html = staff.get(attention).text
    student_key = re.search(r'type="checkbox" name="students" value="([^"]+)"', html)[1]
    reason = re.search(r'<option value="(\w+)"', html)[1]
    yield staff, attention, {"students": student_key, "reason": reason}

    invited = people.invite("new", by=boss)
    people.set_role(study, invited, "researcher", by=boss)
    yield strict_client(), people.password_link(invited, by=boss), {}
    yield strict_client(), reverse("login"), {}

    game = play.open_game(owner=boss, bits=2, language="en")
    yield strict_client(), game.join_path, {}
    player = play.guess_first(game, token="a" * 32, guess="01")

    parts = address_parts(study, game, student)
    for name in sorted({pattern.name for pattern in all_patterns()} - NOT_SWEPT):
        yield staff, address_of(name, parts), {}

    for phase in "first_guessing", "first_revealed":
        play.advance(game, leaving=phase)
        yield staff, reverse("game", args=[game.join_code]), {}
    yield strict_client(), player.path, {}
    for state in "finishing", "closed":
        editing.set_state(study, state, by=boss)
        yield from with_a_state()
    for change in revealing.reveal, revealing.end_link:
        change(study, by=boss)
        yield from study_pages("room")
    clock.shift(timedelta(days=2))
    yield from study_pages("data")


def strict_client():
    return Client(enforce_csrf_checks=True)


def route_of(address):
    return resolve(urlsplit(address).path).url_name


def database():
    models = backed_up_models(apps)
    return {model.__name__: list(model.objects.order_by("pk").values()) for model in models}


def arrive(browser, reply, address):
    """Follows redirects within the site. Gives the last reply and its address."""
    while reply.get("Location", "").startswith("/"):
        address = urljoin(address, reply["Location"])
        reply = browser.get(address)
    return reply, address


def as_seen(reply):
    if "html" not in reply["Content-Type"]:
        return reply.status_code, reply.get("Content-Disposition")
    return reply.status_code, reply.get("Location"), " ".join(strip_tags(reply.text).split())


class Presser:
    def __init__(self):
        self.pressed, self.faults, self.post_only = set(), [], set()

    def open(self, browser, address, typed, posted=None):
        reply = browser.post(address, posted) if posted else browser.get(address)
        reply, address = arrive(browser, reply, address)
        if reply.status_code == 405:
            self.post_only.add(route_of(address))
        self.press_all(browser, reply, address, typed)

    def press_all(self, browser, page, address, typed):
        if "html" not in page["Content-Type"]:
            return
        for button in Forms(page.text, address).buttons:
            route = route_of(button.address)
            step = re.findall(r'data-step="(\w+)"', page.text) if route == "step" else []
            identity = (button.source, route, re.sub(r"\d", "", button.label), *step)
            if identity not in self.pressed:
                self.pressed.add(identity)
                with undone(browser):
                    self.press_twice(browser, button, typed, identity)

    def press_twice(self, browser, button, typed_here, identity):
        typed = TYPED.get(route_of(button.address), {}) | TYPED.get(button.label, {}) | typed_here
        body = button.body({k: v for k, v in typed.items() if not any(button.values.get(k, []))})

        def press():
            reply = browser.post(button.address, body, headers=BROWSER)
            if is_staff_form and "Location" in reply:
                return reply, reply["Location"]
            reply = arrive(browser, reply, button.address)[0]
            return reply, as_seen(reply)

        is_staff_form, old_cookies = "csrfmiddlewaretoken" in body, copy.deepcopy(browser.cookies)
        reply, seen = press()
        stored, new_cookies = database(), copy.deepcopy(browser.cookies)
        if is_staff_form and "Location" not in reply:
            del stored["AuditEntry"]  # a list or a file is made afresh, and each look is logged
        # A browser drops the first reply if it is still on its way, and its cookies with it.
        # A new password ends the old cookie's session, so she then signs in with it.
        dropped = [] if route_of(button.address) == "account" else [old_cookies]
        for cookies in browser.cookies, *dropped:
            browser.cookies = cookies
            if (again := press()[1]) != seen:
                self.faults.append(f"{identity} first said {seen}\n  and then {again}")
                break
        now = database()
        if changed := [model for model, rows in stored.items() if rows != now[model]]:
            self.faults.append(f"{identity} changed {changed} again")
        browser.cookies = new_cookies
        page, address = arrive(browser, reply, button.address)
        refused = page.status_code >= 400 or REFUSAL.search(page.getvalue())
        if refused and button.label != "Send again":  # which is shown while the study is closed
            self.faults.append(f"{identity} was refused, so it proves nothing: {as_seen(page)}")
        if is_staff_form:  # its reply may hold further forms
            self.press_all(browser, page, address, typed_here)


@pytest.mark.usefixtures("quick_plans", "blank_figures")
def test_a_second_press_changes_nothing_and_gets_the_same_reply(db, marked_forms, time_machine):
    time_machine.move_to(timezone.now(), tick=False)
    presser = Presser()
    for page in pages(time_machine):
        presser.open(*page)
    forms, routes = ({identity[part] for identity in presser.pressed} for part in (0, 1))
    faults = presser.faults
    faults += [f"The form at {form} was never pressed" for form in sorted(marked_forms - forms)]
    faults += [f"No form posted to the route {route}" for route in presser.post_only - routes]
    assert not faults, "\n".join(faults)
