"""Beside the ORM: written-out statements, snapshots, and wiping deleted text from SQLite."""
