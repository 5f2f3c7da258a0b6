"""A coach's parameters and files, from the command line to the printed card."""

import re
from dataclasses import replace

import nbformat
import numpy as np
import pandas as pd
import pytest

from helpers import box_score, fit_forecaster, paths
from helpers.card import CardSetup, real_game
from helpers.season import real_rotations, simulate_league
from helpers.workbook import cli
from helpers.workbook.parameters import published_parameters

TREADMILL = paths.TEMPLATES / "roster.csv"
TIMES = {"full_court": 2, "half_court": 4, "man_to_man": 8, "zone": 12, "recovery": 3}


def treadmill_file(folder, players):
    names = [f"Kid {number}" for number in range(players)]
    table = pd.DataFrame({"player": names, "value": np.arange(players, 0, -1), **TIMES})
    table.to_csv(folder / "kids.csv", index=False)
    return folder / "kids.csv"


def minutes_of(card):
    return card.table.sum(axis=1)


def test_a_rule_that_is_not_given_is_the_leagues():
    setup = CardSetup({"league": "fiba", "min_stint": None, "timeouts": {"5": 1}})
    assert (setup.game.name, setup.game.periods, setup.game.timeouts) == ("FIBA", 4, {5: 1})
    assert setup.arguments == {}


def test_the_page_names_no_league_for_a_clock_of_the_coachs_own():
    game = CardSetup({"periods": 4, "minutes": 10}).game
    assert (game.name, game.length, game.timeouts) == ("", 40, {})


@pytest.mark.parametrize("name", ["weights", "timeouts", "positions", "opponents"])
def test_a_parameter_of_the_wrong_shape_is_shown_an_example(name):
    with pytest.raises(ValueError, match=f"{name} takes the form"):
        CardSetup({name: "G"})


@pytest.mark.parametrize("game", [{"league": "3x3"}, {"on_court": 3}])
def test_four_players_get_a_card_for_three_a_side(tmp_path, game):
    card = CardSetup({"roster": treadmill_file(tmp_path, 4), **game}).plan()
    assert card.schedule.sum(axis=0).tolist() == [3] * 10


def test_every_child_plays_in_each_half_with_changes_every_four_minutes(tmp_path):
    card = CardSetup({"roster": treadmill_file(tmp_path, 9), "league": "youth"}).plan()
    assert all(half.any(axis=1).all() for half in np.hsplit(card.schedule, 2))
    assert (card.schedule == card.schedule[:, ::4].repeat(4, axis=1)).all()


@pytest.mark.parametrize("players", ["A, B, C, D, 7", [*"ABCD", 7], "Name\nA\nB\nC\nD\n7"])
def test_names_alone_are_a_team(players):
    assert CardSetup({"players": players}).roster.names == tuple("ABCD7")


def test_a_long_roster_gets_a_card_for_those_present(tmp_path):
    absent = [f"Kid {number}" for number in range(7)]
    parameters = {"roster": treadmill_file(tmp_path, 19), "absent": absent, "minutes": 2}
    minutes = minutes_of(CardSetup(parameters).plan())
    assert (minutes[absent].sum(), minutes.sum()) == (0, 20)


