import pytest

from tests.support.installed import UV, made_once, run
from tests.support.site import ROOT


@pytest.fixture(scope="session")
def wheel(tmp_path_factory, worker_id):
    own = tmp_path_factory.getbasetemp()
    of_the_run = own if worker_id == "master" else own.parent

    def build(folder):
        run(*UV, "build", "--wheel", "--out-dir", folder, ROOT)

    return next(made_once(of_the_run / "dist", build).glob("*.whl"))
