"""HTML for the form, in which users' text stays text."""

import base64
import html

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
