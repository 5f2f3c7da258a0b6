from .curve import Workload as Workload
from .curve import league_curve as league_curve
from .fit import fit_workload as fit_workload
