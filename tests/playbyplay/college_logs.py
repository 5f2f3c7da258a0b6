"""The game of `scripted_game`, as ESPN's feeds and a college scorer's XML would have it."""

import pandas as pd
from lxml import etree

from tests.playbyplay.scripted_game import full_name

NBA_QUARTER = 720
SHIRTS = ["0", "00", "4", "11", "12", "23", "32", "55"]
"""Both teams wear the same ones."""


def clock_text(clock, quarter):
    seconds = clock * quarter // NBA_QUARTER
    return f"{seconds // 60}:{seconds % 60:02}"


def starters(game):
    return [play[3] for play in game.plays[:10]]


def labelled_plays(game):
    """The plays, with each rebound called offensive or defensive."""
    shooter = None
    for period, clock, kind, player, other, score in game.plays:
        if kind.endswith("missed"):
            shooter = player
        if kind == "rebound":
            kind = "Offensive" if player // 8 == shooter // 8 else "Defensive"
        yield period, clock, kind, player, other, score


def college_wording(kind, player, other):
    """A play's rows: each has a type, its text and its players."""
    who = full_name(player)
    second = full_name(other)
    shots, _, outcome = kind.partition(" ")
    if outcome:
        shot = {"twos": "Layup", "threes": "Three Point Jumper", "frees": "Free Throw"}[shots]
        label = "MadeFreeThrow" if shots == "frees" else "JumpShot"
        text = f"{who} {outcome} {shot}."
        if other is None:
            return [(label, text, [player])]
        if outcome == "made":
            return [(label, f"{text} Assisted by {second}.", [player, other])]
        return [(label, text, [player]), ("Block Shot", f"{second} Block.", [other])]
    return {
        "violation": [("Jumpball", "Jump Ball won by a team", [player])],
        "foul": [("PersonalFoul", f"Foul on {who}.", [player])],
        "turnover": [
            ("Lost Ball Turnover", f"{who} Turnover.", [player]),
            ("Steal", f"{second} Steal.", [other]),
        ],
        "sub": [
            ("Substitution", f"{who} subbing out for a team", [player]),
            ("Substitution", f"{second} subbing in for a team", [other]),
        ],
        "end": [("End Period", "End of Quarter", [])],
    }.get(kind, [(f"{kind} Rebound", f"{who} {kind} Rebound.", [player])])


def professional_wording(kind, player, other):
    who = full_name(player)
    second = full_name(other)
    players = [person for person in (player, other) if person is not None]
    shots, _, outcome = kind.partition(" ")
    if outcome:
        shot = {"twos": "9-foot hook", "threes": "26-foot step back", "frees": "free throw"}[shots]
        label = "Free Throw - 1 of 2" if shots == "frees" else "Pullup Jump Shot"
        if outcome == "made":
            return [
                (label, f"{who} makes {shot}" + (f" ({second} assists)" if second else ""), players)
            ]
        text = f"{second} blocks {who} 's {shot}" if second else f"{who} misses {shot}"
        return [(label, text, players)]
    return {
        "violation": [("Kicked Ball", f"{who} kicked ball violation", players)],
        "foul": [("Offensive Charge", f"{who} offensive charge", players)],
        "turnover": [("Bad Pass\nTurnover", f"{who} bad pass ({second} steals)", players)],
        "sub": [("Substitution", f"{second} enters the game for {who}", players[::-1])],
        "end": [("End Period", "End of the Quarter", [])],
    }.get(kind, [(f"{kind} Rebound", f"{who} {kind.lower()} rebound", players)])


