"""The site's address, as a command prints it."""

from django.conf import settings

from questionnaire.sharing import tunnel

DEFAULT_ADDRESS = "http://127.0.0.1:8000"  # where `humanlab serve` listens by default


def full_address(path: str) -> str:
    return f"{settings.PUBLIC_URL or DEFAULT_ADDRESS}{path}"


def address_for_students(path: str) -> str:
    shared = tunnel.latest()
    return f"{shared.address}{path}" if shared.is_up else full_address(path)


def say_if_guessed(*, for_students: bool = False) -> None:
    if not (settings.PUBLIC_URL or (for_students and tunnel.latest().is_up)):
        print("If the server is at another host or port, use that instead, or set HUMANLAB_URL.")
