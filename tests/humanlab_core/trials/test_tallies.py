from pandas.testing import assert_frame_equal

from humanlab import simulate_trials, study_design
from humanlab_core.trials import tallies


def test_a_table_counted_in_parts_gives_the_same_blocks(monkeypatch):
    frame = simulate_trials(study_design(preset="class"), students=8, learner="noisy").frame
    whole = tallies.by_block(frame)
    monkeypatch.setattr(tallies, "ROWS_AT_ONCE", 37)  # which cuts through blocks
    assert len(frame) > 10 * 37
    assert_frame_equal(tallies.by_block(frame), whole)
