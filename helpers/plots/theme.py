"""The one look that every figure shares: Okabe and Ito's colour-blind-safe palette."""

import matplotlib as mpl
from matplotlib.axis import Axis
from matplotlib.rcsetup import cycler

BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
PURPLE = "#CC79A7"
SKY = "#56B4E9"
RED = "#D55E00"
GREY = "#7F7F7F"
LIGHT = "#E8E8E8"
INK = "#222222"
PALETTE = [BLUE, ORANGE, GREEN, PURPLE, SKY, RED, GREY]
POLICY_COLORS = {
    "ADP": BLUE,
    "Greedy": ORANGE,
    "Rotation": GREEN,
    "Optimum": PURPLE,
    "Card": RED,
    "Free card": SKY,
    "Best five": GREY,
}
SEQUENTIAL = "Blues"
PHONE_INCHES = 5
"""The widest figure whose labels can be read on a phone."""

mpl.rcParams.update(
    {
        "axes.prop_cycle": cycler(color=PALETTE),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlelocation": "left",
        "axes.titlesize": 11,
        "figure.constrained_layout.use": True,
        "figure.dpi": 130,
        "figure.figsize": (7.5, 4),
        "figure.titlesize": 12,
        "font.size": 10,
        "image.cmap": SEQUENTIAL,
        "legend.frameon": False,
        # Players' names are users' text: "$x$" must not turn into mathematics.
        "text.parse_math": False,
    }
)


def plain_log_ticks(*axes: Axis) -> None:
    """Label logarithmic axes with plain numbers; the default labels need mathematical text."""
    for axis in axes:
        axis.set_major_formatter("{x:,.10g}")
        axis.set_minor_formatter(mpl.ticker.NullFormatter())
