import io

import pytest
import xlsxwriter

from humanlab_core.errors import InputError
from humanlab_core.readers.tables import column_key, read_table

CLEAN = "word,valence\ncittà,1.5\nperché,-2\n"
CELLS = [["città", "1.5"], ["perché", "-2"]]


def rows_of(table):
    return [(row, cells) for row, *cells in table.cells.itertuples(name=None)]


def read(data, **options):
    table = read_table(data.encode() if isinstance(data, str) else data, "t.csv", **options)
    return table.header, rows_of(table)


def workbook(*sheets, corner=(0, 0)):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(corner[0] + number, corner[1], row)
    return file.getvalue()


@pytest.mark.parametrize("separator", [",", ";", "\t", "|", ", "])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_every_usual_way_of_saving_reads_alike(separator, encoding, newline):
    data = CLEAN.replace(",", separator).replace("\n", newline).encode(encoding)
    assert read(data) == (["word", "valence"], [(2, CELLS[0]), (3, CELLS[1])])


@pytest.mark.parametrize("above", ["sep=,\n", "Our norms\n\n", "Our norms,\n,\n", "\n\n"])
def test_lines_above_the_header_are_skipped_but_counted(above):
    first = above.count("\n") + 2
    assert read(above + CLEAN) == (["word", "valence"], list(enumerate(CELLS, first)))


@pytest.mark.parametrize("title", ["", "Norms, 2024\n", "Rossi, Bianchi, Verdi\n\n"])
def test_decimal_commas_are_not_separators(title):
    header, rows = read(title + "word;valence\njoy;1,5\nwar;-2,25\nsun;0,5\n")
    assert header == ["word", "valence"]
    assert [cells[1] for _, cells in rows] == ["1,5", "-2,25", "0,5"]


@pytest.mark.parametrize("cell", ["−2.9", "CAFFÈ", "É", "‼", "😀", "charset=cp1252 è"])
def test_short_utf8_is_not_mistaken_for_windows_1252(cell):
    assert read(f"word\tvalence\njoy\t2.5\nwar\t{cell}\n")[1][-1] == (3, ["war", cell])


def test_a_stray_cell_far_away_is_refused_before_the_sheet_is_loaded():
    data = workbook([["a"], *[[]] * 2000, [None] * 16383 + ["stray"]])
    with pytest.raises(InputError, match="row 2,002 and column 16,384"):
        read(data)


def test_cells_stay_text():
    assert read("1,2\n007,1.50\n")[1] == [(2, ["007", "1.50"])]


def test_a_single_column():
    assert read("word\nice cream\nsun\n") == (["word"], [(2, ["ice cream"]), (3, ["sun"])])


def test_the_caller_picks_the_header():
    text = "author,Rossi\n" + CLEAN
    assert read(text, is_header=lambda cells: "word" in cells)[0] == ["word", "valence"]
    assert read("Title\n" + CLEAN, is_header=lambda cells: False)[0] == ["word", "valence"]


def test_rows_are_padded_and_empty_ones_skipped():
    rows = read('a,b,c,\n1,"x,\ny",3\n,,\n\n4\n5,6,7,,\n')[1]
    assert rows == [(2, ["1", "x,\ny", "3"]), (5, ["4", "", ""]), (6, ["5", "6", "7"])]


