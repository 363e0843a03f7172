"""The manual's links and examples. Pages with Python examples have tests beside their code."""

import re
import subprocess
import sys
import textwrap

import pytest

from humanlab_core.readers.study_file import read_study_file
from tests.support.builder import norms
from tests.support.site import ROOT, Site

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(page, language):
    blocks = re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.S)
    return [textwrap.dedent(block).strip() for block in blocks]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    assert page == PAGES[0] or f"docs/{page.name}" in PAGES[0].read_text()
    for target in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', page.read_text()):
        name, _, anchor = target.partition("#")
        path = page.parent / name if name else page
        assert path.exists(), target
        assert not anchor or anchor in anchors(path), target


# What the pages take for granted: simulated studies under the names that they use.
STUDIES = """
for slug in genova genova-2025 genova-2026 leiden; do
  printf 'slug = "%s"\\ntitle = "T"\\nrehearsal = true\\nsizes = [3]\\n' $slug > $slug.toml
  if [ $slug != genova ]; then humanlab createstudy $slug.toml; fi
done
"""
FILLED = """
humanlab shell -c "
from analysis.simulated import simulate
for study in Study.objects.exclude(slug='trial'): simulate(study, 6, 'noisy')"
humanlab export leiden --out leiden.zip
"""


def commands(page):
    """Those that need a running server have their own tests, as do the theory's and replay's."""
    lines = (line for block in examples(f"docs/{page}.md", "sh") for line in block.splitlines())
    found = [line for line in lines if re.match(r"humanlab (?!serve|.*--url)|printf", line)]
    assert found
    return "\n".join(found).replace("--students 307", "--students 4")


def test_the_commands_run_as_written(tmp_path):
    (tmp_path / "norms.csv").write_text(norms())
    pages = "data", "results", "groups", "materials", "planning", "first-class", "deploying"
    script = [
        f'humanlab() {{ "{sys.executable}" "{ROOT / "manage.py"}" "$@"; }}',
        *(commands("commands"), STUDIES, commands("study-file"), FILLED, *map(commands, pages)),
    ]
    environment = Site(tmp_path).environment
    subprocess.run(["sh", "-exc", "\n".join(script)], cwd=tmp_path, env=environment, check=True)
    for figure in "trial", "genova", "groups":
        assert (tmp_path / f"{figure}.pdf").read_bytes().startswith(b"%PDF")


def test_the_planning_pages_python_runs(capsys):
    (example,) = examples("docs/planning.md", "python")
    exec(example.replace("students=307", "students=56"), {})
    assert capsys.readouterr().out.startswith("Estimate(")


def test_the_first_class_names_only_buttons_that_exist():
    pages = "".join(path.read_text() for path in ROOT.glob("templates/**/*.html"))
    text = " ".join((ROOT / "docs" / "first-class.md").read_text().split())
    names = set(re.findall(r"\*\*(.+?)\*\*", text)) - {"Do not agree"}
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
    shown = examples("docs/adding-a-domain.md", "python")
    assert len(shown) == 3
    assert all(line.strip() in source for block in shown for line in block.splitlines())


def test_every_path_on_the_architecture_page_exists_and_no_folder_is_missing():
    page = (ROOT / "docs" / "architecture.md").read_text()
    named = set(re.findall(r"`(\w+/[\w/.]+)`", page))
    for package, table in re.findall(r"^\| in `(\w+)`.*\n.*\n((?:\|.*\n)+)", page, re.M):
        first_cells = " ".join(row.split("|")[1] for row in table.splitlines())
        listed = set(re.findall(r"`(.+?)`", first_cells))
        folders = {path.parent.name for path in ROOT.glob(f"{package}/*/__init__.py")}
        assert folders - listed <= {"migrations", "templatetags"}
        named |= {f"{package}/{name}" for name in listed}
    real = {name for name in named if "mood" not in name and name != "student/step.html"}
    assert len(real) > 30
    assert [name for name in real if not (ROOT / name).exists()] == []
