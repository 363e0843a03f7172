import io
import unicodedata

import pytest
import xlsxwriter

from humanlab_core.design.spec import Spec
from humanlab_core.errors import InputError, NeedsChoice
from humanlab_core.readers.norms import read_norms
from humanlab_core.readers.own_materials import own_words
from humanlab_core.stimuli.words import Word, builtin_words

WORDS = [Word("città", 6.5), Word("guerra", 1.25), Word("pace", 8.0)]
ROWS = "pace,8\ncittà,6.5\nguerra,1.25\n"


def read(text, **columns):
    return read_norms(text.encode(), "norms.csv", **columns)


@pytest.mark.parametrize(
    "header",
    [
        "word,valence\n",
        "PAROLA,Valenza media\n",
        "Word,V.Mean.Sum\n",
        "Description,Valence Mean\n",
        "Word,ValMn\n",
        "Ita_Word,M_Val\n",
        "term,valence\n",
        "word,rating\n",
        "Norms of our lab,2024\n\nword,valence\n",
        "",
        "Norms of our lab\n\n",
    ],
)
def test_the_usual_headings_or_none_are_understood(header):
    assert read(header + ROWS).words == WORDS


@pytest.mark.parametrize(
    ("header", "row", "columns"),
    [
        (",Word,V.Mean.Sum,V.SD.Sum,A.Mean.Sum", "1,war,2.5,1,6", ("Word", "V.Mean.Sum")),
        (
            "Description,Word No.,Valence Mean,Valence SD",
            "war,482,2.5,1",
            ("Description", "Valence Mean"),
        ),
        ("item,score,valence,word", "7,40,2.5,war", ("word", "valence")),
    ],
)
def test_the_right_columns_are_found_among_others(header, row, columns):
    norms = read(f"{header}\n{row}\n")
    assert norms.words == [Word("war", 2.5)]
    assert (norms.word_column, norms.rating_column) == columns


@pytest.mark.parametrize(
    "data",
    [
        f"word,valence\n{ROWS}".encode("utf-8-sig"),
        f"word,valence\n{ROWS}".replace(",", "\t").encode("utf-16"),
        unicodedata.normalize("NFD", f"word,valence\n{ROWS}").encode(),
        f"word,valence\n{ROWS}".replace(",", ";").replace(".", ",").encode(),
        f"word,valence\n{ROWS}".upper().encode(),
        f"word,valence\n{ROWS}".replace("guerra", "guer\u00adra\u200b").encode(),
        f"word,valence\n{ROWS}".encode() * 2,
    ],
)
def test_the_way_a_file_was_saved_does_not_matter(data):
    norms = read_norms(data, "norms.csv")
    assert (norms.words, norms.left_out) == (WORDS, {})


def test_a_workbook_keeps_the_word_that_excel_made_a_boolean():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as workbook:
        sheet = workbook.add_worksheet()
        for place, row in enumerate([("word", "valence"), (True, 7.5), ("città", 6)]):
            sheet.write_row(place, 0, row)
    assert read_norms(file.getvalue(), "n.xlsx").words == [Word("città", 6), Word("true", 7.5)]


def test_repeats_are_averaged_exactly_in_any_order():
    rows = ["sun,0.1", "Sun,0.2", "SUN,0.3", "sea,0.2"]
    for order in (rows, rows[::-1]):
        words = read("\n".join(["word,valence", *order])).words
        assert words == [Word("sea", 0.2), Word("sun", 0.2)]


def test_entries_that_cannot_be_used_are_counted_once_each():
    unusable = ["☹,1", "☹,2", "ℹ,5", "bank (river),5", "ice cream,8", "=1+1,x", "odd,NA", "pace,"]
    norms = read("\n".join(["word,valence", ROWS, *unusable, "a" * 31 + ",5"]))
    assert norms.words == WORDS
    assert norms.left_out == {"not one plain word": 5, "no rating": 1, "more than 30 letters": 1}


def test_summary_rows_are_left_out_but_the_same_words_with_ratings_stay():
    norms = read(f"word,valence\n{ROWS}Total,15.75\nMean,5.25\n")
    assert (norms.words, norms.left_out) == (WORDS, {"a row of totals or means": 2})
    assert len(read(f"word,valence\n{ROWS}total,5.5\nmean,1\n").words) == 5


def test_a_file_with_no_header_may_start_with_a_missing_rating():
    norms = read(f"odd,NA\n{ROWS}")
    assert (norms.words, norms.left_out) == (WORDS, {"no rating": 1})


