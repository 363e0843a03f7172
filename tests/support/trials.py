from collections import namedtuple

from analysis.queries import trial_columns

# One classification, with the database's own ids.
TrialRow = namedtuple(
    "TrialRow",
    "kind task n draw side participant probe label response included seat attempt spoilt",
)


def trial_rows(study):
    columns = trial_columns(study)
    values = (columns[name].tolist() for name in TrialRow._fields)
    return map(TrialRow._make, zip(*values, strict=True))
