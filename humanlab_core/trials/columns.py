"""The names of a trials table's columns, and of the values that some of them hold."""

from humanlab_core.design.timeline import SIDES

KINDS = ("stability", "rademacher", "recall", "studied", "training")
IN_DRAWS = ("stability", "recall", "studied")  # the other kinds need no draw and no side
SCORED = ("stability", "rademacher")  # the other kinds are in no student's score
SIDE_NAMES = (*SIDES, "")
LARGEST_COUNT = 1_000_000  # of `n`, `attempt`, `round` and `trial`

REQUIRED = ("kind", "task", "n", "draw", "side", "participant", "probe", "label", "response")
# Each is true of the whole table, if it is of any row.
MARKS = ("simulated", "machine", "provisional", "both_sides")
OF_GUESSES = ("round", "trial")  # needed in rows of the kind `training`, and 0 in the others
OPTIONAL = (
    *("included", "spoilt", "late", "seat", "attempt", "study", "condition", "seconds"),
    *OF_GUESSES,
)
KNOWN = (*REQUIRED, *OPTIONAL, *MARKS)