def test_pasted_totals_are_enough_and_one_hot_night_earns_no_start(tmp_path):
    rows = ["Season statistics", "#,Player,GP,MIN,FG-FGA,FT-FTA,OFF,DEF,PF,AST,TO,STL,BLK,PTS,Age"]
    for number, minutes in enumerate([660, 620, 580, 540, 500, 440, 360, 290]):
        counts = [minutes // every for every in (7, 3, 14, 10, 25, 9, 14, 12, 16, 28, 60)]
        made, tried, free_made, free_tried, *others = counts
        cells = [f"{made}-{tried}", f"{free_made}-{free_tried}", *others, 2 * made + free_made]
        rows.append(f'{number},"Regular, No{number}",20,{minutes},{",".join(map(str, cells))},20')
    rows.append('9,"Spark, Sue",4,10,5-5,2-2,1,3,0,2,0,2,0,12,18')
    (tmp_path / "totals.csv").write_text("\n".join(rows), "utf-8")
    setup = CardSetup({"roster": tmp_path / "totals.csv", "league": "ncaa_women"})
    card = setup.plan()
    assert card.in_points
    assert minutes_of(card)["Spark, Sue"] <= 4
    assert any("not used: Age" in note for note in setup.notes)


def test_fewest_minutes_can_be_waived_after_a_grid_that_counts_down(tmp_path):
    grid = pd.read_csv(paths.TEMPLATES / "rotation.csv", header=1, index_col=0).iloc[:, :32]
    # Kowalski, or else Tanaka, has had all of O'Neill's minutes.
    grid.loc["Kowalski", ["11", "12", "31", "32"]] = "x"
    grid.loc["Tanaka", ["9", "10", "29", "30"]] = "x"
    grid.drop("O'Neill").set_axis(range(40, 8, -1), axis=1).to_csv(tmp_path / "played.csv")
    parameters = {"roster": TREADMILL, "played": tmp_path / "played.csv"}
    bound = CardSetup(parameters).plan()
    waived = CardSetup(parameters | {"waive_min_minutes": True}).plan()
    assert bound.start == 32
    assert minutes_of(bound)["O'Neill"] == 8
    assert minutes_of(waived)["O'Neill"] < 8


def test_an_opponent_is_a_strength_or_defenses_or_both():
    opponents = {"A": -2, "B": {"zone": 1}, "C": {"strength": 3, "zone": 1}}

    def against_each(**parameters):
        return [CardSetup(parameters).against(*opponent) for opponent in opponents.items()]

    rated = against_each(opponent_margin=9)
    assert [setup.arguments.get("opponent_margin") for setup in rated] == [-2, None, 3]
    assert rated[1].notes == ["B is not rated, so it is taken to be an average team."]
    timed = against_each(roster=TREADMILL)
    assert [setup.game.defense_mix for setup in timed] == [None, {"zone": 1}, {"zone": 1}]


def test_one_teams_season_gives_its_roster_its_real_rotation_and_its_opponents():
    stints = simulate_league(teams=4, rounds=6).stints
    model = fit_forecaster(stints[(stints[["home", "away"]] == "Cedar").any(axis=1)])
    setup = CardSetup({"opponent": "birch"}, model)
    assert (setup.heading.team, setup.game.length) == ("Cedar", 48)
    assert all(note.startswith("Out lately") for note in setup.notes)
    assert all(name.startswith("Cedar") for name in setup.roster.names)
    assert setup.arguments["opponent_margin"] == model.teams().loc["Birch", "rating"]
    real = real_game(setup.plan(), real_rotations(model.season, "Cedar"))
    assert real.schedule.sum(axis=0).tolist() == [5] * 48


def test_a_seasons_card_names_a_regular_who_has_been_out_unless_he_is_absent():
    stints = simulate_league(teams=2, rounds=16).stints
    box = box_score(stints)
    regular = box[box["team"] == "Alder"].groupby("player_id")["seconds"].sum().idxmax()
    name = box.loc[box["player_id"] == regular, "player"].iloc[0]
    is_late = stints["game_id"].isin(stints["game_id"].unique()[-4:])
    stints[is_late] = stints[is_late].replace({regular: "stand-in", name: "Stand In"})
    model = fit_forecaster(stints)
    is_named = re.compile(rf"Out lately.* {name}[;.]").search
    assert is_named(" ".join(CardSetup({"team": "Alder"}, model).notes))
    assert not is_named(" ".join(CardSetup({"team": "Alder", "absent": name}, model).notes))


def test_a_coach_may_name_players_by_their_shirts():
    setup = CardSetup({"absent": "42, 7", "starters": [50, "Reyes"], "apart": [[3, 11]]})
    card = setup.plan()
    assert minutes_of(card).reindex(["Baptiste", "Tanaka"], fill_value=0).sum() == 0
    assert card.table.iloc[:, 0]["Mbeki"]
    assert card.table.loc[["Okafor", "Núñez"]].sum().max() == 1
    twins = replace(setup.roster.select(["Okafor", "Reyes"]), numbers=("0", "00"))
    with pytest.raises(ValueError, match="Unknown player '0'"):
        twins.as_listed([0])


def run(folder, **options):
    """Notebook 15's files. Its cells run in this process, which spares a kernel."""
    given = published_parameters("15_your_team") | options | {"out": str(folder)}
    notebook = nbformat.read(paths.NOTEBOOKS / "15_your_team.ipynb", 4)
    _, *cells = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    code = "\n".join(cells).replace('("15_your_team")', '("15_your_team", parameters=given)')
    exec(code, given | {"given": given})
    return {file.name for file in folder.rglob("*") if file.suffix in (".csv", ".pdf")}


def test_the_template_for_now_gives_a_card_for_what_is_to_come(tmp_path, capsys):
    words = ["-f", str(paths.TEMPLATES / "now.yaml"), "--out", str(tmp_path)]
    assert cli.main(["run", "your_team", *words]) == 0
    assert capsys.readouterr().out.splitlines()[-1] == str(tmp_path / "figures/replanned_card.pdf")
    changes = pd.read_csv(tmp_path / "data/processed/replanned_substitutions.csv")
    assert changes.loc[0, ["period", "clock"]].tolist() == [2, "14:00"]


def test_a_youth_weekend_evens_out_and_shows_no_margin(tmp_path, monkeypatch):
    shown = []
    monkeypatch.setattr("helpers.workbook.book.show", lambda result, **_: shown.append(result))
    opponents = {"Sat AM": 0, "Sat PM": 6, "Sunday": -10}
    run(tmp_path, players=",".join("ABCDEFGHIJK"), league="youth", opponents=opponents)
    weekend = pd.read_csv(tmp_path / "data/processed/your_team_opponents.csv")
    assert np.ptp(weekend["minutes"]) <= 4 and np.ptp(weekend["starts"]) == 1
    owed = cli.read_parameters([tmp_path / "data/processed/your_team_carry_over.yaml"], [])
    ahead = [owed["carry_over"][name]["minutes"] for name in weekend["player"]]
    assert ahead == pytest.approx(weekend["minutes"] - 3 * 160 / 11, abs=0.02)
    said = str([getattr(result, "data", result) for result in shown[:-1]])
    assert "equal time" in said and "margin" not in said


def test_a_treadmill_roster_is_compared_with_monitors_and_has_a_card_for_each_opponent(tmp_path):
    opponents = {"Harbour": {"zone": 1}}
    saved = run(
        tmp_path / "out", roster=treadmill_file(tmp_path, 6), minutes=3, opponents=opponents
    )
    tables = ["card", "substitutions", "minutes", "comparison", "stress", "opponents"]
    assert {f"your_team_{table}.csv" for table in tables} <= saved
    assert {"your_team_card.pdf", "your_team_1_harbour_card.pdf"} <= saved

    def table(name):
        return pd.read_csv(tmp_path / f"out/data/processed/your_team_{name}.csv", index_col=0)

    totals = table("comparison")["expected value"]
    assert totals["Optimum (with monitors)"] == totals.max()
    stress = table("stress")["Card"]
    assert stress["All 25% less fit"] < stress["As planned"] < stress["All 25% fitter"]
    harbour = table("opponents").loc["Harbour"]
    assert harbour["its own card"] >= harbour["the card above"] > totals["Card"]
