import csv
import hashlib
import json
import re
import zipfile
from collections import Counter, defaultdict
from pathlib import Path

import pytest
import xlsxwriter

from humanlab import analyse, read_trials
from humanlab_core.design.tasks import Task
from humanlab_core.errors import InputError
from humanlab_core.readers import exports
from humanlab_core.stimuli.domains import Range

CLEAN = """kind,task,n,draw,side,participant,probe,label,response
stability,SSS,2,d1,reduced,ann,1,1,1
stability,SSS,2,d1,full,bob,1,1,-1
rademacher,RW,2,,,ann,1,-1,-1
rademacher,RW,2,,,ann,2,1,-1
"""
MEMBER = "data/study-test_trials_data.csv"
NUMBER_GAME = Path(__file__).parents[4] / "shared" / "data" / "numbergame_counts.tsv"


@pytest.fixture
def read(tmp_path):
    def results(text):
        (tmp_path / "trials.csv").write_text(text, encoding="utf-8")
        return analyse(read_trials(tmp_path / "trials.csv"))

    return results


@pytest.fixture
def export(tmp_path):
    def write(members, name="export.zip"):
        with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED) as file:
            for member, text in members.items():
                file.writestr(member, text)
        return tmp_path / name

    return write


def manifest(version=1, rows=4):
    entry = {"sha256": hashlib.sha256(CLEAN.encode()).hexdigest(), "rows": rows}
    return json.dumps({"format_version": version, "files": {MEMBER: entry}})


def with_column(name, *cells):
    lines = zip(CLEAN.splitlines(), [name, *cells], strict=True)
    return "\n".join(f"{line},{cell}" for line, cell in lines)


def test_a_clean_file(read):
    assert {cell.measure: cell.estimate for cell in read(CLEAN).estimates} == {
        "stability": 1,
        "error": 1,
        "error_both": 0.5,
        "rademacher": 0,
        "rademacher_abs": 0,
    }


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";").replace("-1", "-1,0"),
        CLEAN.upper(),
        CLEAN.lower(),
        "Trials of 3 May\n\n" + CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("-1", "−1").replace(",,,", ",NA,NA,"),
        CLEAN.replace("ann,2", "ann,1"),  # An item that the sample holds twice.
        with_column("notes", "a", "", "b", ""),
        with_column("included", "TRUE", "1", "yes", "VERO"),
        with_column("included", "WAHR", "VRAI", "VERDADERO", "WAAR"),
        with_column("spoilt", "FALSCH", "FAUX", "FALSO", "ONWAAR"),
        with_column("included", "", "", "", ""),
    ],
)
def test_other_spellings_give_the_same(read, text):
    assert read(text) == read(CLEAN)