def test_a_workbook_reads_as_it_shows():
    data = workbook(
        [], [["Notes"]], [["Title"], ["a", "b"], [1.0, True], [], [0.25]], corner=(2, 1)
    )
    assert read(data) == (["a", "b"], [(5, ["1", "true"]), (7, ["0.25", ""])])


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ("", {}, "t.csv is empty"),
        (" \n,,\n", {}, "t.csv is empty"),
        (CLEAN + "sun,1,5\n", {}, "row 4: '5' lies beyond the 2 named columns"),
        (CLEAN + '"sun,1\nwar,2\n', {}, "row 4: a quotation mark"),
        (CLEAN + "a\0,1", {}, "bytes that are not text"),
        (CLEAN, {"max_rows": 1}, "more than 1 rows"),
        (CLEAN, {"max_bytes": 10}, "larger than"),
        (workbook([["a"]]), {"max_unpacked_bytes": 100}, "unpacks to more than"),
        (workbook([["a"]])[:500], {}, "not a readable workbook"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x81\x8d\x90", {}, "bytes that are not text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(data, options, message):
    with pytest.raises(InputError, match=message):
        read(data, **options)


def test_column_keys():
    assert {column_key(text) for text in ["File name", " FILE_NAME", "file.name"]} == {"filename"}
    assert column_key("Citta\u0300") == "città"


@pytest.mark.parametrize(
    "data",
    [
        "a,b,,\n1,2,,Key\n3,4,x,\n,,,y\n",
        workbook([["a", "b"], [1, 2, None, "Key"], [3, 4, "x"], [None, None, None, "y"]]),
    ],
    ids=["text", "workbook"],
)
def test_cells_beside_the_table_are_ignored_with_a_note(data):
    table = read_table(data.encode() if isinstance(data, str) else data, "t")
    assert rows_of(table) == [(2, ["1", "2"]), (3, ["3", "4"])]
    assert table.notes == ["t: ignored 3 cells under no heading, from 'Key' in row 2."]


@pytest.mark.parametrize(
    "text",
    [
        "word,valence,,\njoy,7,,Key\nsun,1,5,,\n",
        "word,valence,\njoy,7\nsun,1,5\n",
        "word,valence\njoy,7,5\nsun,1,5\n",
        "id,valence\n1,7,5\n2,1,5\n",
    ],
)
def test_a_shifted_row_is_taken_neither_for_a_note_nor_for_row_names(text):
    with pytest.raises(InputError, match="'5' lies beyond the 2 named columns"):
        read(text)


@pytest.mark.parametrize("separator", [" ", "\t", ",", ";"])
@pytest.mark.parametrize("row_names", [False, True])
def test_tables_as_r_writes_them(separator, row_names):
    lines = ['"word"_"n"', '"7"_' * row_names + '"a b"_1.5', '"x"_' * row_names + '"c, d"_NA']
    header, rows = read("\n".join(lines).replace("_", separator))
    assert header == [""] * row_names + ["word", "n"]
    assert [cells[row_names:] for _, cells in rows] == [["a b", "1.5"], ["c, d", "NA"]]


@pytest.mark.parametrize("separator", [" ", "\t"])
def test_r_without_quotes_and_with_decimal_commas(separator):
    text = "word n\n1 joy 1,5\n3 war 2,5\n".replace(" ", separator)
    assert read(text) == (["", "word", "n"], [(2, ["1", "joy", "1,5"]), (3, ["3", "war", "2,5"])])


@pytest.mark.parametrize(
    ("top", "header"),
    [
        (",Size,,Valence,\nitem,M,SD,M,SD", "item,Size M,Size SD,Valence M,Valence SD"),
        ("item,Length,VAL,,\n,,M,SD,N", "item,Length,VAL M,VAL SD,VAL N"),
        ("Norms\nitem,A,A,B,B\n,men,women,men,women", "item,A men,A women,B men,B women"),
        ("Our norms,,,,\nitem,mean,sd,n,age", "item,mean,sd,n,age"),
    ],
)
def test_an_upper_heading_names_the_columns_that_it_spans(top, header):
    names, rows = read(f"{top}\njoy,1,2,3,4\nwar,5,6,7,8\n")
    assert (",".join(names), [cells[0] for _, cells in rows]) == (header, ["joy", "war"])


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(encoding):
    rows = read(("word,valence\n" + "joy,1\n" * 60_000 + "città,2\n").encode(encoding))[1]
    assert rows[-1][1] == ["città", "2"]


def test_a_table_may_start_like_a_binary_format():
    assert read("BMI,file\n21,è.png\n") == (["BMI", "file"], [(2, ["21", "è.png"])])
