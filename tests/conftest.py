import gc
import os
import shutil

import pytest
from django.contrib.auth.models import User

from analysis.planning.views import remembered_plan
from analysis.results import figure_pages
from humanlab_core.design.spec_parsing import parse_spec
from humanlab_core.planner import differences, power, precision
from questionnaire.accounts import audit
from questionnaire.models import Membership
from questionnaire.seating import locks
from questionnaire.studies import editing, opening
from tests.support.site import Site, scratch_database

# The headless shell is the quickest to start.
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
CHROMIUM = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)
SMALL_STUDY = {
    "title": "A small study",
    "seed": 7,
    "sizes": [5],
    "tasks": ["SSS"],
    "filler_questions": 2,
    "finish_early": True,
}


def missing(what):
    if os.environ.get("CI") == "true":
        pytest.fail(f"{what} was not found, and CI may not skip it.")
    pytest.skip(f"{what} was not found.")


def pytest_report_header():
    database = "PostgreSQL" if os.environ.get("DATABASE_URL") else "SQLite"
    return f"database: {database}; Chromium: {'found' if CHROMIUM else 'not found'}"


def pytest_collection_finish():
    """As `serve` does. The collector would otherwise go through every library again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


def pytest_runtest_setup(item):
    if item.get_closest_marker("postgresql") and not os.environ.get("DATABASE_URL"):
        missing("PostgreSQL")
    # Skipped here and not in the fixture, so that the summary gives them one line.
    if "browser_type_launch_args" in item.fixturenames and not CHROMIUM:
        missing("Chromium")


@pytest.fixture(autouse=True)
def patient_database(monkeypatch):
    """A test is one transaction, so a short one's limit would hold until the test ends."""
    monkeypatch.setattr(locks, "LONGEST_IDLE", "10min")


@pytest.fixture(scope="session")
def browser_type_launch_args():
    # Playwright switches off the page cache, which real browsers have and some tests need.
    return {"executable_path": CHROMIUM, "ignore_default_args": ["--disable-back-forward-cache"]}


@pytest.fixture
def quick_plans(monkeypatch):
    """Plans from few simulated classes, for a test that does not judge their accuracy."""
    monkeypatch.setattr(power, "WORK", 100_000)
    monkeypatch.setattr(precision, "WORK", 40_000)
    for limit in "FEWEST_CLASSES", "MOST_CLASSES":
        monkeypatch.setattr(differences, limit, 10)
    remembered_plan.cache_clear()
    yield
    remembered_plan.cache_clear()


@pytest.fixture
def blank_figures(monkeypatch):
    """For a test that reads no figure on its pages, and so need not wait for the drawing."""
    monkeypatch.setattr(figure_pages, "render", lambda *_, **__: b'<svg width="1"></svg>')


@pytest.fixture
def make_study(db):
    """An open study that is quick to sit. Keywords are keys of the study file."""

    def make(slug="small", state="open", **keys):
        spec = parse_spec(SMALL_STUDY | keys | {"slug": slug})
        study = editing.create_study(spec, by=audit.COMMAND_LINE)
        if state != "draft":
            editing.set_state(study, "open", by=audit.COMMAND_LINE, seen=opening.warnings(study))
            editing.set_state(study, state, by=audit.COMMAND_LINE)
        return study

    return make


@pytest.fixture
def sign_in(db, client):
    """Signs `client` in as a new member of the study, or with no study as a site admin."""

    def as_member(study=None, role="researcher"):
        name = f"{role if study else 'site-admin'}-{User.objects.count()}"
        user = User.objects.create_user(name, password="a test password", is_superuser=not study)
        if study:
            Membership.objects.create(study=study, user=user, role=role)
        client.force_login(user, "django.contrib.auth.backends.ModelBackend")
        return user

    return as_member


@pytest.fixture
def site(tmp_path):
    """The real program, on the same kind of database as the other tests."""
    if not os.environ.get("DATABASE_URL"):
        yield Site(tmp_path)
        return
    with scratch_database() as url:
        yield Site(tmp_path, url)