def test_a_workbook_gives_the_same(read, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "trials.xlsx", {"strings_to_numbers": True}) as book:
        book.add_worksheet("About").write_row(0, 0, ["name", "value"])
        sheet = book.add_worksheet("Trials")
        for number, line in enumerate(CLEAN.splitlines()):
            sheet.write_row(number, 0, line.split(","))
    assert analyse(read_trials(tmp_path / "trials.xlsx")) == read(CLEAN)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("bob,1,1,-1", "bob,1,1,0"), "row 3, column `response`: '0'"),
        ("Title\n\n" + CLEAN.replace("bob,1,1", "bob,1,0"), "row 5, column `label`: '0'"),
        (CLEAN.replace("RW,2", "RW,2.5"), r"row 4 \(and 1 more\), column `n`"),
        (CLEAN.replace("full", "both"), "row 3, column `side`: 'both'"),
        (CLEAN.replace("full", ""), "row 3, column `side`: it is empty"),
        (CLEAN.replace("d1,full", ",full"), "row 3, column `draw`: it is empty"),
        (CLEAN.replace("bob", ""), "row 3, column `participant`: it is empty"),
        (CLEAN.replace("RW", "R\x7fW"), "column `task`"),
        (CLEAN.replace("response", "Responses"), "no column `response`. Is 'Responses' meant"),
        (CLEAN.replace("kind", "id"), "no column `kind`. A trials table needs"),
        (with_column("Label", 1, 1, 1, 1), "more than one column `label`"),
        (with_column("included", "true", "", "true", "true"), "row 3, column `included`"),
        (CLEAN.splitlines()[0], "no answers"),
        (CLEAN + CLEAN.splitlines()[2], "rows 3 and 6: one participant answers the same"),
        (CLEAN + CLEAN.splitlines()[4], "rows 5 and 6: one participant answers the same"),
        (CLEAN.replace("bob,1,1", "bob,1,-1"), "rows 2 and 3, column `label`"),
    ],
)
def test_a_fault_is_named(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def two_draws(one, other, separator=","):
    rows = [
        CLEAN.splitlines()[0],
        f"stability,SSS,3,1,reduced,a,1,{one},{one}",
        f"stability,SSS,3,1,full,b,1,{one},{other}",
        f"stability,SSS,3,2,reduced,c,1,{other},{other}",
        f"stability,SSS,3,2,full,d,1,{other},{other}",
    ]
    return "\n".join(rows).replace(",", separator) + "\n"


@pytest.mark.parametrize(
    "codes", [(1, 0), (0, 1), (1, 2), ("1.0", "2.0"), ("A", "B"), ("TRUE", "FALSE"), ("sì", "no")]
)
def test_any_two_usual_codes_give_the_same(read, codes):
    results = read(two_draws(*codes))
    assert [cell.estimate for cell in results.estimates[:2]] == [0.5, 0.5]
    assert results == read(two_draws(1, -1))


@pytest.mark.parametrize("nothing", ["", "NA", "null"])
@pytest.mark.parametrize("codes", [(1, -1), (1, 0), ("A", "B")])
def test_unanswered_rows_are_left_out_and_counted(read, codes, nothing):
    results = read(two_draws(*codes) + f"stability,SSS,3,2,full,d,2,{codes[0]},{nothing}")
    assert results.estimates == read(two_draws(1, -1)).estimates
    assert results.warnings == ["Rows left out for having no response: 1."]


def test_row_numbers_stay_true_after_an_unanswered_row(read):
    unanswered, repeated = "stability,SSS,3,2,full,d,2,1,", "stability,SSS,3,1,full,b,1,1,1"
    with pytest.raises(InputError, match="rows 3 and 7: one participant answers the same"):
        read(two_draws(1, -1) + f"{unanswered}\n{repeated}")


@pytest.mark.parametrize(
    ("codes", "third"),
    [((1, 0), -1), ((1, 0), 2), ((1, 2), 0), ((1, -1), 99), (("a", "b"), "c"), (("a", "b"), 1)],
)
def test_a_third_value_is_refused(read, codes, third):
    with pytest.raises(InputError, match=f"row 6, column `response`: '{third}'.*two categories"):
        read(two_draws(*codes) + f"stability,SSS,3,2,full,d,2,{codes[0]},{third}")


@pytest.mark.parametrize("separator", [" ", "\t"])
def test_a_table_from_r_with_row_names_is_read(read, separator):
    header, *rows = re.sub(r"([A-Za-z]+)", r'"\1"', two_draws(1, -1, separator)).splitlines()
    named = [f'"{number}"{separator}{row}' for number, row in enumerate(rows, 1)]
    assert read("\n".join([header, *named])).estimates == read(two_draws(1, -1)).estimates


def test_what_the_table_reader_ignored_is_in_the_warnings(read):
    header, first, *rest = two_draws(1, -1).splitlines()
    lines = [f"{header},,", f"{first},,Key", *(f"{row},," for row in rest)]
    [warning] = read("\n".join(lines)).warnings
    assert "'Key'" in warning


def test_a_table_with_no_response_at_all_is_refused(read):
    with pytest.raises(InputError, match="`response` column is empty"):
        read(two_draws("", ""))


def test_ids_belong_to_the_study_column(read):
    header, *rows = two_draws(1, -1).splitlines()
    both = [f"{row},{study},short" for study in ("genova", "torino") for row in rows]
    cell = read("\n".join([f"{header},Study,Condition", *both])).estimates[0]
    assert (cell.estimate, cell.units) == (0.5, 4)


def test_a_participant_on_both_sides_is_allowed_and_pointed_out(read):
    with pytest.warns(UserWarning, match="rows 2 and 3, column `participant`"):
        assert read(CLEAN.replace("bob", "ann")).estimates == read(CLEAN).estimates


@pytest.mark.parametrize("others", ["true", ""])
def test_rows_marked_false_are_left_out_and_counted(read, others):
    results = read(with_column("included", others, others, "false", "false"))
    assert "rademacher" not in {cell.measure for cell in results.estimates}
    assert results.warnings == ["Answers left out, as excluded or spoilt (`included` is false): 2."]


def test_one_simulated_row_marks_the_results(read):
    assert read(with_column("simulated", "false", "true", "", "false")).simulated
    assert not read(with_column("simulated", "false", "false", "", "false")).simulated


def test_a_mark_for_thousands_in_n_is_not_taken_for_a_decimal_comma(read):
    results = read(two_draws(1, -1).replace("SSS,3,", 'SSS,"1,000",'))
    assert {cell.n for cell in results.estimates} == {1000}


def test_attempts_are_read(tmp_path):
    (tmp_path / "t.csv").write_text(with_column("attempt,spoilt", "1,no", "2,no", ",no", "1,yes"))
    assert read_trials(tmp_path / "t.csv").first_finishers().frame.included.tolist() == [1, 0, 0, 0]


@pytest.mark.parametrize(
    "members",
    [
        {MEMBER: CLEAN},
        {MEMBER: CLEAN, "manifest.json": manifest()},
        {f"x/{MEMBER}": CLEAN, "x/manifest.json": manifest(), "__MACOSX/x/._trials_data.csv": ""},
    ],
)
def test_an_export_gives_the_same(read, export, members):
    assert analyse(read_trials(export(members, "download"))) == read(CLEAN)


@pytest.mark.parametrize("given", ["", "download"])
def test_an_unzipped_export_gives_the_same_and_is_checked(read, export, tmp_path, given):
    folder = tmp_path / "outer"
    with zipfile.ZipFile(export({MEMBER: CLEAN, "manifest.json": manifest()})) as archive:
        archive.extractall(folder / "download")
    assert analyse(read_trials(folder / given)) == read(CLEAN)
    (folder / "download" / MEMBER).write_text(CLEAN.replace("bob", "eve"))
    with pytest.raises(InputError, match="checksum"):
        read_trials(folder / given)


def with_tasks(*rows):
    tasks = "\n".join(["task,kind,domain,attribute,low,high", *rows])
    settings = '{"slug": "test"}'
    return {MEMBER: CLEAN, MEMBER.replace("trials", "tasks"): tasks, "settings.json": settings}


def test_an_exports_tasks_table_defines_its_tasks(export):
    builtin = read_trials(export(with_tasks("SSS,stability,shapes,alpha,,0")))
    assert builtin.tasks["SSS"].difficulty == "simple"
    assert (builtin.study_names, analyse(builtin).warnings) == (("test",), [])

    namesake = read_trials(export(with_tasks("SSS,stability,shapes,alpha,2,")))
    assert namesake.tasks["SSS"] == Task("SSS", "SSS", "shapes", Range("alpha", low=2))
    assert "difficulty: SSS. No contrast" in analyse(namesake).warnings[0]


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({MEMBER: CLEAN.replace("bob", "eve"), "manifest.json": manifest()}, "checksum"),
        ({MEMBER: CLEAN, "manifest.json": manifest(rows=5)}, "4 rows, but its manifest lists 5"),
        ({"moved.csv": CLEAN, "manifest.json": manifest(version=2)}, "Upgrade humanlab"),
        ({MEMBER: CLEAN, "manifest.json": "[]"}, "manifest.json is damaged"),
        (with_tasks("SSS,stability,shapes,alpha,low,"), "tasks table or its settings are damaged"),
        (with_tasks() | {"manifest.json": manifest()}, "settings.json does not match"),
        ({"notes.txt": ""}, "holds no files named"),
        ({MEMBER: CLEAN, "data/other_trials_data.csv": CLEAN}, "holds 2 files"),
    ],
)
def test_a_faulty_export_is_refused(export, members, message):
    with pytest.raises(InputError, match=message):
        read_trials(export(members))


