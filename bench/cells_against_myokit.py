#!/usr/bin/env python3
"""Compares the derivatives that `rotor cell` finds in .mmt files with Myokit's.

    cells_against_myokit.py ROTOR FILE.mmt...

Needs Myokit, which conda-forge has. Each file is compared in its initial state and in ten states near it.
"""
import json
import random
import subprocess
import sys
import tempfile

import myokit

TOLERANCE = 1e-9


def rotor_derivatives(rotor: str, path: str) -> dict[str, float]:
    run = subprocess.run([rotor, "cell", path, "--measure", "none", "--json"], capture_output=True, text=True)
    if run.returncode != 0:
        raise ValueError(run.stderr.strip())
    return dict(json.loads(run.stdout)["derivatives"])


def largest_difference(model: myokit.Model, found: dict[str, float]) -> float:
    expected: list[float] = model.evaluate_derivatives(inputs={"time": 0, "pace": 0, "diffusion_current": 0})
    names = [state.qname() for state in model.states()]
    if names != list(found):
        raise ValueError("the states differ")
    return max(abs(found[name] - value) / (abs(value) or 1) for name, value in zip(names, expected))


def compare(rotor: str, path: str, model: myokit.Model) -> float:
    largest = largest_difference(model, rotor_derivatives(rotor, path))
    generator = random.Random(1)
    initial = model.initial_values(as_floats=True)
    with tempfile.TemporaryDirectory() as folder:
        moved = f"{folder}/moved.mmt"
        for _ in range(10):
            state = [(value or 0.5) * generator.uniform(0.5, 1.1) for value in initial]
            state[0] = (initial[0] or 1) * generator.uniform(-0.5, 1.1)  # the potential, by convention
            model.set_initial_values(state)
            myokit.save_model(moved, model)
            largest = max(largest, largest_difference(model, rotor_derivatives(rotor, moved)))
    return largest


def main(rotor: str, *paths: str) -> bool:
    failed = False
    for path in paths:
        try:
            model = myokit.load_model(path)
        except myokit.SectionNotFoundError:
            continue  # a protocol or script alone
        try:
            largest = compare(rotor, path, model)
            print(f"{largest:8.1e}  {model.count_states():3} states  {path}")
            failed |= not largest < TOLERANCE
        except ValueError as error:
            print(f"  failed  {path}: {error}")
            failed = True
    return failed


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 2 else __doc__)
