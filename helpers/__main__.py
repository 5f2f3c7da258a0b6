"""`python -m helpers run` is `sixthman run`."""

from .workbook.cli import main

raise SystemExit(main())
