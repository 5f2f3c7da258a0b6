import pandas as pd
import pytest

from helpers.season import simulate_league
from helpers.season.forecast import followed_team, is_whole_league, pooled_teams, rank_teams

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


def test_a_report_is_about_the_most_seen_teams_however_they_did():
    stints = simulate_league(teams=6, rounds=6, one_team=True, spread=20).stints
    assert list(rank_teams(stints)[:2]) == ["Alder", "Birch"]
