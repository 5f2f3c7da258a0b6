"""From play-by-play logs to the stint table. `read.py` runs these steps in this order:

files            open folders and archives
feeds/           cut each file into named parts, and turn the plays into the table of `events`
companions       add the box scores and facts that come with a log
cleaning         keep each log once and whole, in playing order
scoring          give each play its points, and say which possessions it ends
players          decide who each player is
overrides        add the user's corrections
oncourt          decide who is on court after every event
stints           cut the events into stints, the table that `schema` declares
boxscore         sum the stints and count the plays by player, and check the official minutes
whole_games      find the games that are there twice, in part or not at all
calendar         mend a mistyped year, and say where one season ends
seasons          give each game its site and rules, and make the `Season`

`mishaps` keeps a fault in one game from costing the others.
`cells` and `league_ids` convert the text that all formats have in common.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
