"""The scripted game as FIBA LiveStats and the Euroleague write it, with its true box score."""

import json
from collections import Counter

from tests.playbyplay import scripted_game

FIRST_NAMES = ["Ann", "Bea", "Cora", "Dina", "Eva", "Fay", "Gia", "Hope"]
SURNAMES = ["Ash", "Birch", "Cedar", "Dogan", "Elm", "Fir", "Gum", "Holly"]
SURNAMES += ["Ivy", "Juniper", "Kauri", "Larch", "Maple", "Nutmeg", "Oak", "Pine"]
NAMES = [f"{first} {last}" for first, last in zip(2 * FIRST_NAMES, SURNAMES, strict=True)]
TEAMS = ["AAA", "BBB"]
QUARTERS = ["FirstQuarter", "SecondQuarter", "ThirdQuarter", "ForthQuarter", "ExtraTime"]
WORTH = {"frees made": 1, "twos made": 2, "threes made": 3}


class Game(scripted_game.Game):
    """`rows` are (period, clock, action, player, score), with every change of lineup logged."""

    def __init__(self, seed, overtimes=0):
        self.rows = []
        self.seconds = Counter()
        self.plus_minus = Counter()
        self.last_period = 4 + overtimes
        self.on = None
        super().__init__(seed)
        for period in range(5, self.last_period + 1):
            self.play_period(period)

    def play_period(self, period):
        self.period = period
        self.clock = 600 if period <= 4 else 300
        before = self.on
        self.on = [self.rng.sample(range(8), 5), self.rng.sample(range(8, 16), 5)]
        now = set(self.on[0] + self.on[1])
        if before is None:
            self.starters = now
        else:
            self.add_each("in", now - set(before[0] + before[1]))
            self.add_each("out", set(before[0] + before[1]) - now)
        side = period % 2
        while self.clock:
            self.clock -= 25
            self.seconds.update(dict.fromkeys(self.on[0] + self.on[1], 25))
            self.play_possession(side)
            side = 1 - side
        if period == self.last_period and self.score[0] == self.score[1]:
            self.shoot("twos", self.anyone(side), made=True)
        self.add_each("end", [None])

    def log(self, kind, player, other=None):
        for side, five in enumerate(self.on):
            sign = 1 if side == player // 8 else -1
            self.plus_minus.update(dict.fromkeys(five, sign * WORTH.get(kind, 0)))
        if kind == "rebound":
            kind = "offensive" if player // 8 == self.shooter // 8 else "defensive"
        if kind.endswith("missed"):
            self.shooter = player
        if kind != "violation":
            self.add_each("out" if kind == "sub" else kind, [player])
        if other is not None:
            second = {"sub": "in", "turnover": "steal", "made": "assist", "missed": "block"}
            self.add_each(second[kind.split()[-1]], [other])

    def add_each(self, action, players):
        for player in sorted(players):
            self.rows.append((self.period, self.clock, action, player, tuple(self.score)))

    def truth(self):
        """Seconds and plus-minus by name."""
        return {NAMES[who]: (time, self.plus_minus[who]) for who, time in self.seconds.items()}


def minutes(seconds):
    return f"{seconds // 60:02}:{seconds % 60:02}"


