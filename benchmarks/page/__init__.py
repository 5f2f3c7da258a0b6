"""The measurements of docs/benchmarks.md, and the writing of that page.

template.md     its prose, with a $name wherever a measured figure goes
parts.py        the function that measures each section
reading.py      readers beside bare parsers
functions.py    the public functions at three sizes
commands.py     notebooks and the whole study, as `sixthman run` runs them
inputs.py       seasons and rosters of any size
workspace.py    the folder of those inputs, with a copy of the project to run commands in
markdown.py     figures into the template, and a section into the page
"""
