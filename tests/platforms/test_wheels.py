"""What the wheel holds, and that nothing it needs has to be compiled."""

from zipfile import ZipFile

import pytest

from humanlab_core.stimuli.shapes import shape_domain
from tests.support.installed import FROM_PINNED_WHEELS, UV, run

pytestmark = pytest.mark.slow

PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
SYSTEMS = (
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
    "aarch64-apple-darwin",
    "x86_64-apple-darwin",
    "x86_64-pc-windows-msvc",
)


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("python", PYTHONS)
def test_every_dependency_has_a_wheel(wheel, python, system):
    target = "--python-version", python, "--python-platform", system
    run(*UV, "pip", "compile", "-", *FROM_PINNED_WHEELS, *target, input=f"{wheel}[chat]")


def test_the_wheel_holds_types_and_pictures_and_no_generic_folder(wheel):
    with ZipFile(wheel) as archive:
        names = set(archive.namelist())
    assert {f"{name}/py.typed" for name in ("humanlab", "humanlab_core", "analysis")} <= names
    assert {f"humanlab/static/pictures/{name}" for name in shape_domain().items} <= names
    assert not {name.split("/")[0] for name in names} & {"templates", "static", "locale"}
