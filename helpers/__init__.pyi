from .fatigue.discounted import solve_discounted as solve_discounted
from .fatigue.game import Game as Game
from .fatigue.roster import Roster as Roster
from .fatigue.roster_file import read_roster as read_roster
from .playbyplay.boxscore import box_score as box_score
from .playbyplay.read import read_season as read_season
from .playbyplay.read import read_stints as read_stints
from .workbook import Workbook as Workbook
