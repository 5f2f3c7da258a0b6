"""Speed and accuracy, beside peers and official figures.

`python -m benchmarks` writes docs/benchmarks.md, with the code in `page/`. The other files each
make one comparison. Where the manual quotes one, it gives the command.
"""
