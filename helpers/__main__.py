"""`python -m helpers run` is `sixthman run`."""

from .cli import main

raise SystemExit(main())
