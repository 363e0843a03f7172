"""How students come and go: consent, seats, recruiters, withdrawal and erasure."""
