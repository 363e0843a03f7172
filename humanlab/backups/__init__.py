"""A backup is a zip: `manifest.json`, and each table as one JSON list a line.

The manifest names the migrations that the tables follow, so a later release can load them into
that schema and then migrate forwards.
"""

from pathlib import Path

from django.apps.registry import Apps
from django.db.models import Model

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
APPS = ("auth", "questionnaire", "analysis")
NOT_DATA = ("Heartbeat", "RoomCheck", "Tunnel")
STANDARD_STREAM = Path("-")


def backed_up_models(apps: Apps) -> list[type[Model]]:
    """Accounts and all that the two apps store. Sessions and failed sign-ins are left behind."""
    ours = [model for model in apps.get_models() if model._meta.app_label in APPS[1:]]
    return [apps.get_model("auth", "User"), *(m for m in ours if m.__name__ not in NOT_DATA)]


def member_name(model: type[Model]) -> str:
    return f"tables/{model._meta.label_lower}.jsonl"
