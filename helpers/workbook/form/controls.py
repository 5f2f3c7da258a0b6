"""The inputs that the form is built from."""

from collections.abc import Callable, Iterable, Sequence

import ipywidgets as widgets

from .markup import paragraph

OnChange = Callable[[], None]
LABEL_STYLE = {"description_width": "initial"}
"""Leaves room for the whole of a label, which would otherwise be cut short."""


def watch(on_change: OnChange, *inputs: widgets.Widget) -> None:
    """Call `on_change` whenever one of the inputs takes another value."""
    for each in inputs:
        each.observe(lambda _change: on_change(), "value")


def button(label: str, on_click: OnChange, style: str = "primary") -> widgets.Button:
    """A button as wide as its label."""
    layout = {"width": "max-content", "min_width": "160px"}
    made = widgets.Button(description=label, button_style=style, layout=layout)
    made.on_click(lambda _button: on_click())
    return made


def tick(label: str = "") -> widgets.Checkbox:
    """An empty box to tick."""
    shown = label.replace("$", r"\$")  # A pair of dollar signs would be set as mathematics.
    return widgets.Checkbox(description=shown, indent=False, layout={"width": "auto"})


def number(most: float, label: str = "", whole: bool = True) -> widgets.Widget:
    """A box for a number from 0 to `most`, which reports each key as it is pressed."""
    kind = widgets.BoundedIntText if whole else widgets.BoundedFloatText
    layout = {"width": "max-content"}
    return kind(
        max=most, description=label, continuous_update=True, layout=layout, style=LABEL_STYLE
    )


def words(text: str, kind: str = "") -> widgets.HTML:
    """Text that nobody edits."""
    return widgets.HTML(paragraph(text, kind))


def row(*children: widgets.Widget) -> widgets.HBox:
    """Widgets side by side, which go on to another line if the window is narrow."""
    return widgets.HBox(children, layout={"flex_flow": "row wrap", "grid_gap": "0 12px"})


def grid(columns: str, cells: Iterable[widgets.Widget] = ()) -> widgets.GridBox:
    """Widgets in rows, under columns whose widths are given as CSS gives them."""
    layout = {"grid_template_columns": columns, "grid_gap": "0 10px", "align_items": "center"}
    return widgets.GridBox(list(cells), layout=layout)


def set_visible(widget: widgets.Widget, is_visible: bool) -> None:
    """Show a widget, or take it off the page."""
    widget.layout.display = None if is_visible else "none"


class Ticks:
    """A box to tick for each player. A tick stays when a corrected roster is read."""

    def __init__(self, on_change: OnChange, labelled: bool = False) -> None:
        self.boxes: dict[str, widgets.Checkbox] = {}
        """By name, for the players of the present roster."""
        self._made: dict[str, widgets.Checkbox] = {}
        self._on_change = on_change
        self._labelled = labelled

    def list_players(self, names: Sequence[str]) -> None:
        """Have a box for each of these players, and for no other."""
        for name in names:
            if name not in self._made:
                self._made[name] = tick(name if self._labelled else "")
                watch(self._on_change, self._made[name])
        self.boxes = {name: self._made[name] for name in names}

    @property
    def ticked(self) -> list[str]:
        """The players who are ticked, in the roster's order."""
        return [name for name, box in self.boxes.items() if box.value]
