"""From play-by-play logs to the stint table. `read.py` runs these steps in this order:

files            open folders and archives
feeds/           cut each file into named parts, and turn the plays into the table of `events`
companions       add the box scores and facts that come with a log, and lasting ids from `identity`
cleaning         keep each log once and whole, in playing order
scoring          give each play its points
spellings        join the spellings of one player's name
identify         find the id of a player whom a log only names
oncourt          find each period's starters, and follow the substitutions from there
carried          follow them from tip-off instead, where they make one unbroken chain
late_substitutions  move back a substitution that the box score shows was logged late
repair           correct the periods in which the log contradicts itself
unmentioned      fill in a player who went through a period without an event
stints           cut the events into stints, the table that `schema` declares
possessions      find the event that ends each possession, for `stints` to credit
counts           count each player's shots, rebounds, assists and so on
whole_games      find the games that are there twice, in part or not at all
calendar         mend a mistyped year, and say where one season ends
seasons          give each game its site and rules, and make the `Season`

`official` and `overrides` bring in box scores and the user's corrections.
`boxscore` sums stints by player.
`mishaps` keeps a fault in one game from costing the others.
`cells` and `league_ids` convert the text that all formats have in common.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