def test_an_export_cut_short_or_too_large_is_refused(export, monkeypatch):
    path = export({MEMBER: CLEAN * 100})
    monkeypatch.setattr(exports, "MAX_BYTES", 1000)
    with pytest.raises(InputError, match="larger than"):
        read_trials(path)
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(InputError, match="cut short"):
        read_trials(path)


def number_game_rows():
    """A draw for each two sets that differ by one number (Bigelow and Piantadosi, 2016)."""
    counts = defaultdict(lambda: defaultdict(Counter))
    with NUMBER_GAME.open() as file:
        for row in csv.DictReader(file, delimiter="\t"):
            tally = counts[frozenset(row["set"].split(","))][row["target"]]
            tally.update({1: int(row["yes"]), -1: int(row["no"])})
    pairs = [(full - {one}, full) for full in counts for one in full if full - {one} in counts]
    for draw, (reduced, full) in enumerate(pairs):
        for side, shown in ("reduced", reduced), ("full", full):
            for target in counts[shown].keys() - full:
                for place, said in enumerate(counts[shown][target].elements()):
                    who = f"{draw}{side}{place}"
                    yield f"stability,game,{len(full)},{draw},{side},{who},{target},,{said}"


@pytest.mark.skipif(not NUMBER_GAME.exists(), reason="the number game's data is not at hand")
def test_real_people_in_the_number_game(read):
    results = read("\n".join([CLEAN.splitlines()[0], *number_game_rows()]))
    for measure, expected in ("stability", 0.3697), ("stability_floor", 0.3421):
        cells = [cell for cell in results.estimates if cell.measure == measure]
        assert sum(cell.units for cell in cells) == 111
        pooled = sum(cell.estimate * cell.units for cell in cells) / 111
        assert pooled == pytest.approx(expected, abs=5e-5)
