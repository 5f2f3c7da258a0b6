"""A card on the form: its summary, its download, its page, and what its limits cost."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import ipywidgets as widgets

from ...card import limit_costs, report
from ...card.result import Card
from ...plots.card.page import draw_page
from ..card_setup import PrintedCard
from ..display import png
from . import controls, markup
from .rule_inputs import LABELS

MAX_FILE_LETTERS = 80
SCREEN_DPI = 150
"""Enough for the page's small print."""
_PARAMETER = re.compile("|".join(rf"\b{name}\b" for name in LABELS if "_" in name))


class CardView:
    """Shows the card for the form as it now stands, or says why there is none."""

    def __init__(self) -> None:
        self._card: Card | None = None
        self.page = widgets.HTML()
        self.costs = widgets.HTML()
        self.costs_button = controls.button("What does each limit cost?", self._show_costs, "")
        self.widget = widgets.VBox([self.page, self.costs_button, self.costs])
        self.clear()

    def clear(self) -> None:
        """Take the card and its download away, since they no longer follow from the form."""
        prompt = "Press the button for a card that matches the form as it now stands."
        self.page.value = markup.paragraph(prompt, "hint")
        self._card = None
        self.costs.value = ""
        controls.set_visible(self.costs_button, False)

    def show(self, printed: PrintedCard) -> None:
        """Show a card, with the link that downloads its page."""
        card = printed.card
        headlines = [report.state_of_play(card)] if card.start else []
        headlines.append(report.summary(card))
        figure = draw_page(card, printed.heading).figure
        figure.set_dpi(SCREEN_DPI)
        parts = [
            *(markup.paragraph(line, "lead") for line in headlines),
            markup.download_link("Download the PDF", _file_name(printed), printed.pdf, "download"),
            markup.paragraph(" ".join(printed.notes), "hint"),
            markup.image(png(figure), "Who plays each minute, and who replaces whom"),
        ]
        self.page.value = "".join(parts)
        self._card = card
        controls.set_visible(self.costs_button, True)

    def _show_costs(self) -> None:
        card = self._card
        if card is None:  # The click was on its way when the form changed.
            return
        with reporting(self.costs, "Planning again without each limit…"):
            unit = "points" if card.in_points else "value"
            costs = limit_costs(card).reset_index().rename(columns={"gain": f"gain in {unit}"})
            lead = markup.paragraph(
                "What easing one limit would gain, with the others as they are:"
            )
            self.costs.value = lead + markup.table(costs, digits=2)


@contextmanager
def reporting(place: widgets.HTML, waiting: str) -> Iterator[None]:
    """Say that work is under way, and then, if it fails, why.

    JupyterLab would hide a widget's traceback in its log, and the form would seem to hang.
    """
    place.value = markup.paragraph(waiting, "hint")
    try:
        yield
    except (ValueError, OSError) as error:
        place.value = markup.paragraph(_in_the_forms_words(str(error)), "problem")
    except Exception as error:
        fault = f"This is a fault in sixthman, and not in your form: {error!r}."
        place.value = markup.paragraph(fault, "problem")


def _in_the_forms_words(sentence: str) -> str:
    """An error with the form's labels in place of the names of parameters."""
    labelled = _PARAMETER.sub(lambda name: f"“{LABELS[name[0]]}”", sentence)
    labelled = labelled.replace("”=", "” of ").replace("the parameter sheet", "“Sheet”")
    return re.sub(r" in now\b", "", labelled)


def _file_name(printed: PrintedCard) -> str:
    """Such as Rovers_vs_Harbour_3_May.pdf, in letters that any system takes."""
    words = re.findall(r"\w+", f"{printed.heading.title} {printed.heading.date}")
    stem = "_".join(words)[:MAX_FILE_LETTERS] or "card"
    return f"{stem}_replanned.pdf" if printed.card.start else f"{stem}.pdf"
