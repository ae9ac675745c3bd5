"""Tables of distances."""

import gc
import io
import random

import numpy as np
import pandas as pd
import pytest
import rookswap
from rookswap import Puzzle


def test_the_array_has_each_configuration_and_outlives_its_table():
    table = rookswap.distances(Puzzle(start="n1n/3/N1N", rule="free"))
    array, start, counts = table.array, table.index("n1n/3/N1N"), table.counts
    assert (table.plies("n1n/3/N1N", to_play="w"), table.plies("n1n/1N1/N2")) == (16, None)
    assert (array.dtype, len(array), array.flags.writeable) == (np.uint8, table.puzzle.configs, False)
    assert np.shares_memory(array, table.array)
    del table
    gc.collect()
    assert (array[start], list(np.bincount(array[array < 255]))) == (16, counts)


def test_positions_and_indexes_agree_with_each_other_and_with_solve():
    puzzle, rng = Puzzle(start="rk1/3/1KR", goal="?KR/3/rk?"), random.Random(1)
    table = rookswap.distances(puzzle)
    for index in rng.sample(range(len(table)), 20):
        position = table.position(index)
        assert table.index(position) == table.index(*position.split()) == index
        assert table.plies(position) == rookswap.solve(puzzle.starting_from(position)).plies
        assert table.array[index] == (255 if table.plies(position) is None else table.plies(position))


def test_lists_and_samples_are_the_commands(command):
    table = rookswap.distances(Puzzle.swap(4, 3))
    for ours, flags in [
        (table.sample(plies=10, n=5, seed=1), "--at 10 --sample 5 --seed 1"),
        (table.sample(n=7, seed=2), "--sample 7 --seed 2"),
        (table.at(3, limit=9), "--at 3 --limit 9"),
        (table.hardest(), "--hardest"),
    ]:
        theirs = pd.read_csv(io.StringIO(command(f"distances 4x3 {flags}").stdout))
        assert ours.to_dict("list") == theirs.to_dict("list")


def test_a_table_that_ended_early_calls_nothing_unreachable():
    puzzle = Puzzle.swap(4, 3)
    for table, known in [(rookswap.distances(puzzle, max_ply=3), 4), (rookswap.distances(puzzle, time_limit=0), 0)]:
        assert (table.complete, table.counts) == (False, rookswap.distances(puzzle).counts[:known])
        for ask in [lambda it: it.plies(puzzle.start), lambda it: it.array, lambda it: it.hardest()]:
            with pytest.raises(ValueError, match=f"only the distances below {known} plies"):
                ask(table)


def test_bad_questions_are_value_errors():
    table = rookswap.distances(Puzzle.swap(3, 2))
    for ask, cause in [
        (lambda: table.plies("rr/2/R1"), "other pieces"),
        (lambda: table.plies("rr/2/RR b", "w"), "gives white the move"),
        (lambda: table.plies("rr/2/RR", "x"), "not a side"),
        (lambda: table.position(180), "no index 180"),
        (lambda: table.position(-1), "negative"),
        (lambda: table.sample(3, -1), "n is -1"),
    ]:
        with pytest.raises(ValueError, match=cause):
            ask()


def test_a_position_keeps_its_side_where_black_moves_first():
    puzzle = Puzzle(start="k3/4/3R", goal="3R/4/k3", first="black")
    table = rookswap.distances(puzzle)
    assert table.plies(puzzle.start, float("nan")) == rookswap.solve(puzzle).plies == 3
    for index in range(0, len(table), 17):
        assert table.array[index] == rookswap.solve(puzzle.starting_from(table.position(index))).plies
