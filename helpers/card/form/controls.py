"""What the form is built from: inputs, and HTML in which users' text stays text."""

import base64
import html
import io
import time
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import count
from threading import Thread
from typing import Any

import ipywidgets as widgets
import pandas as pd
from matplotlib.figure import Figure

from ...checks import listed

STYLE = """<style>
.sixthman { max-width: 860px; overflow: visible }
.sixthman .widget-html-content { line-height: 1.5; min-width: 0 }
.sixthman p { margin: 4px 0; overflow-wrap: anywhere }
.sixthman img { max-width: 100% }
.sixthman summary { color: var(--jp-content-link-color); cursor: pointer }
.sixthman details { overflow-x: auto }
.sixthman table { border-collapse: collapse; margin: 6px 0 }
.sixthman th, .sixthman td { padding: 3px 10px 3px 0; text-align: left; vertical-align: top;
  border-bottom: 1px solid var(--jp-border-color2) }
.sixthman .widget-tab-contents { padding: 10px 6px !important }
.sixthman .lm-TabBar-tab { min-width: 0 !important }
.sixthman .widget-gridbox > *, .sixthman .widget-checkbox, .sixthman .widget-textarea {
  width: auto }
.sixthman .widget-inline-hbox > .widget-label { width: auto; text-align: left }
.sixthman .fields { grid-template-columns: repeat(auto-fill, minmax(250px, 1fr)); gap: 2px 24px }
.sixthman .fields .widget-inline-hbox > .widget-label { min-width: 50% }
.sixthman .fields select, .sixthman .fields input { width: 0 }
.sixthman .ticks { grid-template-columns: repeat(auto-fill, minmax(140px, 1fr)) }
.sixthman .scorebook { grid-template-columns: minmax(0, 200px) 72px 72px }
.sixthman .widget-button, .sixthman .widget-upload {
  width: max-content; height: 36px; margin: 6px 2px }
.sixthman .widget-hbox { flex-wrap: wrap; column-gap: 8px }
.sixthman .widget-hbox .widget-inline-hbox { width: auto }
.sixthman .widget-hbox input[type=number] { width: 56px; flex: none }
.sixthman .widget-hbox select { width: auto; max-width: 200px }
.sixthman .hint { color: var(--jp-ui-font-color2) }
.sixthman .label { margin-top: 10px; font-weight: bold }
.sixthman .lead { font-size: 1.15em; font-weight: bold }
.sixthman .problem { padding: 6px 10px; border-left: 4px solid var(--jp-error-color1);
  background: var(--jp-rendermime-error-background) }
.sixthman .stopped { position: fixed; inset: 0; z-index: 9; margin: 0; padding: 16px;
  background: linear-gradient(#b71c1c 120px, #fff8 120px); color: white; font-size: 16px;
  visibility: hidden; animation: sixthman-stopped 0s 8s forwards }
@keyframes sixthman-stopped { to { visibility: visible } }
</style>"""
"""For whatever is inside a widget of the class sixthman. The colors follow JupyterLab's theme."""

SECONDS_BETWEEN_BEATS = 2
STOPPED = (
    "This form has stopped, and your team was saved up to then. "
    "Reload the page, or type “sixthman form” again. In JupyterLab, run all cells."
)

OnChange = Callable[[Any], None]
"""Is given an input's new value."""


# HTML


def paragraph(text: str, kind: str = "") -> str:
    """Text as a paragraph. `kind` is a class of `STYLE`."""
    return f'<p class="{kind}">{html.escape(text)}</p>'


def table(frame: pd.DataFrame) -> str:
    """A table's columns, without its index."""
    return frame.to_html(index=False, border=0, na_rep="", float_format="{:.1f}".format)


def folded(title: str, content: str) -> str:
    """HTML that shows once its title is clicked."""
    return f"<details><summary>{title}</summary>{content}</details>"


