"""A study's slides, as the read-only link shows them."""

import re
from html import unescape

from django.test import Client

from questionnaire.studies import revealing


def slide_markup(study):
    """By key. It reveals the study."""
    revealing.reveal(study, by="test")
    html = Client().get(revealing.shared_path(study)).text
    return dict(re.findall(r'<section id="([^"]+)" data-slide>(.*?)</section>', html, re.S))


def slide_text(markup):
    return " ".join(unescape(re.sub("<[^>]+>", " ", markup)).split())


def slide_texts(study):
    return {key: slide_text(markup) for key, markup in slide_markup(study).items()}
