"""What a user is told about how well a season's log could be read, and what it leaves open."""

import shlex

from ..playbyplay.schema import COUNTS, Season
from ..season import forecast
from .book import Workbook
from .display import plain
from .downloads import SIMULATED
from .seasons import CORRECTIONS

NEEDS_A_LOOK = ("guessed", "left out")
MOST_SHOWN = 5
FEWEST_GAMES = 10
"""With fewer games than this, a team's stints hardly move its players' ratings apart."""


def report_season(book: Workbook, season: Season) -> None:
    """Show the games read and a summary of the quality table. A user's own run keeps all of it."""
    dates = season.stints.drop_duplicates("game_id")["date"]
    book.say(f"Games read: {len(dates):,}, in {len(season.stints):,} stints.")
    undated = dates.isna().sum()
    if undated and len(dates) > 1:
        book.note(
            f"{undated:,} of the {len(dates):,} games have no date. They are put in order by "
            "their ids and their players; the parameter dates would settle it."
        )
    if season.box[COUNTS].isna().any(axis=1).all():
        book.note(
            "The log has no box-score counts, so ratings rest on minutes and margins alone. "
            "Play-by-play gives better ones."
        )
    if season.quality.empty:
        book.say("Nothing had to be inferred, repaired or left out.")
        return
    book.table(season.quality.groupby(["status", "issue"]).size().rename("cases"))
    unsure = season.quality[season.quality["status"].isin(NEEDS_A_LOOK)]
    if len(unsure):
        first = f"The first of the {len(unsure):,} cases that were guessed or left out:"
        book.say(first if len(unsure) > MOST_SHOWN else "This was guessed or left out:")
        book.table(unsure.head(MOST_SHOWN).astype("str").fillna(""))
    if not book.is_study:
        book.keep_table(season.quality, "season_quality", index=False)


def report_coverage(book: Workbook, season: Season, team: str) -> None:
    """Say whether the games are a league's or one team's, and so what its ratings are against."""
    games = season.stints.drop_duplicates("game_id")
    followed = forecast.followed_team(games)
    pooled = forecast.pooled_teams(games)
    if followed is not None:
        book.say(
            f"These games follow {plain(followed)}. The rest of its league is unseen, so "
            f"**average means the average of the {len(pooled)} other teams here**. The same "
            "players would be rated lower against a stronger schedule. Nor can the games tell its "
            "good offense from their bad defense, so its edge is split about evenly."
        )
    elif len(pooled):
        book.say(
            f"Teams that are hardly seen, and so pooled: {len(pooled)}. Average means the average "
            "of all who are in these games, which need not be the league's."
        )
    leagues = season.games["league"].value_counts()
    if len(leagues) > 1:
        counted = ", ".join(f"{count} {league}" for league, count in leagues.items())
        book.note(f"The games are of several leagues, but are rated as one: {counted}.")
    own_games = forecast.games_by_team(games)[team]
    if own_games < FEWEST_GAMES:
        book.note(
            f"{team} is in only {own_games} of the games. Its players' ratings are mostly a first "
            "guess from their minutes and counts."
        )
    if neutral_games := season.games["neutral"].sum():
        book.say(f"Games on a neutral court: {neutral_games}.")


def card_command(book: Workbook, season: Season, team: str) -> str:
    """The command that makes the team's card from this run's games."""
    given = {name: book.parameters[name] for name in ("season", *CORRECTIONS) if name in book.files}
    options = {"season": SIMULATED if book.simulated else "FOLDER", **given}
    if forecast.followed_team(season.stints.drop_duplicates("game_id")) != team:
        options["team"] = team
    words = [f"-p {name} {shlex.quote(str(value))}" for name, value in options.items()]
    return " ".join(["sixthman run your_team", *words])
