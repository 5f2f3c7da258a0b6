"""One file a format. Nothing outside this folder knows how a format is written.

Logs:          v2, v3 and live (with what they share in `nba`), and pages
               espn (with `espn_tables` and `espn_summary`) and college_xml, which share `college`
               fiba and euroleague
Shared steps:  moves (on and off in separate rows) and unstated (what a feed leaves unsaid)
Stint tables:  saved (with the rest of a season in `saved_season`) and authors
Beside them:   box_scores and dates

To add a log format, write a file whose `FEED` turns its rows into the event table (see `feed`),
and list it in `registry.FEEDS`; or, for JSON that is no plain table, its `split` in `JSON_FORMATS`.
"""
