"""A file is recognised however it was saved again, or is refused with the reason."""

import datetime as dt
import json
from pathlib import Path

import pandas as pd
import pytest

import helpers
from helpers.playbyplay.feeds import registry
from helpers.playbyplay.feeds.feed import Feed, event_table, first_fit
from helpers.tables import Layout
from tests.playbyplay.examples import (
    AFTER_SWAP,
    PLAYS,
    SWAPPED,
    TRUTH,
    V2,
    V3,
    read_variations,
    seconds_played,
)
from tests.playbyplay.invented_logs import Play, edited, v2


def spaced(log):
    quoted = log.astype("str").fillna("").map(lambda cell: f'"{cell}"' if "," in cell else cell)
    return "\n".join(", ".join(row) for row in [list(log), *quoted.to_numpy()])


def time_of_day(clock):
    return dt.time(*map(int, clock.split(":")))


TEAM_REBOUND = V3.iloc[[1]].assign(
    personId=1610612700, teamTricode="", playerName="", playerNameI="", actionType="Rebound"
)


RESAVED = {
    "v2, spaces.csv": spaced(V2.replace("Layup", "Layup, left", regex=True)),
    "v3, spaces.csv": spaced(V3),
    "from R.csv": pd.concat([V3, TEAM_REBOUND]).replace("", None).to_csv(na_rep="NA"),
    "decimal commas.csv": V2.astype(dict.fromkeys(V2.select_dtypes(int), float)).to_csv(
        sep=";", decimal=","
    ),
    "times of day.csv": V2.assign(
        PCTIMESTRING=V2["PCTIMESTRING"].map(lambda c: f"{time_of_day(c):%I:%M:%S %p}"),
        SCORE=V2["SCORE"].replace(r"^(\d+) - 2$", r"\1-Feb", regex=True),
    ).to_csv(),
    "sorted by kind.csv": V2.sort_values("EVENTMSGTYPE", kind="stable").to_csv(),
    "normalized.json": json.dumps({"PlayByPlay": V2.to_dict("records")}),
}


@pytest.fixture(scope="module")
def resaved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("resaved")
    for name, text in RESAVED.items():
        text = text.replace("0022200001", Path(name).stem.replace(",", ""))
        (folder / name.replace(",", "")).write_text(text, encoding="utf-8")
    sheet = v2(PLAYS, "workbook").assign(PCTIMESTRING=V2["PCTIMESTRING"].map(time_of_day))
    sheet.to_excel(folder / "workbook.xlsx", startrow=2)
    return helpers.box_score(read_variations(folder))


@pytest.mark.parametrize("name", [*RESAVED, "workbook.xlsx"])
def test_a_resaved_log_gives_the_true_box_score(resaved, name):
    box = resaved[resaved["game_id"] == Path(name).stem.replace(",", "")]
    assert {int(r.player_id) - 100: (r.seconds, r.plus_minus) for r in box.itertuples()} == TRUTH


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_log_saved_by_excel(tmp_path, encoding):
    v2(PLAYS).replace("ğ", "ñ", regex=True).to_csv(tmp_path / "log.csv", encoding=encoding)
    assert "Di Doñan" in set(helpers.box_score(helpers.read_stints(tmp_path))["player"])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("roster.csv", b"player,value\nAnn,3\n", "not those of any format"),
        ("picture.png", b"\x89PNG", "not those of any format"),
        ("other.json", b'{"a": 1}', "not those of any format"),
        ("news.html", b"<p>News</p>", "no table headed Qtr"),
        ("box.csv", b"teamTricode,minutes\nAAA,3:00\n", "box score"),
        ("v2.csv", v2(PLAYS).drop(columns="PERIOD").to_csv().encode(), "lacks PERIOD"),
        ("v2.csv", v2(PLAYS)[:0].to_csv().encode(), "no rows"),
    ],
    ids=range(7),
)
def test_the_wrong_kind_of_file_is_refused(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=f"(?s){name}.*{cause}"):
        helpers.read_stints(tmp_path / name)


def test_a_new_format_needs_only_its_feed(tmp_path, monkeypatch):
    """The format is invented: a line a play, with its period, clock, kind and players' numbers."""

    def parse(name, content):
        lines = content.decode().splitlines()
        records = [dict(zip(Play._fields, line.split(), strict=True)) for line in lines]
        return [feed.rows([play for play in records if play["player"] != "None"], name.stem)]

    def translate(rows):
        side = rows["player"].astype(int) // 8
        return event_table(
            rows,
            first_fit({"two": "two|miss", "three": "three", "substitution": "sub"}, rows["kind"]),
            rows["kind"] != "miss",
            period=rows["period"].astype(float),
            clock=rows["clock"].astype(float),
            side=side,
            team=side.map({0: "AAA", 1: "BBB"}),
            text=rows["kind"],
            home_score=float("nan"),
            away_score=float("nan"),
            id_1="1" + rows["player"].str.zfill(2),
            id_2=("1" + rows["enters"].str.zfill(2)).where(rows["kind"] == "sub"),
            side_2=side,
        )

    feed = Feed("plays", Layout("invented", Play._fields), translate)
    monkeypatch.setitem(registry.DOCUMENTS, ".plays", parse)
    plays = edited(SWAPPED, add=[Play(4, 0, "miss", 1)])
    (tmp_path / "final.plays").write_text("\n".join(" ".join(map(str, play)) for play in plays))
    assert seconds_played(helpers.read_stints(tmp_path)) == AFTER_SWAP
