"""The Django app that reads answers."""
