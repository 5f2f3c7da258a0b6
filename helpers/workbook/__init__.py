"""What notebooks show and save through, and the command that runs them.

book         `Workbook`, the one object that a notebook talks to
display      how figures, tables and links look
parameters   a run's settings, its input files, and whether they are the study's own
ranges       what each parameter may be
session      what has run and failed in the kernel, so that nothing stale is saved
seasons      which season a notebook reads; `cache` remembers it, and `downloads` fetches it
folders      which folder a run's results go to
saving       putting them there, all or nothing, and keeping what was there before
claims       published beside reproduced; `comparisons` makes them, and `scorecard` adds them up
form         the coach's form, in JupyterLab
cli          `sixthman run` and `form`; `study` orders the notebooks, and `execution` runs each
batch_kernel the kernel in which it does so
install      the working folder of an installed copy

`card_setup` turns the parameters of the rotation card's notebook into a card, with `card_season`.
`card_files`, `forecast_data` and `season_report` read and keep the files of one notebook each.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
