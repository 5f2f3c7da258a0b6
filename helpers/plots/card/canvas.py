"""A surface for text and boxes, measured in points from its top left corner.

A page of small print has hundreds of pieces of text. Placing them directly is many times faster
than letting matplotlib lay out axes and ticks around them.
"""

import io
from collections.abc import Iterable, Sequence
from typing import Any

import matplotlib as mpl
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.transforms import Affine2D

from .. import theme
from . import lettering

POINTS_PER_INCH = 72
CAPITAL_HEIGHT = 0.73
"""As a share of the font size."""

Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""


class Canvas:
    """A figure of `width` by `height` points, on which y grows downwards."""

    def __init__(self, width: float, height: float) -> None:
        self.figure = Figure(figsize=(width / POINTS_PER_INCH, height / POINTS_PER_INCH))
        to_inches = Affine2D().translate(0, -height).scale(1, -1).scale(1 / POINTS_PER_INCH)
        self._transform = to_inches + self.figure.dpi_scale_trans

    def text(
        self,
        x: float,
        middle: float,
        text: str,
        size: float,
        *,
        bold: bool = False,
        color: str = theme.INK,
        align: str = "left",
    ) -> None:
        """Write one line, with its capitals centred on the height `middle`."""
        self.figure.text(
            x,
            middle + size * CAPITAL_HEIGHT / 2,
            lettering.drawable(text),
            font=lettering.font(text, size, bold),
            color=color,
            ha=align,
            parse_math=False,
            transform=self._transform,
        )

    def boxes(self, boxes: Iterable[Box], color: str) -> None:
        """Fill rectangles. Like lines, they cover whatever was drawn before, except text."""
        corners = [
            [(left, top), (right, top), (right, bottom), (left, bottom)]
            for left, top, right, bottom in boxes
        ]
        self._add(PolyCollection(corners, facecolor=color, linewidth=0))

    def lines(self, ends: Sequence[Box], color: str, width: float, style: Any = "-") -> None:
        """Draw a line from the top left of each box to its bottom right."""
        segments = [[(left, top), (right, bottom)] for left, top, right, bottom in ends]
        self._add(LineCollection(segments, color=color, linewidth=width, linestyle=style))

    def _add(self, shapes: PolyCollection | LineCollection) -> None:
        shapes.set(transform=self._transform, zorder=1)
        self.figure.add_artist(shapes)

    def pdf(self) -> bytes:
        """The canvas as a file. It has no date or version, so equal pages make equal files."""
        file = io.BytesIO()
        metadata = {"CreationDate": None, "Creator": None, "Producer": None}
        # Type 42 is TrueType, which prints and searches best. Type 3 can hold any other font.
        families = {family for text in self.figure.texts for family in text.get_fontfamily()}
        font_type = 42 if families == {lettering.FONT} else 3
        with mpl.rc_context({"pdf.fonttype": font_type}):
            self.figure.savefig(file, format="pdf", metadata=metadata)
        return file.getvalue()
