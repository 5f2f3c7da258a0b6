"""Speed and accuracy, beside peers and official figures.

`python -m benchmarks` writes docs/benchmarks.md, with the code in `page/`. The other files each
print one comparison, and the page of the manual that quotes it gives its command.
"""
