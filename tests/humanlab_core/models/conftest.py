import pytest

from humanlab.replaying import recording_of
from tests.support.site import ROOT


@pytest.fixture(scope="session")
def old_export():
    """In Italian, with shapes, words, its own pictures, recall and excluded students."""
    return ROOT / "tests/releases/1.0.0/export.zip"


@pytest.fixture(scope="session")
def recording(old_export):
    return recording_of(old_export)
