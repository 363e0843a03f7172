"""Whether phones can reach this server. Each table has one row."""

from django.db import models


class Tunnel(models.Model):
    """What `serve --share` knows of its tunnel. See `questionnaire.sharing.tunnel`."""

    address = models.TextField(default="")  # the latest, kept while the tunnel is down
    moved_at = models.DateTimeField(null=True)  # when it replaced another address
    is_up = models.BooleanField(default=False)
    problem = models.TextField(default="")  # why it is down, and the cure


class RoomCheck(models.Model):
    """The latest time that a phone opened the Room's test page."""

    address = models.TextField()
    at = models.DateTimeField()