def fiba(game, names=NAMES, shirts=range(8), teams=(("AAA", "Alders"), ("BBB", "Beeches"))):
    actions = {"twos": "2pt", "threes": "3pt", "frees": "freethrow", "end": "period"}
    actions |= dict.fromkeys(["in", "out"], "substitution")
    actions |= dict.fromkeys(["offensive", "defensive"], "rebound")
    plays = [
        {
            "period": period if period <= 4 else period - 4,
            "periodType": "REGULAR" if period <= 4 else "OVERTIME",
            "gt": minutes(clock),
            "s1": score[0],
            "s2": score[1],
            "tno": 0 if player is None else 1 + player // 8,
            "pno": 0 if player is None else 1 + player % 8,
            "player": "" if player is None else names[player],
            "actionType": actions.get(action.split()[0], action),
            "subType": action,
            "success": int("missed" not in action),
        }
        for period, clock, action, player, score in game.rows
    ]
    squads = [{"code": code, "name": name, "pl": {}} for code, name in teams]
    for player, name in enumerate(names):
        first, family = name.split(" ", 1)
        squads[player // 8]["pl"][str(1 + player % 8)] = {
            "firstName": first,
            "familyName": family,
            "shirtNumber": str(shirts[player % 8]),
            "playingPosition": "G",
            "starter": int(player in game.starters),
            "sMinutes": minutes(game.seconds[player]),
        }
    rules = {"periodsMax": 4, "periodLengthREGULAR": 10, "periodLengthOVERTIME": 5}
    return {"tm": dict(zip("12", squads, strict=True)), "pbp": plays[::-1], **rules}


def euroleague_plays(game):
    codes = {"twos made": "2FGM", "threes made": "3FGM", "frees made": "FTM", "end": "EP"}
    codes |= {"twos missed": "2FGA", "threes missed": "3FGA", "frees missed": "FTA"}
    codes |= {"offensive": "O", "defensive": "D", "assist": "AS", "steal": "ST", "block": "FV"}
    codes |= {"turnover": "TO", "foul": "CM", "technical": "CMT", "in": "IN", "out": "OUT"}
    plays = []
    for period, clock, action, player, score in game.rows:
        elapsed = 600 * min(period, 4) + 300 * max(period - 4, 0) - clock
        is_play = player is not None
        plays.append(
            {
                "PERIOD": min(period, 5),
                "CODETEAM": (TEAMS[player // 8] if is_play else "").ljust(10),
                "PLAYER_ID": (f"P{player:06}" if is_play else "").ljust(10),
                "PLAYTYPE": codes[action],
                "PLAYER": listed_name(player) if is_play else None,
                "MINUTE": elapsed // 60 + (clock > 0 or not is_play),
                "MARKERTIME": minutes(clock) if is_play else "",
                "POINTS_A": score[0] if action in WORTH and score[0] else None,
                "POINTS_B": score[1] if action in WORTH and score[1] else None,
            }
        )
    return plays


def listed_name(player):
    return ", ".join(NAMES[player].upper().split()[::-1])


def euroleague_lines(game):
    return [
        {
            "Player_ID": f"P{player:06}   ",
            "IsStarter": int(player in game.starters),
            "Team": TEAMS[player // 8],
            "Dorsal": str(player % 8),
            "Player": listed_name(player),
            "Minutes": minutes(game.seconds[player]) if game.seconds[player] else "DNP",
        }
        for player in range(16)
    ]


def euroleague(game, phase="REGULAR SEASON"):
    """The three responses, by their names."""
    quarters = dict.fromkeys(QUARTERS)
    for play in euroleague_plays(game):
        quarter = QUARTERS[play.pop("PERIOD") - 1]
        quarters[quarter] = [*(quarters[quarter] or []), play]
    lines = euroleague_lines(game)
    return {
        "PlaybyPlay": quarters,
        "Boxscore": {
            "ByQuarter": [],
            "Stats": [{"PlayersStats": lines[:8]}, {"PlayersStats": lines[8:]}],
        },
        "Header": {"CodeTeamA": "AAA", "Date": "08/12/2022", "Phase": phase},
    }


def write(file, document):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(document))
    return file


def lines_of(season):
    """Seconds and plus-minus by name, in a season of one game."""
    return {row.player: (row.seconds, row.plus_minus) for row in season.box.itertuples()}


def counts_of(season, counts):
    """The counts that are not 0, as a game's own `counts` has them."""
    box = season.box.set_index(season.box["player"].map(NAMES.index))
    return {key: count for key, count in box[counts].stack().items() if count}


def true_counts(game):
    return {key: count for key, count in game.counts.items() if count and key[0] is not None}
