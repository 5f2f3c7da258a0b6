"""Where one season ends and the next begins, and which dates have a mistyped year.

Nothing here knows a month, so a league may play in summer or in either hemisphere.
"""

from collections.abc import Hashable
from itertools import pairwise

import numpy as np
import pandas as pd

from .boxscore import appearances
from .league_ids import LEAGUE_GAME_ID, id_order, in_playing_order, season_years
from .schema import Report

LONG_BREAK_DAYS = 60
"""A season never ends in a shorter break."""
LONGEST_BREAK_DAYS = 150
"""No season outlasts a longer one. The NBA's pause in 2020 was of 141 days."""
SOONEST_NEXT_OPENING = 290
"""In days from a season's opening. The NBA resumed 2019-20 after 282, and opened 2021-22 only 301
days after 2020-21."""
SAME_SQUADS_AFTER_BREAK = (0.7, 0.82)
"""After the shortest and the longest break in a season, at least this share of the play falls to
players who were on their team before it. An NBA summer leaves about 0.7, and 2020's pause 0.96."""
SAME_SQUADS_IN_SEASON = 0.85
"""The same share, for a game that is set against the rest of its own season."""

YEAR_DAYS = 365
FAR_DAYS = 215
"""A date that is no further from the middle of a season would be outside it in any other year."""
LONGEST_OFF_SEASON_DAYS = 335
"""A date that leaps further from those listed near it is a slip, wherever it lands."""
OPENING_DRIFT_DAYS = 21
"""A season opens no later in the year than this after the last one did."""
FEW_SLIPS = 4
"""So many dates may be mistyped, or one in `GAMES_PER_SLIP`, but never over a quarter of them.
More than that are another season's."""
GAMES_PER_SLIP = 50


def day_numbers(dates: pd.Series) -> pd.Series:
    """Dates as days since 1970, or NaN where they are missing."""
    return (dates - pd.Timestamp(0)).dt.days


def is_off_season(opening: float, last: float, resumed: float) -> bool:
    """Whether, by the days alone, a season played from `opening` to `last` is over by `resumed`."""
    has_year_turned = resumed - opening >= SOONEST_NEXT_OPENING
    return resumed - last > (LONG_BREAK_DAYS if has_year_turned else LONGEST_BREAK_DAYS)


def opening_days(stints: pd.DataFrame, day: pd.Series) -> pd.Series:
    """For each stint, given the number of its `day`, the day on which its season opened.

    A season ends only in a long break. The league's ids say whether it did. Under other ids, it did
    if that break `is_off_season`, or if the teams come back from it with other players.
    """
    opening = pd.Series(day.min(), day.index)
    for last, resumed in pairwise(np.unique(day)):
        gap = resumed - last
        if gap > LONG_BREAK_DAYS:
            before = stints[day.between(opening.max(), last)]
            after = stints[day.between(resumed, resumed + LONG_BREAK_DAYS)]
            is_over = is_off_season(opening.max(), last, resumed)
            share = np.interp(gap, (LONG_BREAK_DAYS, LONGEST_BREAK_DAYS), SAME_SQUADS_AFTER_BREAK)
            # Once the days say that it is over, only the ids can say otherwise.
            if not _is_same_season(after, before, np.inf if is_over else share):
                opening[day >= resumed] = resumed
    return opening


def mend_years(stints: pd.DataFrame, report: Report) -> pd.DataFrame:
    """The stints, with each game whose year is mistyped moved into its season, as doubtful."""
    if not (stints["date"].max() - stints["date"].min()).days > FAR_DAYS:
        return stints
    by_id = stints.drop_duplicates("game_id").sort_values("game_id", key=id_order)
    meant = mistyped_years(by_id.set_index("game_id")["date"].dropna())
    date = stints["game_id"].map(meant)
    is_slip = date.notna()
    if not meant or not _is_same_season(stints[is_slip], stints[~is_slip], SAME_SQUADS_IN_SEASON):
        return stints
    detail = stints["date"].dt.strftime("%F is taken to be ") + date.dt.strftime("%F")
    report.add(stints[["game_id"]][is_slip], "doubtful", "year mistyped", detail)
    return in_playing_order(stints.assign(date=stints["date"].mask(is_slip, date)))


def mistyped_years(dates: pd.Series) -> dict[Hashable, pd.Timestamp]:
    """By label, what was meant by the few dates that are a year from those listed near them."""
    most = np.clip(len(dates) // GAMES_PER_SLIP, FEW_SLIPS, len(dates) // 4)
    day = day_numbers(dates)
    # Even at either end, this window has more sound dates than slips.
    leap = day - day.rolling(4 * most + 1, min_periods=1, center=True).median()
    years = round(leap / YEAR_DAYS)
    # A shorter leap is enough for a stray: a date that has few others near it. A new season's first
    # games are just as few, but none listed after them goes back, and they are not in mid-season.
    near = np.searchsorted(np.sort(day), [day - LONG_BREAK_DAYS, day + LONG_BREAK_DAYS])
    is_out_of_turn = day.cummax() - day[::-1].cummin() > FAR_DAYS
    sound = day[leap.abs() <= FAR_DAYS]
    opening = sound[sound > sound.max() - SOONEST_NEXT_OPENING].min()
    is_mid_season = (day - YEAR_DAYS * years).between(opening + OPENING_DRIFT_DAYS, sound.max())
    is_stray = (is_out_of_turn | is_mid_season) & (near[1] - near[0] <= most)
    slips = years[leap.abs() > np.where(is_stray, FAR_DAYS, LONGEST_OFF_SEASON_DAYS)]
    meant = {game: dates[game] - pd.DateOffset(years=off) for game, off in slips.items()}
    return meant if len(meant) <= most else {}


def _is_same_season(some: pd.DataFrame, others: pd.DataFrame, least_share: float) -> bool:
    """Whether some stints belong to a season of the `others`. The league's ids say so outright.

    Under other ids, the `least_share` of their places on court must go to players whom the others
    have on the same team. A team that the others lack says nothing.
    """
    if pd.concat([some, others])["game_id"].str.fullmatch(LEAGUE_GAME_ID).all():
        # Most games decide, so that a slip which could not be mended parts no season.
        return season_years(some["game_id"]).isin(season_years(others["game_id"])).mean() > 0.5
    known = appearances(others).drop_duplicates(["team", "player_id"])
    seen = appearances(some)
    has_stayed = (seen["team"] + seen["player_id"]).isin(known["team"] + known["player_id"])
    return has_stayed[seen["team"].isin(known["team"].unique())].mean() >= least_share