def espn_plays(game, wording=college_wording, quarter=600):
    """The plays as a summary nests them."""
    plays = []
    for period, clock, kind, player, other, score in labelled_plays(game):
        for label, text, players in wording(kind, player, other):
            play = {
                "type": {"text": label},
                "text": text,
                "period": {"number": period},
                "clock": {"displayValue": clock_text(clock, quarter)},
                "homeScore": score[0],
                "awayScore": score[1],
            }
            if players:
                play["team"] = {"id": str(1 + players[0] // 8)}
                play["participants"] = [{"athlete": {"id": str(100 + p)}} for p in players]
            plays.append(play)
    return plays


def espn_table(game, wording=college_wording, quarter=600):
    """The plays under the headings of hoopR and wehoop."""
    table = pd.json_normalize(espn_plays(game, wording, quarter))
    participants = table.pop("participants")
    table.columns = table.columns.str.replace(r"\.|(?=[A-Z])", "_", regex=True).str.lower()
    for place in range(2):
        athletes = participants.str[place].str["athlete"]
        table[f"athlete_id_{place + 1}"] = athletes.str["id"].astype(float)
    teams = {"home_team_id": 1, "home_team_abbrev": "AAA", "home_team_name": "Alder"}
    teams |= {"away_team_id": 2, "away_team_abbrev": "BBB", "away_team_name": "Beech"}
    return table.assign(game_id=401, game_date="2026-01-10", game_play_number=table.index, **teams)


def espn_summary(game):
    """A women's game at a neutral site, which tipped off after midnight in Greenwich."""
    teams = [{"id": "1", "abbreviation": "AAA"}, {"id": "2", "abbreviation": "BBB"}]
    lines = [
        {
            "athlete": {"id": str(100 + p), "displayName": full_name(p), "jersey": SHIRTS[p % 8]},
            "starter": p in starters(game),
            "stats": [],
        }
        for p in range(16)
    ]
    box = [
        {"team": team, "statistics": [{"labels": ["MIN"], "athletes": lines[8 * side :][:8]}]}
        for side, team in enumerate(teams)
    ]
    competitors = [{"homeAway": "away", "team": teams[1]}, {"homeAway": "home", "team": teams[0]}]
    contest = {"id": "401", "date": "2026-01-11T02:00Z", "neutralSite": True}
    header = {"competitions": [contest | {"competitors": competitors}]}
    return {"header": header, "boxscore": {"players": box}, "plays": espn_plays(game)}


def xml_actions(kind, player, other):
    """A play's rows: each has a player, an action and a type."""
    shots, _, outcome = kind.partition(" ")
    if outcome:
        shot = {"twos": "LAYUP", "threes": "3PTR", "frees": "FT"}[shots]
        action, credit = ("GOOD", "ASSIST") if outcome == "made" else ("MISS", "BLOCK")
        return [(player, action, shot), *([] if other is None else [(other, credit, "")])]
    return {
        "violation": [(player, "REBOUND", "DEADB")],
        "foul": [(player, "FOUL", "")],
        "turnover": [(player, "TURNOVER", ""), (other, "STEAL", "")],
        "sub": [(other, "SUB", "IN"), (player, "SUB", "OUT")],
        "end": [],
    }.get(kind, [(player, "REBOUND", kind[:3].upper())])


def xml(game, date="1/10/2026", teams=(("AAA", "Alder"), ("BBB", "Beech")), name_of=full_name):
    """The root element of the game's file. Its box score has starters, and no minutes."""
    root = etree.Element("bbgame")
    venue = etree.SubElement(root, "venue", gameid="1", date=date, neutralgame="N")
    etree.SubElement(venue, "rules", prds="4", minutes="10", minutesot="5", fouls="5")
    etree.SubElement(root, "status", complete="Y")
    for side, (code, name) in enumerate(teams):
        team = etree.SubElement(root, "team", vh="HV"[side], id=code, name=name)
        for player in range(8 * side, 8 * side + 8):
            line = {"uni": SHIRTS[player % 8], "name": name_of(player)}
            etree.SubElement(team, "player", line, gs=str(int(player in starters(game))))
    plays = etree.SubElement(root, "plays")
    periods = {
        n: etree.SubElement(plays, "period", number=str(n), time="10:00") for n in range(1, 5)
    }
    for period, clock, kind, player, other, _ in labelled_plays(game):
        for who, action, manner in xml_actions(kind, player, other):
            play = {"vh": "HV"[who // 8], "uni": SHIRTS[who % 8], "time": clock_text(clock, 600)}
            etree.SubElement(periods[period], "play", play, action=action, type=manner)
    return root


def assert_true_to_script(season, game, other_feed):
    """The counts are the scorekeeper's, and the stints are those read from another feed."""
    box = season.box.set_index("player").sort_index()
    for (player, count), total in game.counts.items():
        if player is not None:
            assert box.at[full_name(player), count] == total, (player, count)
    expected = other_feed.box.set_index("player").sort_index()
    assert box["plus_minus"].equals(expected["plus_minus"])
    scale = season.games["period_minutes"].item() * 60 / NBA_QUARTER
    # A clock that is scaled down loses up to a second at each substitution.
    assert (box["seconds"] - scale * expected["seconds"]).abs().max() < 10
    possessions = ["home_possessions", "away_possessions"]
    assert season.stints[possessions].equals(other_feed.stints[possessions])
