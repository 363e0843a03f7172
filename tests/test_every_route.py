"""Every route, as each kind of visitor. A route that is not listed here fails."""

import copy
import socket
from contextlib import contextmanager

import pytest
from django.db import transaction
from django.test import Client
from django.urls import get_resolver, reverse

from analysis.game.play import guess_first, open_game
from analysis.results.coding.order import reading_order
from humanlab.server.adapter import Reply
from humanlab.server.gateway import Gateway
from humanlab_core.design.spec_parsing import parse_spec
from humanlab_core.readers.own_materials import Uploads
from questionnaire.accounts import people
from questionnaire.models import Picture
from questionnaire.sharing.tunnel import SHARED_PORT
from questionnaire.studies import editing, opening, revealing
from tests.conftest import SMALL_STUDY
from tests.support.builder import norms, picture_files
from tests.support.drills import run_drill
from tests.support.students import Student

VISITORS = ("stranger", "student", "outsider", "researcher", "admin", "site admin")
# Each is open to that visitor and all after it. Open routes that show a person's page need the
# secret in their address.
LEAST_VISITOR = {
    "stranger": """home login logout welcome health explore picture join step withdraw hand_over
        is_revealed result_so_far join_game player game_phase slides_shared check_room""",
    "outsider": """studies new_study study_length planner precision games account compare
        choose_sources save_comparison remove_from_compare""",
    "researcher": """dashboard findings attention descriptions start_review review machines
        latest_machines guarantees version_space room projector release_seat design words
        study_pictures preview preview_step study_file study_state copy_study rehearse data
        ethics_pack methods reveal change_reveal close_study test_run slides slides_notes
        pick_descriptions conditions preregistration""",
    "admin": """team export erase payment purge delete_study whole_study_file game advance_game
        delete_game teach_again""",
    "site admin": "colleagues",
}
ROUTES = {name: least for least, names in LEAST_VISITOR.items() for name in names.split()}
# All that exists on the port to which a tunnel leads.
SHARED = """home health picture join check_room step withdraw hand_over is_revealed result_so_far
    join_game player game_phase slides_shared"""
TITLE = "A title that outsiders must not see"


def all_patterns(patterns=None):
    for pattern in patterns or get_resolver().url_patterns:
        yield from (
            all_patterns(pattern.url_patterns) if hasattr(pattern, "url_patterns") else [pattern]
        )


def test_every_route_is_listed():
    assert sorted(pattern.name for pattern in all_patterns()) == sorted(ROUTES)


def address_parts(study, game, student):
    return {
        "slug": study.slug,
        "code": game.join_code,
        "token": student.row.token,
        "seat_id": student.row.seat_id,
        "page": 1,
        "key": reading_order(study)[0].key,
        "name": Picture.objects.first().name,
    }


def parts_needed(name):
    return get_resolver().reverse_dict[name][0][0][1]


def address_of(name, parts):
    return reverse(name, kwargs={part: parts[part] for part in parts_needed(name)})


@pytest.fixture
def world(make_study, sign_in, client):
    """Each visitor's browser, and a value for each part of an address."""
    keys = {"title": TITLE, "words": "w.csv", "pictures": "p.zip", "recruiter": "sona"}
    spec = parse_spec(SMALL_STUDY | keys | {"slug": "secret", "expected_students": 2})
    study = editing.create_study(spec, Uploads(norms().encode(), picture_files()), by="test")
    editing.confirm_words(study, by="test")
    editing.set_state(study, "open", by="test", seen=opening.warnings(study))
    student = Student(study, "?survey_code=42").finish()
    browsers, users = {"stranger": Client(), "student": student.client}, {}
    members = {
        "outsider": (make_study("other"), "admin"),
        "researcher": (study, "researcher"),
        "admin": (study, "admin"),
        "site admin": (),
    }
    for visitor, membership in members.items():
        users[visitor], browsers[visitor] = sign_in(*membership), Client()
        browsers[visitor].force_login(users[visitor], "django.contrib.auth.backends.ModelBackend")
    game = open_game(owner=users["admin"], bits=2, language="en")
    player = guess_first(game, token="a" * 32, guess="01")
    link = people.password_link(people.invite("new", by="test"), by="test")
    shown = make_study("shown")
    revealing.reveal(shown, by="test")
    return (
        browsers,
        address_parts(study, game, student),
        {
            "is_revealed": f"{study.join_path}/revealed",
            "check_room": f"{study.join_path}/check",
            "join": f"{study.join_path}?survey_code=43",
            "player": player.path,
            "welcome": link,
        }
        | {"slides_shared": revealing.shared_path(shown)},
    )