@pytest.mark.parametrize("rating", ["high", "inf", "7 or 8", "1e300"])
def test_a_bad_rating_names_its_row(rating):
    with pytest.raises(InputError, match=rf"norms.csv, row 6: .*'sole'.*{rating}"):
        read(f"word,valence\n{ROWS}\nsole,{rating}\n")


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("voce,a,b\nwar,1,2", ["voce", "a", "b"]),
        ("word,arousal,dominance\nwar,1,2", ["word", "arousal", "dominance"]),
        ("word,valence,valenza\nwar,1,2", ["word", "valence", "valenza"]),
        ("word,valence,valence\nwar,1,2", ["word", "valence column 2", "valence column 3"]),
        ("word,1,2\nwar,1,2", ["word", "1", "2"]),
        ("war,1,2\nwar,1,2", ["column 1", "column 2", "column 3"]),
    ],
)
def test_unclear_columns_are_offered_and_can_be_chosen(text, columns):
    with pytest.raises(NeedsChoice) as error:
        read(text)
    assert error.value.choices["word_column"] == columns
    assert read(text, word_column=columns[0], rating_column=columns[2]).words == [Word("war", 2)]


def test_a_named_column_wins_whatever_its_case():
    text = "word,valence,Mean (women)\nwar,1,2"
    assert read(text, rating_column="mean women").words == [Word("war", 2)]


@pytest.mark.parametrize(
    ("text", "columns", "message"),
    [
        ("word,valence\nwar,1", {"rating_column": "mood"}, "no column 'mood'.*word, valence"),
        ("word,valence\nwar,1", {"rating_column": "word"}, "two different columns"),
        ("word,valence\n", {}, "no row with one plain word"),
        ("war\npeace\n", {}, "one column"),
        ("", {}, "empty"),
    ],
)
def test_a_file_that_cannot_be_used_says_why(text, columns, message):
    with pytest.raises(InputError, match=message):
        read(text, **columns)


BONIN = ",Familiarity,,Valence,\nitems,mean,sd,mean,sd\njoy,3,0.5,7,1.1\n"
GLASGOW = "Words,Length,AROU,,,VAL,,\n,,M,SD,N,M,SD,N\njoy,3,4.5,1.2,30,7,1.1,31\n"


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        (BONIN, {}),
        (BONIN, {"rating_column": "Valence"}),
        (BONIN, {"word_column": "items", "rating_column": "mean column 4"}),  # as 1.0.0 stored it
        (GLASGOW, {}),
        (GLASGOW, {"rating_column": "VAL"}),
        ("word,Valence,\n,sd,mean\njoy,1.1,7\n", {}),
        (",Ratings,\nword,valence,sd\njoy,7,1.1\n", {}),
    ],
)
def test_a_two_row_header_gives_the_mean_valence(text, columns):
    assert read(text, **columns).words == [Word("joy", 7)]


def test_a_heading_over_several_means_is_asked_about():
    with pytest.raises(NeedsChoice, match="Valence men, Valence women"):
        read("word,Valence,,Arousal,\n,men,women,men,women\njoy,1,2,3,4\n")


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("1251", "радость горе любовь война счастье"),
        ("1250", "radość miłość śmierć pokój szczęście"),
        ("1252", "città perché caffè virtù però"),
        ("1252", "glück ärger süß böse schön"),
    ],
)
def test_a_windows_code_page_is_read_and_named(encoding, words):
    text = "word;valence\n" + "".join(f"{word};8,1\n" for word in words.split())
    norms = read_norms(text.encode(f"cp{encoding}"), "n.csv", encoding=f"cp{encoding}")
    assert norms.words == sorted(Word(word, 8.1) for word in words.split())
    assert f"read as Windows-{encoding}" in norms.notes[0]


def test_ratings_with_a_comma_before_three_digits():
    with pytest.raises(InputError, match=r"row 2: 'valence' is 1,200, which could be 1200 or 1\.2"):
        read('word,valence\njoy,"1,200"\nwar,"15,000"\n')
    assert read('word,valence\njoy,"7,125"\nwar,"1,5"\n').words[0] == Word("joy", 7.125)
    assert read("word;valence\njoy;7.125\n").words == [Word("joy", 7.125)]
    between_semicolons = read("word;valence\njoy;7,125\n")
    assert between_semicolons.words == [Word("joy", 7.125)]
    assert "7,125 is read as 7.125" in between_semicolons.notes[0]


def test_the_files_notes_are_among_a_studys_notes_on_its_words():
    rows = "".join(f"{word.word},{word.valence},\n" for word in builtin_words("en"))
    data = f"word,valence,\n{rows},,Key\n".encode()
    _, notes = own_words(Spec(slug="s", title="S", words="n.csv"), data)
    assert "n.csv: ignored 1 cell under no heading, from 'Key' in row 323." in notes
