"""A staff form that a browser sends twice takes effect once.

This is an app of its own so that backups leave its table behind, as they do sessions.
"""
