"""The one reader of users' tables, and the one writer.

`read_tables` finds the tables of a known `Layout` in CSV, xlsx, JSON, parquet or a DataFrame, and
gives their columns as text. A `Sheet` turns that text into numbers, minutes and dates, with errors
that name the file, the row and the column.
"""

from .layout import Layout, Place, Table, key
from .printed import printed_path, printed_table
from .read import (
    Content,
    NearlyATable,
    NoSuchTable,
    file_bytes,
    parse_json,
    read_sheets,
    read_tables,
)
from .sheet import Sheet, each, tidy
from .text import decode
from .write import csv_bytes, replacing, unguarded

__all__ = [
    "Content",
    "Layout",
    "NearlyATable",
    "NoSuchTable",
    "Place",
    "Sheet",
    "Table",
    "csv_bytes",
    "decode",
    "each",
    "file_bytes",
    "key",
    "parse_json",
    "printed_path",
    "printed_table",
    "read_sheets",
    "read_tables",
    "replacing",
    "tidy",
    "unguarded",
]
