"""Notebook 20's stored table must be what the notebook gives on the same games."""

import pandas as pd
import pytest

from helpers.paths import PRINTED
from helpers.workbook import cli


@pytest.mark.on_request
def test_the_euroleagues_rows_are_derived_again(checks, tmp_path):
    season = checks / "euroleague-2022-23.tar.xz"
    words = ["-p", "season", str(season), "-p", "stops", "4", "--out", str(tmp_path)]
    assert cli.main(["run", "20", *words]) == 0
    [table] = tmp_path.glob("data/processed/league_cards.csv")
    found = pd.read_csv(table, index_col="schedule")
    stored = pd.read_csv(PRINTED / "card_runs.csv", index_col=["run", "schedule"])
    stored = stored.loc["Euroleague 2022-23"]
    # Another version of the solver may break ties in another way.
    for column in ["games", "player_minutes", "starters", "substitutions"]:
        assert found[column].to_dict() == pytest.approx(stored[column].to_dict(), abs=0.9)
