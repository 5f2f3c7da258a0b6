"""Simulated games: the vectorized simulator beside the talk's alarm-clock loop."""

import numpy as np

from helpers.season import find_spells, fit_talk
from helpers.workbook import downloads
from helpers.workbook.cache import load_season

from .timing import best_seconds


def alarm_clock_game(
    rates: np.ndarray, starts: np.ndarray, game_seconds: float, rng: np.random.Generator
) -> np.ndarray:
    """(units,) seconds in one game, from one team's dense rate matrix, by the talk's own loop.

    This is the slow reference against which the fast simulator is tested and timed.
    """
    seconds = np.zeros(len(rates))
    clock = 0.0
    unit = rng.choice(len(rates), p=starts)
    while clock < game_seconds:
        successors = np.flatnonzero(rates[unit] > 0).tolist()
        alarms = {other: rng.exponential(1 / rates[unit, other]) for other in successors}
        first_to_ring = min(alarms, key=alarms.__getitem__, default=unit)
        wait = alarms.get(first_to_ring, np.inf)
        seconds[unit] += min(wait, game_seconds - clock)
        clock += wait
        unit = first_to_ring
    return seconds


def main(season: str | None = None, loop_runs: int = 50, runs: int = 8200) -> None:
    """Print both speeds. The default `runs` is the talk's: 100 for each of a team's 82 games."""
    stints = load_season(season or downloads.fetch(downloads.PAGES)).stints
    model = fit_talk(find_spells(stints))
    chain = model.chain
    teams = chain.units.teams
    rng = np.random.default_rng(0)
    team_units = [chain.units.of(team) for team in teams]
    team_rates = [chain.rates[units][:, units].toarray() for units in team_units]

    def loop() -> list[float]:
        scores = []
        for units, rates in zip(team_units, team_rates, strict=True):
            for _ in range(loop_runs):
                seconds = alarm_clock_game(rates, chain.starts[units], chain.game_seconds, rng)
                scores.append(seconds @ model.beta[units])
        return scores

    slow = len(teams) * loop_runs / best_seconds(loop)
    fast = len(teams) * runs / best_seconds(lambda: model.scores(teams, runs))
    print(f"Alarm-clock loop: {slow:,.0f} team-games a second")
    print(f"Vectorized: {fast:,.0f} team-games a second, {fast / slow:.0f}× the loop")


if __name__ == "__main__":
    main()
