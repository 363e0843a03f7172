"""Codes that people read off a screen and type on a phone."""

import secrets
import unicodedata

# Crockford's base 32: no I, L, O or U, so a misread letter can be put right.
ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
JOIN_CODE_LENGTH = 6
PERSONAL_CODE_LENGTH = 12  # 60 bits: guessing is hopeless, so nobody need be locked out

# Also the Cyrillic and Greek capitals that look like ours.
LOOKALIKES = str.maketrans(
    "OIL" + "АВСЕНІКМОРТХУ" + "ΑΒΕΖΗΙΚΜΝΟΡΤΥΧ",
    "011" + "ABCEH1KM0PTXY" + "ABEZH1KMN0PTYX",
)


def random_code(length: int) -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(length))


def new_join_code() -> str:
    return random_code(JOIN_CODE_LENGTH)


def new_personal_code() -> str:
    return random_code(PERSONAL_CODE_LENGTH)


def tidy_code(typed: str) -> str:
    """The code as it is stored, from any keyboard: full-width letters too, and any digits."""
    text = unicodedata.normalize("NFKC", typed[:100]).upper().translate(LOOKALIKES)
    letters = (str(unicodedata.decimal(letter, letter)) for letter in text)
    return "".join(letter for letter in letters if letter.isascii() and letter.isalnum())


def grouped(code: str) -> str:
    return "-".join(code[start : start + 4] for start in range(0, len(code), 4))
