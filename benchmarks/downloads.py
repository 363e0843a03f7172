"""A lecturer's browser, for the downloads that `benchmarks.commands` times."""

import gc
from importlib import import_module
from pathlib import Path

import django
from django.test import Client


def signed_in(slug):
    """With the site's code loaded, as a running server has it."""
    gc.set_threshold(20_000)  # as in `humanlab.server.pool`
    django.setup()
    from django.contrib.auth.models import User

    import_module("analysis.export.exporting")
    import_module("analysis.paperwork.preregistration.draft")
    client = Client()
    user, _ = User.objects.get_or_create(username="benchmark", is_superuser=True)
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    client.get(f"/studies/{slug}/data/")
    return client


def save(response, name):
    assert response.has_header("Content-Disposition"), f"No file came: {response}"
    Path(name).write_bytes(response.getvalue())
