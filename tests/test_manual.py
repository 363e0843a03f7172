"""The manual's links and examples. Pages with Python examples have tests beside their code."""

import re
import shlex
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from humanlab.cli import main
from humanlab_core.readers.study_file import read_study_file
from tests.support.builder import norms
from tests.support.site import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def examples(page, language):
    blocks = re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.S)
    return [textwrap.dedent(block).strip() for block in blocks]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    assert page == PAGES[0] or page.relative_to(ROOT).as_posix() in PAGES[0].read_text()
    for target in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', page.read_text()):
        name, _, anchor = target.partition("#")
        path = page.parent / name if name else page
        assert path.exists(), target
        assert not anchor or anchor in anchors(path), target


def commands(page):
    """Those that need a running server or a language model have tests of their own."""
    lines = (line for block in examples(f"docs/{page}.md", "sh") for line in block.splitlines())
    found = [line for line in lines if re.match(r"humanlab (?!serve|.*(--url|chat:))|printf", line)]
    assert found
    return [line.replace("--students 307", "--students 4") for line in found]


@pytest.mark.usefixtures("quick_plans")
def test_the_commands_run_as_written(transactional_db, tmp_path, monkeypatch):
    def run(*lines):
        for line in lines:
            if line.startswith("humanlab"):
                monkeypatch.setattr(sys, "argv", shlex.split(line, comments=True))
                main()
            else:
                subprocess.run(line, shell=True, check=True)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    # What the pages take for granted: some files, and simulated studies under their names.
    Path("norms.csv").write_text(norms())
    Path("models.py").write_text("from sklearn.svm import SVC\nmodel = SVC()")
    run(*commands("commands"))
    for slug in "genova", "genova-2025", "genova-2026", "leiden":
        keys = f'slug = "{slug}"\ntitle = "T"\nrehearsal = true\nsizes = [3]\ntasks = ["SSS"]'
        Path(f"{slug}.toml").write_text(keys)
        run(*commands("study-file") if slug == "genova" else [f"humanlab createstudy {slug}.toml"])
        run(f"humanlab simulate {slug} --students 6 --learner noisy")
    run("humanlab export leiden --out leiden.zip")

    pages = "data results groups materials planning replay first-class technical/deploying"
    for page in pages.split():
        run(*commands(page))
    for figure in "trial", "genova", "groups":
        assert Path(f"{figure}.pdf").read_bytes().startswith(b"%PDF")


def test_the_first_class_names_only_buttons_that_exist():
    pages = "".join(path.read_text() for path in ROOT.glob("templates/**/*.*"))
    text = " ".join((ROOT / "docs" / "first-class.md").read_text().split())
    names = set(re.findall(r"\*\*(.+?)\*\*", text))
    assert len(names) > 10
    assert [name for name in names if not re.search(rf'[>"}}]{re.escape(name)}', pages)] == []


def test_the_materials_pages_keys_are_valid():
    words, pictures, structure = (
        read_study_file(f'slug = "s"\ntitle = "S"\n{keys}'.encode(), "materials.md")
        for keys in examples("docs/materials.md", "toml")
    )
    assert (words.struck_words, pictures.tasks) == (["funeral", "cancer"], ["LEGS", "SWD"])
    assert structure.used_tasks["MS"].role_column == "role"


def test_the_page_on_adding_a_domain_shows_the_real_code():
    source = "".join(path.read_text() for path in ROOT.glob("humanlab_core/*/*.py"))
    shown = examples("docs/technical/adding-a-domain.md", "python")
    assert len(shown) == 3
    assert all(line.strip() in source for block in shown for line in block.splitlines())


def test_every_path_on_the_architecture_page_exists_and_no_folder_is_missing():
    page = (ROOT / "docs/technical/architecture.md").read_text()
    named = set(re.findall(r"`(\w+/[\w/.]+)`", page))
    for package, table in re.findall(r"^\| in `(\w+)`.*\n.*\n((?:\|.*\n)+)", page, re.M):
        first_cells = " ".join(row.split("|")[1] for row in table.splitlines())
        listed = set(re.findall(r"`(.+?)`", first_cells))
        folders = {path.parent.name for path in ROOT.glob(f"{package}/*/__init__.py")}
        assert folders - listed <= {"migrations", "templatetags"}
        named |= {f"{package}/{name}" for name in listed}
    real = {name for name in named if "mood" not in name and not name.startswith("student/step.")}
    assert len(real) > 30
    assert [name for name in real if not (ROOT / name).exists()] == []
