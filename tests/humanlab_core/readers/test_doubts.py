"""A file that can be read in two ways gives the right result, or a question."""

import io
import re
import struct
import zipfile

import pytest
import xlsxwriter
from PIL import Image

from humanlab_core.design.spec_parsing import SpecError, study_design
from humanlab_core.errors import InputError
from humanlab_core.readers.norms import read_norms
from humanlab_core.readers.own_materials import Uploads, materials_from, own_pictures, own_words
from humanlab_core.readers.study_file import read_study_file, write_study_file
from humanlab_core.readers.tables import read_table

RATED = {letter * (3 + k % 5): 1.5 + k / 4 for k, letter in enumerate("abcdefghijklmnopqrst")}
NORMS = "word,valence\n" + "".join(f"{word},{rating}\n" for word, rating in RATED.items())


def ratings(data, **options):
    return {word.word: word.valence for word in read_norms(data, "n", **options).words}


def workbook(**sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return file.getvalue()


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


def pictures(table, sides=(224, 224, 224, 224)):
    files = {"t.csv": table.encode()}
    for number, side in enumerate(sides, 1):
        file = io.BytesIO()
        Image.new("L", (side, side), 40 * number).save(file, "PNG")
        files[f"{number}.png"] = file.getvalue()
    return files


def test_several_sheets_that_fit_are_asked_about():
    data = workbook(age=[["word", "mean"], ["war", 7]], mood=[["word", "mean"], ["war", 2]])
    with pytest.raises(InputError, match="'age' or 'mood'"):
        ratings(data, rating_column="mean")
    assert ratings(data, rating_column="mean", sheet="Mood") == {"war": 2}


def test_a_sheet_of_notes_needs_no_question():
    data = workbook(notes=[["by", "us"], ["in", "May"]], data=[["word", "valence"], ["war", 2]])
    assert ratings(data) == {"war": 2}


@pytest.mark.parametrize("closing", ['small"', "small", '"small'])
def test_stray_quotes_lose_no_row(closing):
    text = f'word\tvalence\tgloss\njoy\t8\t"big\nsun\t7\tplain\nwar\t1\t{closing}\n'
    assert ratings(text.encode()) == {"joy": 8, "sun": 7, "war": 1}
    with pytest.raises(InputError, match=r"row 2: .*quotation mark"):
        ratings(text.replace("\t", ",").encode())


@pytest.mark.parametrize("code", [-99, -9, 99, 999])
def test_a_code_for_no_rating_is_no_rating(code):
    assert ratings(f"{NORMS}odd,{code}\naaa,{code}\n".encode()) == RATED


def test_such_a_number_is_a_rating_where_the_scale_holds_it():
    assert ratings(f"{NORMS}odd,9\n".encode())["odd"] == 9
    assert ratings(f"{NORMS}odd,-99\nwar,-80\n".encode())["odd"] == -99
    with pytest.raises(InputError, match="could be a rating, or a code"):
        ratings(f"{NORMS}odd,-1\n".encode())


def test_a_code_page_is_asked_about_only_where_it_matters():
    data = f"{NORMS}bebè,5\n".encode("cp1252")
    with pytest.raises(InputError, match=r"(?=.*bebè)(?=.*bebč)"):
        ratings(data)
    assert "bebč" in ratings(data, encoding="cp1250")
    assert "bebè" in own_words(study_design(words="n", language="it"), data)[0].items
    assert "süß" in ratings(f"{NORMS}süß,5\n".encode("cp1252"))
    assert "радость" in ratings("word,valence\nрадость,8\nвойна,1\nлюбовь,9\n".encode("cp1251"))
    with pytest.raises(InputError, match="no encoding 'klingon'"):
        ratings(data, encoding="klingon")


def test_row_numbers_are_not_the_pictures_names():
    table = '"","id","legs"\n"1",3,1\n"2",4,2\n"3",1,3\n"4",2,5\n'
    found = own_pictures(study_design(), pictures(table))
    assert list(found.sources.values()) == ["3.png", "4.png", "1.png", "2.png"]
    with pytest.raises(InputError, match=r"could be '1' \(column 1\) or '3'"):
        own_pictures(study_design(), pictures(table.replace("id", "rank")))


def test_pictures_of_different_sizes_need_a_choice_even_from_a_downloaded_file():
    files = pictures("file,legs\n1,2\n2,4\n", sides=(224, 448))
    with pytest.raises(SpecError, match="`picture_scale`: The pictures differ"):
        own_pictures(read_study_file(write_study_file(study_design()).encode(), "s"), files)
    assert own_pictures(study_design(picture_scale="each"), files).warnings == []


def test_a_spare_label_column_is_no_attribute_unless_she_says_so():
    files = pictures("file,legs,d1,spare\n1,2,0,0\n2,4,0,1\n3,6,1,0\n4,8,1,1\n")
    with pytest.raises(SpecError, match="`attribute_columns`: 'spare' could"):
        own_pictures(study_design(), files)
    for columns, attributes in [(["Legs", "d1"], ["legs", "d1"]), (["none"], [])]:
        spec = study_design(attribute_columns=columns, rademacher=["RP"])
        domain = materials_from(spec, Uploads(pictures=files)).domains["pictures"]
        assert list(domain.attributes) == attributes


def test_an_empty_cell_matters_only_in_a_column_that_is_used():
    files = pictures("file,legs,mass\n1,2,5\n2,4,\n3,6,7\n4,8,9\n")
    assert list(own_pictures(study_design(), files).domain.attributes) == ["legs"]
    rule = {"name": "M", "domain": "pictures", "attribute": "mass", "low": 6}
    with pytest.raises(SpecError, match=r"no number for 2\.png"):
        materials_from(study_design(rules=[rule], tasks=["M"]), Uploads(pictures=files))


def test_a_stray_cell_is_refused_whatever_size_the_workbook_declares():
    data = workbook(s=[["a"], *[[]] * 9000, [None] * 1000 + ["stray"]])
    with zipfile.ZipFile(io.BytesIO(data)) as book:
        parts = {name: re.sub(b"<dimension.*?>", b"", book.read(name)) for name in book.namelist()}
    with pytest.raises(InputError, match="row 9,002 and column 1,001"):
        read_table(zipped(parts), "t.xlsx")


def test_a_stray_cell_in_an_old_xls_is_refused():
    dimensions = struct.pack("<HHIIHHH", 0x0200, 14, 0, 65536, 0, 256, 0)
    with pytest.raises(InputError, match="row 65,536 and column 256"):
        read_table(b"\xd0\xcf\x11\xe0" + dimensions, "t.xls")


def test_a_stray_cell_in_an_ods_is_refused():
    content = """<table:table><table:table-row table:number-rows-repeated="9000"/><table:table-row>
        <table:table-cell table:number-columns-repeated="1000"/>
        <table:table-cell office:value-type="string"/></table:table-row></table:table>"""
    with pytest.raises(InputError, match="row 9,001 and column 1,001"):
        read_table(zipped({"content.xml": content}), "t.ods")


@pytest.mark.parametrize(
    "line",
    ["a" + ".a" * 3000 + " = 1", "seed = " + "9" * 5000, "seed = 0x" + "f" * 5000],
    ids=["dots", "digits", "hexadecimal"],
)
def test_a_study_file_that_would_cost_a_great_deal_is_refused(line):
    with pytest.raises(InputError, match=r"line 2: .* Shorten it"):
        read_study_file(f'slug = "s"\n{line}'.encode(), "s.toml")
