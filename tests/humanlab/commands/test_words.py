import json

from humanlab_core.stimuli.words import LISTS
from tests.support.commands import command


def words(*arguments):
    return command("words", *arguments, check=False)


def test_json_is_a_sorted_list_and_the_notes_go_to_stderr(tmp_path):
    file = tmp_path / "norms.csv"
    file.write_bytes((LISTS / "en.csv").read_bytes() + b"caf\xe9 cr\xe8me,3\n")
    result = words(file, "--json")
    items = json.loads(result.stdout)
    assert len(items) == 321
    assert items == sorted(items, key=lambda item: item["word"])
    assert {"word": "love", "valence": 3.2, "length": 4} in items
    assert "Left out 1: not one plain word" in result.stderr
    assert "was read as Windows-" in result.stderr
    assert "Read every word" in result.stderr


def test_the_table_lacks_struck_words():
    lines = words(LISTS / "en.csv", "--strike", "love, hate", "--strike", "joy").stdout.splitlines()
    assert lines[0].split() == ["word", "valence", "length"]
    assert len(lines) == 1 + 318
    assert not {"love", "hate", "joy"} & {line.split()[0] for line in lines}


def test_unclear_columns_name_the_options(tmp_path):
    file = tmp_path / "norms.csv"
    file.write_bytes((LISTS / "en.csv").read_bytes().replace(b"word,valence", b"voce,voto"))
    refused = words(file, "--json")
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "voce, voto" in refused.stderr
    assert "--word-column" in refused.stderr
    assert words(file, "--word-column", "voce", "--rating-column", "voto").returncode == 0
