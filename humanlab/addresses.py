"""The site's address, as a command prints it."""

from django.conf import settings

DEFAULT_ADDRESS = "http://127.0.0.1:8000"  # where `humanlab serve` listens by default


def full_address(path: str) -> str:
    return f"{settings.PUBLIC_URL or DEFAULT_ADDRESS}{path}"


def say_if_guessed() -> None:
    if not settings.PUBLIC_URL:
        print("If the server is at another host or port, use that instead, or set HUMANLAB_URL.")
