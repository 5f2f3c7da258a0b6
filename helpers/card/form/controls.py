"""What the form is built from: inputs, and HTML in which users' text stays text."""

import base64
import html
from collections.abc import Callable, Iterable, Sequence

import ipywidgets as widgets
import pandas as pd

STYLE = """<style>
.sixthman { max-width: 960px }
.sixthman .widget-html-content { line-height: 1.5; min-width: 0 }
.sixthman h3 { margin: 18px 0 4px }
.sixthman p { margin: 4px 0; overflow-wrap: anywhere }
.sixthman img { width: 860px; max-width: 100% }
.sixthman input[type=number] { width: 64px; flex: none }
.sixthman a, .sixthman summary { color: var(--jp-content-link-color); cursor: pointer }
.sixthman a { text-decoration: underline }
.sixthman table { border-collapse: collapse; margin: 6px 0 }
.sixthman th, .sixthman td {
  padding: 2px 16px 2px 0; text-align: left; border-bottom: 1px solid var(--jp-border-color2) }
.sixthman .hint { color: var(--jp-ui-font-color2) }
.sixthman .lead { font-size: 1.15em; font-weight: bold }
.sixthman .problem { padding: 6px 10px; border-left: 4px solid var(--jp-error-color1);
  background: var(--jp-rendermime-error-background) }
.sixthman .download { display: inline-block; margin: 6px 0; padding: 6px 18px; color: white;
  background: var(--jp-success-color0); font-weight: bold; text-decoration: none }
</style>"""
"""For whatever is inside a widget of the class sixthman. The colors follow JupyterLab's theme."""

OnChange = Callable[[], None]
LABEL_STYLE = {"description_width": "initial"}
"""Leaves room for the whole of a label, which would otherwise be cut short."""


# HTML


def paragraph(text: str, kind: str = "") -> str:
    """Text as a paragraph. `kind` is a class of `STYLE`."""
    return f'<p class="{kind}">{html.escape(text)}</p>'


def table(frame: pd.DataFrame, digits: int = 1) -> str:
    """A table's columns, without its index."""
    return frame.to_html(index=False, border=0, na_rep="", float_format=f"{{:.{digits}f}}".format)


def download_link(label: str, file_name: str, content: bytes, kind: str = "") -> str:
    """A link that holds the file itself, so that nothing is written until the browser saves it."""
    address = _data_address("application/octet-stream", content)
    name = html.escape(file_name)
    return f'<a class="{kind}" download="{name}" href="{address}">{html.escape(label)}</a>'


def image(png: bytes, description: str) -> str:
    """A picture, with the words that stand in for it."""
    return f'<img alt="{html.escape(description)}" src="{_data_address("image/png", png)}">'


def _data_address(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


# Inputs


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