@contextmanager
def undone(*browsers):
    cookies = [copy.deepcopy(browser.cookies) for browser in browsers]
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
    for browser, own in zip(browsers, cookies, strict=True):
        browser.cookies = own


@pytest.mark.parametrize("least", LEAST_VISITOR)
@pytest.mark.usefixtures("quick_plans", "blank_figures")
def test_who_gets_in(world, least):
    for name in LEAST_VISITOR[least].split():
        with undone(*world[0].values()):
            assert_who_gets_in(name, *world)


def assert_who_gets_in(name, browsers, parts, addresses):
    needed, address = parts_needed(name), addresses.get(name) or address_of(name, parts)
    first_allowed = VISITORS.index(ROUTES[name])
    for rank, visitor in enumerate(VISITORS):
        browser = browsers[visitor]
        replies = [browser.get(address)]
        if rank < first_allowed or replies[0].status_code == 405:
            replies.append(browser.post(address))
        outcomes = {outcome(reply) for reply in replies}
        if rank >= first_allowed:
            assert outcome(replies[-1]) == "let in", (name, visitor)
        elif visitor in ("stranger", "student"):
            assert outcomes - {405} == {"sent to sign in"}, (name, visitor)
        else:
            hidden = "code" in needed or (visitor == "outsider" and "slug" in needed)
            assert outcomes - {405} == {404 if hidden else 403}, (name, visitor)
        if rank < VISITORS.index("researcher") and ROUTES[name] != "stranger":
            assert all(TITLE.encode() not in reply.content for reply in replies), (name, visitor)


def outcome(reply):
    if reply.get("Location", "").startswith(reverse("login") + "?next="):
        return "sent to sign in"
    return "let in" if reply.status_code < 400 else reply.status_code


def test_the_shared_port_has_only_students_routes_whatever_the_headers_say(world):
    browsers, parts, addresses = world
    session = browsers["site admin"].cookies["sessionid"].value
    headers = [
        (b"cookie", f"student=kept; sessionid={session};sessionid ={session}".encode()),
        *[(name, b"127.0.0.1:8000") for name in (b"host", b"x-forwarded-host")],
        (b"x-forwarded-for", b"127.0.0.1"),
        (b"x-forwarded-port", b"8000"),
    ]
    passed_on = []

    class Watched(Gateway):
        async def answer(self, route, variables, body, receive):
            name = route.url_name if route else "picture"  # a static file
            passed_on.append((name, variables["HTTP_COOKIE"], SHARED_PORT in variables))
            return Reply(200, [], b"")

    async def receive():
        return {"type": "http.request"}

    async def send(message):
        assert message.get("status", 404) in (200, 404)

    async def ask_for_all(shared):
        gateway = Watched(None, None, shared)
        scope = {"type": "http", "http_version": "1.1", "query_string": b"", "headers": headers}
        scope |= {"server": shared.getsockname(), "client": ("127.0.0.1", 1)}
        for name in ROUTES:
            path = (addresses.get(name) or address_of(name, parts)).partition("?")[0]
            for method in ("GET", "POST"):
                await gateway(scope | {"method": method, "raw_path": path.encode()}, receive, send)

    with socket.create_server(("127.0.0.1", 0)) as shared:
        run_drill(ask_for_all(shared))
    assert set(passed_on) == {(name, "student=kept", True) for name in SHARED.split()}
