import pytest

from helpers.workbook.parameters import assigned


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("seed = 0  # or, say, seed = 1\nout=None", ["seed", "out"]),
        ("periods, minutes = 4, 10", ["periods", "minutes"]),
        ("seed: int = 0", ["seed"]),
        ("now = dict(\n    period=3,\n)", ["now"]),
        ("absent = [Keisha Brown]", ["absent"]),
    ],
)
def test_the_names_that_a_parameters_cell_sets(source, names):
    assert assigned(source) == names