def picture(figure: Figure, description: str) -> str:
    """A figure, with the words that stand in for it."""
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=150)
    content = base64.b64encode(png.getvalue()).decode()
    return f'<img alt="{description}" src="data:image/png;base64,{content}">'


def download(place: widgets.HTML, file_name: str, pdf: bytes) -> None:
    """Have the browser save a file, and leave no link on the page that could go out of date.

    A widget's scripts do not run, so the link is clicked by a picture that fails to load.
    """
    content = base64.b64encode(pdf).decode()
    link = f'download="{html.escape(file_name)}" href="data:application/pdf;base64,{content}"'
    place.value = f'<a hidden {link}><img src="data:," onerror="this.parentNode.click()"></a>'
    place.value = ""


def start_heartbeat(place: widgets.HTML) -> None:
    """Cover the form once its kernel is gone, as widgets look just the same without one.

    `STYLE` shows the cover after a few seconds, and each beat replaces it before that.
    """

    def beat() -> None:
        for number in count():
            place.value = f'<p class="stopped" data-beat="{number}">{STOPPED}</p>'
            time.sleep(SECONDS_BETWEEN_BEATS)

    Thread(target=beat, daemon=True).start()


# Inputs. Most take a label, the present value, and what to call with each new one.


def watched(widget: widgets.Widget, on_change: OnChange) -> widgets.Widget:
    """The same input, which now reports each new value."""
    widget.observe(lambda change: on_change(change.new), "value")
    return widget


def button(label: str, on_click: Callable[[], None], style: str = "") -> widgets.Button:
    """A button. Its `style` is "primary" if it is the one to press next."""
    made = widgets.Button(description=label, button_style=style)
    made.on_click(lambda _button: on_click())
    return made


def menu(label: str, value: Any, on_change: OnChange, options: Mapping[str, Any]) -> widgets.Widget:
    """A choice among {text: value}. A value that was written into the file by hand joins them."""
    if value not in options.values():
        options = {**options, str(value): value}
    # Given the value None, a menu would show no choice at all.
    index = list(options.values()).index(value)
    return watched(widgets.Dropdown(description=label, options=options, index=index), on_change)


def tick(label: str, is_ticked: object, on_change: OnChange) -> widgets.Checkbox:
    """A box to tick."""
    shown = label.replace("$", r"\$")  # A pair of dollar signs would be set as mathematics.
    return watched(widgets.Checkbox(bool(is_ticked), description=shown, indent=False), on_change)


def ticks(label: str, typed: object, on_change: OnChange, names: Iterable[str]) -> widgets.Box:
    """A box for each player. One who has left the roster keeps a box while it is ticked."""

    def report(_value: bool) -> None:
        on_change([name for name, box in boxes.items() if box.value])

    ticked = listed(typed)
    boxes = {name: tick(name, name in ticked, report) for name in dict.fromkeys([*names, *ticked])}
    return widgets.VBox([words(label, "label"), grid("ticks", boxes.values())])


def growing(
    label: str, items: Iterable[Any] | None, on_change: OnChange, row: Callable[..., widgets.Widget]
) -> widgets.Box:
    """A `row` of inputs for each item, and a button that adds a row. Empty items are left out."""
    values: dict[int, Any] = {}

    def change(place: int, item: Any) -> None:
        values[place] = item
        on_change(list(filter(None, values.values())))

    def add(item: Any = ()) -> None:
        place = len(values)
        values[place] = item
        box.children += (row(label, item, partial(change, place)),)

    box = widgets.VBox([button(f"Add: {label.lower()}", add)])
    for item in items or ():
        add(item)
    return box


def words(text: str, kind: str = "") -> widgets.HTML:
    """Text that nobody edits."""
    return widgets.HTML(paragraph(text, kind))


def grid(kind: str, cells: Iterable[widgets.Widget]) -> widgets.GridBox:
    """Widgets in rows, under as many columns as `STYLE` gives the class `kind`."""
    return widgets.GridBox(list(cells)).add_class(kind)
