from .page import Heading as Heading
from .page import pdf as pdf
from .rivals import comparison as comparison
from .rotation import chart as chart
from .whole_league import cards_beside_real as cards_beside_real
