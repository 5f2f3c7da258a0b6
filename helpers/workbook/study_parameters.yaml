# Each notebook's parameters as released. Only a run with exactly these may write among the study's
# results. A test compares them with the notebooks' own cells.
00_start_here:
  out: null
17_history:
  seed: 0
  out: null
01_read_play_by_play:
  season: null
  dates: null
  box_scores: null
  overrides: null
  game: null
  out: null
02_fit_substitution_chain:
  season: null
  dates: null
  box_scores: null
  overrides: null
  team: null
  seed: 0
  out: null
03_rate_lineups:
  season: null
  dates: null
  box_scores: null
  overrides: null
  penalty: null
  team: null
  out: null
04_predict_playoffs:
  season: null
  dates: null
  box_scores: null
  overrides: null
  penalty: null
  pairings: null
  absent: null
  team: null
  opponent: null
  seed: 0
  out: null
05_vary_the_talks_choices:
  season: null
  dates: null
  box_scores: null
  overrides: null
  seed: 0
  out: null
06_value_players:
  weights: {"offense": 0.4, "defense": 0.4, "experience": 0.2}
  seed: 0
  out: null
07_model_endurance:
  defense_mix: [0.25, 0.25, 0.25, 0.25]
  discount: 0.9
  out: null
08_solve_toy_games:
  discount: 0.9
  defense_mix: null
  seed: 0
  out: null
09_solve_eight_players:
  discount: 0.9
  defense_mix: null
  search: false
  seed: 0
  out: null
10_time_the_solver:
  discount: 0.9
  tolerance: null
  out: null
11_scorecard:
  season: null
  dates: null
  box_scores: null
  overrides: null
  out: null
12_solve_the_real_game:
  periods: 2
  minutes: 20
  max_swaps: 1
  defense_mix: null
  most_players: 10
  seed: 0
  out: null
13_backtest_forecasts:
  season: null
  dates: null
  box_scores: null
  overrides: null
  start: null
  seed: 0
  out: null
14_simulate_rotations:
  season: null
  dates: null
  box_scores: null
  overrides: null
  team: null
  opponent: null
  absent: null
  fit_share: 0.667
  foul_limit: 6
  runs: 10
  seed: 0
  out: null
15_your_team:
  roster: null
  sheet: null
  weights: null
  season: null
  dates: null
  box_scores: null
  overrides: null
  team: null
  absent: []
  current_rotation: null
  league: null
  opponent: null
  opponent_margin: null
  opponents: {}
  date: null
  periods: null
  minutes: null
  on_court: null
  break_minutes: null
  quarter_break_minutes: null
  timeouts: null
  min_stint: null
  max_stint: null
  min_rest: null
  max_minutes: null
  max_substitutions: null
  max_stoppages: null
  max_swaps: null
  windows: null
  equal_time: null
  each_half: null
  positions: null
  starters: null
  closers: []
  closing_minutes: 2
  together: []
  apart: []
  always_one_of: []
  out_until_halftime: []
  advice: true
  now: null
  played: null
  waive_min_minutes: false
  defense_mix: null
  monitored_players: 9
  time_error: 0.25
  seed: 0
  out: null
16_your_season:
  season: null
  dates: null
  box_scores: null
  overrides: null
  previous: null
  team: null
  opponent: null
  lineup: null
  absent: null
  returning: null
  moves: null
  rosters: null
  minutes: null
  newcomers: null
  pairings: null
  schedule: null
  injured: null
  out: null
18_measure_fatigue:
  season: null
  dates: null
  box_scores: null
  overrides: null
  invented_seasons: 12
  rating_gap: 6
  seed: 0
  out: null
20_compare_cards:
  season: null
  dates: null
  box_scores: null
  overrides: null
  out: null
