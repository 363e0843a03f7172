"""New exports in the hands of a modeller, and the notebook that comes with them."""

import os
import shutil

import nbformat
import pandas as pd
import pytest
from nbclient import NotebookClient

import humanlab
from analysis.export.psych_ds import script
from tests.support.scripts import unpacked
from tests.support.site import ROOT
from tests.support.sitting import AWKWARD_TEXTS, sit, untidy_class

NOTEBOOK = "analysis/analyse.ipynb"


def test_load_gives_text_as_it_was_typed(make_study, export):
    study, texts = make_study(rademacher=[]), [*AWKWARD_TEXTS, "'=1+1", "None", "007"]
    for text in texts:
        sit(study, text=text)
    data = humanlab.load(export(study, descriptions=True).path)
    assert sorted(data.descriptions.description.fillna("")) == sorted(texts)


def test_an_export_with_no_students_loads(make_study, export):
    data = humanlab.load(export(make_study(state="draft")).path)
    assert (data.trials.empty, data.items.empty) == (True, False)
    with pytest.raises(ValueError, match="no answers"):
        humanlab.replay(data, "nearest")


def test_a_list_of_exports_is_pooled_with_each_student_in_their_own_study(make_study, export):
    paths = []
    for slug, tasks in ("spring", ["SSS"]), ("autumn", ["SSS", "SNS"]):
        untidy_class(study := make_study(slug, tasks=tasks), 8)
        paths.append(export(study).path)
    data = humanlab.load(paths)
    assert data.examples.study.unique().tolist() == ["spring", "autumn"]
    results = humanlab.analyse(data, by="study")
    assert results.as_dict() == humanlab.analyse(paths, by="study").as_dict()
    assert results.to_frame("groups").group.unique().tolist() == ["spring", "autumn"]
    assert len(results.to_frame("contrasts")) == len(results.contrasts) > 0

    alone = [humanlab.replay(path, "nearest").trials for path in paths]
    together = humanlab.replay(data, "nearest").results.to_frame()
    pd.testing.assert_frame_equal(together, humanlab.analyse(alone).to_frame())
    assert {"SSS", "SNS"} <= set(humanlab.compare_models(paths).task)


def check_notebook(path, folder, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    notebook.cells.append(
        nbformat.v4.new_code_cell(
            "import sys\n"
            # Jupyter's debugger imports `django` itself, for its version.
            "assert 'django.db' not in sys.modules\n"
            "assert {'logistic', 'rule', 'exemplar'} <= set(comparison.model)"
        )
    )
    NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()
    shown = [
        kind
        for cell in notebook.cells
        for each in cell.get("outputs", ())
        for kind in each.get("data", ())
    ]
    assert (shown.count("image/png"), shown.count("text/html")) == (2, 6)


@pytest.mark.slow
def test_jupyter_runs_a_new_exports_notebook(make_study, export, monkeypatch):
    untidy_class(study := make_study(tasks=["SSS", "SNS"]), 8)
    path = unpacked(export(study).path) / NOTEBOOK
    check_notebook(path, path.parent, monkeypatch)


@pytest.mark.slow
@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("tests/releases/*/export.zip")), ids=lambda path: path.parent.name
)
def test_jupyter_runs_it_on_each_releases_export(path, tmp_path, monkeypatch):
    folder = unpacked(shutil.copy(path, tmp_path / "export.zip"))
    (folder / "analyse.ipynb").write_bytes(script(NOTEBOOK))
    check_notebook(folder / "analyse.ipynb", folder, monkeypatch)
