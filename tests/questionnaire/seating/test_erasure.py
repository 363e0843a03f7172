import pytest

from humanlab_core.errors import InputError
from questionnaire.seating.erasure import MAX_IDS, read_ids
from questionnaire.seating.recruiters import RECRUITERS

A, B = "5f3c9a7e1b2d4c6f8a0e1b3d", "60aa11bb22cc33dd44ee55ff"


@pytest.mark.parametrize(
    "pasted",
    [
        f"{A}\r\n\r\n{B}\r\n",
        f"{A}, {B}, {A},",
        f'\ufeff"{A.upper()}";“{B}”',
        f"Returned today\nParticipant id\n{A}\t\n\xa0{B}",
        f"['{A}', '{B}']",
        f"{A}@email.prolific.com {B}",
    ],
)
def test_a_list_is_read_as_people_paste_it(pasted):
    assert read_ids(pasted, RECRUITERS["prolific"]) == [A, B]


@pytest.mark.parametrize(
    ("recruiter", "pasted", "cause"),
    [
        ("prolific", f"Participant id,Age\n{A},23", "Line 2: “23”"),
        ("prolific", f"Participant id,Status\n{A},APPROVED\n{B},RETURNED", "Line 2: “approved”"),
        ("sona", "1234\n5678 on 12/05/2031", "Line 2: “on”"),
        ("sona", "1000-2000", "“1000-2000” is not a SONA id"),
        ("sona", "survey_code", "no SONA id"),
        ("sona", " ".join(map(str, range(10, 11 + MAX_IDS))), "more than 10,000"),
    ],
    ids=["table", "statuses", "date", "range", "heading", "too many"],
)
def test_anything_but_ids_refuses_the_list(recruiter, pasted, cause):
    with pytest.raises(InputError, match=cause):
        read_ids(pasted, RECRUITERS[recruiter])
