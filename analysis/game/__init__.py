"""The psychic game: a class guesses hidden bits, and luck picks a winner."""
