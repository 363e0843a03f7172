"""What the ORM does not offer: a consistent snapshot, and wiping deleted text from SQLite."""
