"""Times the table of distances of 5x5 from Python, and a million look-ups in it. It needs an optimised package."""

import random
import resource
import time

import rookswap

LOOK_UPS = 1_000_000


def main() -> None:
    puzzle, started = rookswap.Puzzle.swap(5, 5), time.perf_counter()
    table = rookswap.distances(puzzle, threads=2)
    seconds, peak = time.perf_counter() - started, 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"table: {seconds:.1f} s, {peak / len(table):.2f} bytes for each configuration")

    positions = [table.position(index) for index in random.Random(1).sample(range(len(table)), LOOK_UPS)]
    questions = [(position.removesuffix(" b"), "b" if position.endswith(" b") else "w") for position in positions]
    started = time.perf_counter()
    for position, to_play in questions:
        table.plies(position, to_play=to_play)
    print(f"{LOOK_UPS:,} look-ups of random positions: {time.perf_counter() - started:.2f} s")


if __name__ == "__main__":
    main()
