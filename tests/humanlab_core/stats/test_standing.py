from humanlab_core.stats.standing import standing


def test_the_last_is_told_no_more_than_the_rest_of_the_lowest_third():
    found = [standing(own, [other for other in range(10) if other != own]) for own in range(10)]
    assert [each.band for each in found] == ["lower"] * 3 + ["middle"] * 2 + ["upper"] * 5
    assert found[8].percent_beaten == 88


def test_a_tie_beats_nobody():
    assert standing(1, [1] * 4) == ("middle", 0)
