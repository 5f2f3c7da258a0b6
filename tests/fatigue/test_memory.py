"""A problem that will not fit in free memory is refused, with advice."""

import subprocess
import sys
import tracemalloc
from dataclasses import replace

import pytest

import helpers
from helpers.fatigue import memory, random_roster


@pytest.mark.parametrize("players", [16, 40, 400])
def test_a_problem_too_large_is_refused_before_anything_is_allocated(players):
    roster = random_roster(players)
    tracemalloc.start()
    for solve in (helpers.solve_discounted, helpers.solve_game):
        with pytest.raises(memory.TooLarge, match=rf"{players} players make .* would fit"):
            solve(roster)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 5e6


def test_the_refusal_gives_the_size_and_what_fits(monkeypatch):
    monkeypatch.setattr(memory, "free_bytes", lambda: 2e9)
    with pytest.raises(memory.TooLarge, match=r"420,901,272 states.* 2\.7 GB.*About 11 players"):
        helpers.solve_discounted(random_roster(12), tolerance=0.01)


def test_a_huge_roster_is_refused_before_its_lineups_are_tried_against_the_positions():
    roster = replace(random_roster(400), positions=["G", "F"] * 200)
    with pytest.raises(memory.TooLarge, match="400 players make"):
        helpers.solve_game(roster, helpers.Game(positions={"G": (2, 3)}))


@pytest.mark.parametrize("players", [15, 21, 40])
def test_the_advice_on_size_is_the_same_for_any_roster_that_is_too_large(monkeypatch, players):
    # 12 players need 792 × 3¹² × 4 bytes, or 1.7 GB, and 13 need 8.2 GB.
    monkeypatch.setattr(memory, "free_bytes", lambda: 4 * 10**9)
    with pytest.raises(memory.TooLarge, match="About 12 players"):
        helpers.solve_game(random_roster(players))


@pytest.mark.parametrize(
    ("line", "folder", "files"),
    [
        ("0::/pod/job", "pod", ["memory.max", "memory.current", "inactive_file"]),
        (
            "4:memory:/outside",
            "memory",
            ["memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"],
        ),
    ],
)
def test_free_memory_is_a_containers(tmp_path, monkeypatch, line, folder, files):
    limit_file, usage_file, cached_entry = files
    (tmp_path / "cgroup").write_text(f"3:cpu:/\n{line}\n")
    (tmp_path / folder / "job").mkdir(parents=True)
    (tmp_path / folder / "job" / limit_file).write_text("max\n")
    (tmp_path / folder / limit_file).write_text("9000\n")
    (tmp_path / folder / usage_file).write_text("5000\n")
    (tmp_path / folder / "memory.stat").write_text(f"anon 1\n{cached_entry} 500\n")
    monkeypatch.setattr(memory, "CGROUPS", tmp_path)
    monkeypatch.setattr(memory, "MEMBERSHIP", tmp_path / "cgroup")
    assert memory.free_bytes() == 9000 - 5000 + 500


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this limit")
def test_free_memory_is_within_the_process_limit():
    code = (
        "import psutil; from helpers.fatigue import memory; me = psutil.Process(); "
        "me.rlimit(psutil.RLIMIT_AS, (me.memory_info().vms + 10**8, -1)); "
        "print(memory.free_bytes())"
    )
    assert 0.9e8 < int(subprocess.check_output([sys.executable, "-c", code])) <= 1e8
