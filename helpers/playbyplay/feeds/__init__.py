"""One file a provider. Nothing outside this folder knows how a format is written.

nba           PlayByPlayV2 and V3, and the live feed
espn          tables of plays, box scores and schedules, and a game's summary
college_xml   StatCrew's file of a game
fiba          LiveStats' data.json
euroleague    the API's responses, and tables of them
authors       the talk's web pages, and its authors' stint table
saved         our own stint table and season
given         the dates, box scores and overrides that a user gives with any log

`registry` recognises each file, and gives its named `Parts`.
`feed` declares a `Feed`, and has the steps that the logs share on their way to the event table.

To add a format, write a `Feed` whose `translate` names each play and calls `feed.event_table`.
Then list it in `registry.TABLES`, or its parser in `registry.DOCUMENTS` or `registry.JSON_FORMATS`.
"""
