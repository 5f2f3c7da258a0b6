import pandas as pd
import pytest

from helpers.season.forecast import choose_teams, followed_team, is_whole_league, pooled_teams

ROUND_ROBIN = "AB AC AD BC BD CD "


def games(pairs):
    return pd.DataFrame(map(list, pairs.split()), columns=["home", "away"])


@pytest.mark.parametrize(
    ("pairs", "followed", "pooled", "is_whole"),
    [
        ("AB", None, "", True),
        ("AB BA AB", None, "", True),
        ("AB CA", "A", "BC", False),
        ("AB BA CA", "A", "BC", False),
        ("AB CA AD EA BC", "A", "BCDE", False),  # one game was saved to scout two rivals
        ("AB BC CA", None, "", True),
        (ROUND_ROBIN, None, "", True),
        (3 * ROUND_ROBIN + "AE", None, "E", True),
        (3 * ROUND_ROBIN + "AE BF CG DH AI", None, "EFGHI", False),  # a conference and its guests
    ],
)
def test_what_the_games_show(pairs, followed, pooled, is_whole):
    assert followed_team(games(pairs)) == followed
    assert set(pooled_teams(games(pairs))) == set(pooled)
    assert is_whole_league(games(pairs)) == is_whole


def test_a_pooled_team_is_chosen_last_unless_it_is_named():
    ranked = pd.Index(["B", "A", "C"])
    assert choose_teams(ranked, None, None, pooled=["B", "C"]) == ("A", "B")
    assert choose_teams(ranked, "C", None, pooled=["B", "C"]) == ("C", "A")
