from copy import copy

import pytest

from tests.support.builder import Builder


@pytest.fixture(scope="session")
def new_study_pages():
    """They are slow to render and the same in every test, so each is asked for once."""
    return {}


@pytest.fixture
def first(client, sign_in, new_study_pages):
    """New study, as it first appears."""
    sign_in()
    if "first" not in new_study_pages:
        new_study_pages["first"] = Builder.at(client)
    return sent_by(client, new_study_pages["first"])


@pytest.fixture
def new(client, first, new_study_pages):
    """New study with the paper's design chosen, which needs few words or pictures."""
    if "paper" not in new_study_pages:
        new_study_pages["paper"] = first.send(preset="paper", expected_students=300, propose="")
    return sent_by(client, new_study_pages["paper"])


def sent_by(client, page):
    page = copy(page)
    page.client = client
    return page
