import shlex
from types import SimpleNamespace

from helpers.season import simulate_league
from helpers.workbook import card_command, report_coverage


def told(season, team):
    lines = []
    report_coverage(SimpleNamespace(say=lines.append, note=lines.append), season, team)
    return " ".join(lines)


def test_one_teams_report_says_what_average_means_and_when_games_are_few():
    season = simulate_league(teams=7, rounds=12, one_team=True, neutral=1).season
    assert "average of the 6 other teams" in told(season, "Alder")
    assert "neutral court: 12" in told(season, "Alder")
    assert "is in only" not in told(season, "Alder")
    assert "Birch is in only 2 of the games" in told(season, "Birch")


def test_a_whole_league_needs_no_such_words():
    assert told(simulate_league(teams=4, rounds=12).season, "Alder") == ""


def test_the_cards_command_survives_a_shell():
    given = {"season": "our games", "dates": "days.csv"}
    book = SimpleNamespace(parameters=given, files=given, simulated=False)
    season = simulate_league(teams=3, rounds=2, one_team=True).season
    assert "-p team" not in card_command(book, season, "Alder")
    words = shlex.split(card_command(book, season, "St. John's"))
    assert words[:3] == ["sixthman", "run", "your_team"]
    assert dict(zip(words[4::3], words[5::3], strict=True)) == {**given, "team": "St. John's"}
