"""Models in the students’ seats: fitting them, replaying them and comparing them."""
