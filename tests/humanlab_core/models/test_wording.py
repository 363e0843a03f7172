import pytest

from humanlab.replaying import LOCALE
from humanlab_core.models.recording import Block, Studied
from humanlab_core.models.wording import Wording

BLOCK = Block("SWD", Studied({"items": ["joy", "war"], "labels": [1, -1]}, "B", "A"), [], slice(0))


@pytest.mark.parametrize(
    "way",
    [
        *("{}", " {}.\n", "**{}**", '"{}"', "'{}'", "({})", "Group {}", "group **{}**!"),
        *("Answer: {}", "The answer is {}.", "It belongs to Group {}.", "pain: {}"),
        *('The word "pain" belongs in group {}.', "<think>A or B?\nHm.</think>\n{}"),
        *("A or B?\nHm.\n</think>\n\n{}", "[THINK]A or B?[/THINK]{}"),
        *("Gruppo {}", "La risposta è {}.", "Appartiene al gruppo {}."),
        *("Die Antwort ist {}.", "La respuesta es {}.", "Réponse\xa0: {}"),
    ],
)
def test_a_plain_reply_is_read(way):
    read = Wording("it", LOCALE).read
    assert [read(way.format(name), BLOCK, "pain") for name in "ABb"] == [-1, 1, 1]


@pytest.mark.parametrize(
    "reply",
    [
        *("", "C", "AB", "A or B", "A, B", "A/B", "A?", "Not A", "Group A:", "Group A: joy, love…"),
        *("Group A\njoy\nlove", "A word like this is hard.", "A\nB", "joy: A", "Maybe A", "1"),
        *("It does not belong to group A.", "I cannot tell.", "<think>A", "A. No, B."),
    ],
)
def test_anything_else_is_never_guessed(reply):
    assert Wording("en", LOCALE).read(reply, BLOCK, "pain") == 0
