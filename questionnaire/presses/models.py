from django.db import models
from django.utils import timezone


class Press(models.Model):
    """The last form of each account's that took effect, and any that is still running."""

    token = models.CharField(primary_key=True, max_length=64)
    account = models.BigIntegerField()  # no foreign key, since a restore replaces the accounts
    started_at = models.DateTimeField(default=timezone.now)
    led_to = models.TextField(default="")  # the address of the next page; empty while it runs
