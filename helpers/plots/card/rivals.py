"""A treadmill roster's card beside other plans."""

from matplotlib.figure import Figure

from ...card.monitors import Comparison
from .. import theme


def comparison(plans: Comparison, title: str) -> Figure:
    """A bar for the expected total of each plan."""
    figure, axes = theme.subplots(size=(7.5, 2.4))
    colors = plans.totals.index.map(theme.POLICY_COLORS)
    bars = axes.barh(plans.table.index, plans.table, color=colors)
    axes.bar_label(bars, fmt="%.1f", padding=3)
    axes.set(title=title, xlabel="Expected value in a game (not points)")
    axes.margins(x=0.08)
    return figure
