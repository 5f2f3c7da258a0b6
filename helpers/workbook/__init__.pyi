from .book import Workbook as Workbook
from .display import plain as plain
from .history import betting_lines as betting_lines
from .history import nba_history as nba_history
from .history import with_moneyline as with_moneyline
from .seasons import is_talks_season as is_talks_season
from .seasons import previous_season_of as previous_season_of
from .seasons import season_of as season_of
