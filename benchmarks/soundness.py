"""Random steps through `symridge.check`: python benchmarks/soundness.py [COUNT [FIRST SEED]]

Prints each false step that passes and each true one that is blamed, and then a table.
The exit status is 1 if there was either.
"""

import sys
from collections import Counter
from itertools import count
from pathlib import Path
from time import process_time

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.proof.random_steps.trials import is_fault, settled, trial, verdict_on

COLUMNS = (
    *((True, verdict) for verdict in ("proved", "cited", "tested", "given", "unchecked", "wrong")),
    *((False, verdict) for verdict in ("wrong", "unchecked", "passed")),
)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|")


def main(wanted: int = 10_000, first: int = 4_000_000) -> int:
    counts: Counter[tuple[str, bool, str]] = Counter()
    unlabelled, faults, seconds = 0, 0, []
    for step in map(trial, count(first)):
        if step.true is None:
            unlabelled += 1
            continue
        start = process_time()
        verdict = verdict_on(step.text)
        seconds.append(process_time() - start)
        true = settled(step, verdict)
        if is_fault(true, verdict):
            faults += 1
            print(f"Seed {step.seed} is {true} and {verdict}:\n{step.text}\n", flush=True)
            verdict = "wrong" if true else "passed"
        counts.update((family, true, verdict) for family in (step.family, "all"))
        if len(seconds) == wanted:
            break

    row("Steps", *(f"{true}, {verdict}" for true, verdict in COLUMNS))
    for family in sorted({family for family, *_ in counts}, key=lambda name: (name == "all", name)):
        row(family, *(counts[family, *column] for column in COLUMNS))
    seconds.sort()
    median, slow = (1000 * seconds[int(share * wanted)] for share in (0.5, 0.99))
    print(f"\n{faults} faults. {unlabelled} more steps were drawn, and could not be labelled.")
    print(f"A check: median {median:.0f} ms, 99% in {slow:.0f} ms, worst {seconds[-1]:.1f} s.")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
