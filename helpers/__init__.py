"""The library behind the sixthman notebooks. `__init__.pyi` lists the public names."""

import lazy_loader

# Names load on first use, so a notebook pays only for the study it is about.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
