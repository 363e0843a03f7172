"""Who carries students' requests, and what students are told of it."""

import re

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from humanlab_core.errors import InputError
from questionnaire.models import Study

NAMES = {"tailscale": "Tailscale", "cloudflare": "Cloudflare"}


def read_carrier(typed: str) -> str:
    """A key of `NAMES`, or the address of the researcher's own tunnel.

    >>> read_carrier("Tailscale"), read_carrier("https://Lab.example.org/")
    ('tailscale', 'https://lab.example.org')
    """
    carrier = typed.strip().rstrip("/").lower()
    if carrier not in NAMES and not re.fullmatch(r"https://[\w.:\[\]-]+", carrier):
        raise InputError(
            "Share through tailscale, cloudflare, or your own tunnel's https:// address, "
            "with no path."
        )
    return carrier


def name_of(carrier: str) -> str:
    return NAMES.get(carrier) or carrier.removeprefix("https://")


def consent_paragraph(carrier: str, language: str) -> str:
    """Tailscale relays TLS that ends on the laptop. Cloudflare ends it, as most tunnels do."""
    if not carrier:
        return ""
    with translation.override(language):
        if carrier == "tailscale":
            paragraph = _(
                "Your answers reach us through %(carrier)s, a relay service. It sees your network "
                "address, but cannot read your answers."
            )
        else:
            paragraph = _(
                "Your answers reach us through %(carrier)s, a relay service. It sees your network "
                "address, and is able to read your answers as they pass."
            )
    return paragraph % {"carrier": name_of(carrier)}


def carried_consent(study: Study, carrier: str | None = None) -> str:
    """The study's whole consent text with a carrier: by default, the one in use."""
    paragraph = consent_paragraph(
        settings.SHARE if carrier is None else carrier, study.spec.language
    )
    return f"{study.consent.text}\n\n{paragraph}" if paragraph else study.consent.text
