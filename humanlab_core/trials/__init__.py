"""The trials table: its columns, its checks, and joining several."""
