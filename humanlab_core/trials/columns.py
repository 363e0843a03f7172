"""The names of a trials table's columns, and of the values that some of them hold."""

from humanlab_core.design.timeline import SIDES

KINDS = ("stability", "rademacher", "recall", "studied")
SCORED = ("stability", "rademacher")  # the other kinds are in no student's score
SIDE_NAMES = (*SIDES, "")  # a sample of random labels needs no side
LARGEST_COUNT = 1_000_000  # of `n` and `attempt`

REQUIRED = ("kind", "task", "n", "draw", "side", "participant", "probe", "label", "response")
# Each is true of the whole table, if it is of any row.
MARKS = ("simulated", "machine", "provisional", "both_sides")
OPTIONAL = ("included", "spoilt", "late", "seat", "attempt", "study", "condition", "seconds")
KNOWN = (*REQUIRED, *OPTIONAL, *MARKS)
