"""College XML: one game, and a team's folder of files from several scorers."""

import pandas as pd
import pytest
from lxml import etree

from helpers import read_season
from tests.playbyplay.college_logs import assert_true_to_script, xml
from tests.playbyplay.examples import read_variations
from tests.playbyplay.scripted_game import SURNAMES, Game, full_name, v2

GAME = Game(seed=5)


def read(folder, *roots, reader=read_season):
    for number, root in enumerate(roots):
        (folder / f"game{number}.XML").write_bytes(etree.tostring(root))
    return reader(folder)


def without(root, path):
    for element in root.xpath(path):
        element.getparent().remove(element)
    return root


def test_a_file_gives_the_game_as_it_was_played(tmp_path):
    root = xml(GAME)
    root.find("venue").set("neutralgame", "Y")
    season = read(tmp_path, root)
    assert_true_to_script(season, GAME, read_season(v2(GAME), free_throws="substitution"))
    game = season.games.loc[0, ["game_id", "neutral", "league", "foul_limit"]].tolist()
    assert game == ["2026-01-10 BBB at AAA", True, "ncaa_women", 5]
    assert set(season.box["date"]) == {pd.Timestamp("2026-01-10")}


def test_several_scorers_give_one_team_and_one_id_a_player(tmp_path):
    def surname_first(player):
        return f"{SURNAMES[player].upper()},AL" if player < 8 else f"Rival{SURNAMES[player]}, Bo"

    def longer(player):
        first_name = "Alice" if player < 2 else "Al"
        return f"{first_name} {SURNAMES[player]}" if player < 8 else f"Cy Other{SURNAMES[player]}"

    second = xml(GAME, "01/12/26", [("Ald ", "Alder State"), ("CCC", "Cedar")], surname_first)
    for element in second.xpath("//*[@uni='4']"):
        element.set("uni", "04")
    third = xml(GAME, "1/14/2026", [("AAA", "ALDER ST."), ("BBB", "Birch")], longer)
    box = read(tmp_path, xml(GAME), second, third, reader=read_variations).box
    assert box.groupby("team")["player_id"].nunique().tolist() == [8, 8, 8, 8]
    ours = box[box["team"] == "AAA"].groupby("player_id")
    assert ours.size().tolist() == [3] * 8
    assert ours["number"].nunique().eq(1).all()


def test_a_copy_under_another_name_counts_once(tmp_path):
    season = read(tmp_path, xml(GAME), xml(GAME))
    assert season.stints["seconds"].sum() == 2400


def test_an_overtime_that_is_numbered_from_one_follows_the_last_period(tmp_path):
    root = xml(GAME)
    overtime = etree.SubElement(root.find("plays"), "period", number="1", periodtype="OVERTIME")
    for play in root.find("plays/period")[:25]:
        etree.SubElement(overtime, "play", dict(play.items(), time="4:00"))
    seconds = read(tmp_path, root).stints.groupby("period")["seconds"].sum()
    assert seconds.to_dict() == {1: 600, 2: 600, 3: 600, 4: 600, 5: 300}


def test_players_whom_the_box_score_lacks_are_named_by_the_plays(tmp_path):
    root = without(xml(GAME), "team[@vh='V']/player")
    for play in root.xpath("//play[@vh='V']"):
        play.set("checkname", f"NUMBER{play.get('uni')} JR.,ED")
    players = read(tmp_path, root).box.query("team == 'BBB'")["player"]
    assert len(players) == 8
    assert "Ed Number23 Jr." in set(players)


@pytest.mark.parametrize(
    ("lost", "cause"),
    [
        ("//play[@action='SUB']", "no substitutions"),
        ("//period[@number > 2]/play[@action='SUB']", "no substitutions"),
        ("plays", "game0.XML: it has no plays"),
        ("team[@vh='V']", "game0.XML: it needs one <team"),
        ("status", "log stops early"),
    ],
)
def test_a_file_that_lacks_a_part_is_left_out_with_the_cause(lost, cause, tmp_path):
    with pytest.raises(ValueError, match=cause):
        read(tmp_path, without(xml(GAME), lost))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"<bbgame>\n<venue", "not whole XML.*line 2"),
        (b"<fbgame/>", "not <fbgame>"),
        (etree.tostring(xml(GAME, date="25/1/2026")), "'25/1/2026' in <venue>"),
    ],
    ids=["cut short", "football", "day first"],
)
def test_an_unreadable_file_is_named_with_its_cause(content, cause, tmp_path):
    (tmp_path / "game.xml").write_bytes(content)
    with pytest.raises(ValueError, match=f"game.xml.*{cause}"):
        read_season(tmp_path)


def test_a_file_is_in_the_encoding_that_it_declares_or_was_resaved_in(tmp_path):
    files = [
        ("ISO-8859-2", "iso8859-2", "Đuro Žečić"),
        ("windows-1250", "cp1250", "Šime Ćosić"),
        ("ISO-8859-2", "utf-8", "Željko Đukić"),
        (None, "cp1252", "Zoé Núñez"),
    ]
    for day, (declared, written, name) in enumerate(files, 1):
        text = etree.tostring(xml(GAME, f"1/{day}/2026"), encoding="unicode")
        opening = f'<?xml version="1.0" encoding="{declared}"?>' if declared else ""
        content = opening + text.replace(full_name(0), name)
        (tmp_path / f"{day}.xml").write_bytes(content.encode(written))
    assert {name for *_, name in files} <= set(read_variations(tmp_path).box["player"])


def test_livestats_writes_the_same_file_under_fibas_rules(tmp_path):
    roots = []
    for day, (school_year, timeout) in enumerate([("", "TEAM"), ("SO", "TEAM"), ("", "30SEC")], 1):
        root = xml(GAME, f"1/{day}/2026")
        root.set("source", "Basketball LiveStats In-Arena Tool")
        root.find("team/player").set("class", school_year)
        period = root.find("plays/period")
        etree.SubElement(period, "play", time="0:00", action="TIMEOUT", type=timeout)
        roots.append(root)
    leagues = read(tmp_path, *roots, reader=read_variations).games["league"]
    assert leagues.tolist() == ["fiba", "ncaa_women", "ncaa_women"]
