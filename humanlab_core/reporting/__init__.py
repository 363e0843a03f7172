"""Sentences and tables, from results."""
