#!/usr/bin/env python3
"""Writes a class of submissions with known faults, times `rotor check` on it, and compares the verdicts.

usage: class_of_submissions.py ROTOR FOLDER [COUNT]
"""

import json
import random
import subprocess
import sys
import time
from pathlib import Path

PLACE = """
  int i = blockIdx.x * blockDim.x + threadIdx.x + 1, j = blockIdx.y * blockDim.y + threadIdx.y + 1;
  int w = n + 2, c = j * w + i;
  if (i > n || j > m) return;
"""
DIFFUSED = "E_prev[c] + alpha * (E_prev[c - 1] + E_prev[c + 1] + E_prev[c - w] + E_prev[c + w] - 4 * E_prev[c])"
IN_PLACE = """
  E[c] -= dt * (kk * E[c] * (E[c] - a) * (E[c] - 1) + E[c] * R[c]);
  R[c] += dt * (epsilon + M1 * R[c] / (E[c] + M2)) * (-R[c] - kk * E[c] * (E[c] - b - 1));
"""
IN_REGISTERS = """
  double r = R[c];
  e -= dt * (kk * e * (e - a) * (e - 1) + e * r);
  E[c] = e;
  R[c] = r + dt * (epsilon + M1 * r / (e + M2)) * (-r - kk * e * (e - b - 1));
"""
TILE = """
  extern __shared__ double tile[];
  int row = blockDim.x + 2, t = (threadIdx.y + 1) * row + threadIdx.x + 1;
  tile[t] = E_prev[c];
  if (threadIdx.x == 0) tile[t - 1] = E_prev[c - 1];
  if (threadIdx.y == 0) tile[t - row] = E_prev[c - w];
  if (threadIdx.x == blockDim.x - 1 || i == n) tile[t + 1] = E_prev[c + 1];
  if (threadIdx.y == blockDim.y - 1 || j == m) tile[t + row] = E_prev[c + w];
  __syncthreads();
  double e = tile[t] + alpha * (tile[t - 1] + tile[t + 1] + tile[t - row] + tile[t + row] - 4 * tile[t]);
"""
# By kernel: its version, and its body.
KERNELS = {
    "version1_pde": (0, f"{PLACE}  E[c] = {DIFFUSED};\n"),
    "version1_ode": (0, PLACE + IN_PLACE),
    "version2": (1, f"{PLACE}  E[c] = {DIFFUSED};{IN_PLACE}"),
    "version3": (2, f"{PLACE}  double e = {DIFFUSED};{IN_REGISTERS}"),
    "version4": (3, PLACE + TILE + IN_REGISTERS),
}
FAULTS = [
    ("j > m", "j >= m", "wrong"),
    ("- b - 1", "- a - 1", "wrong"),
    ("if (i > n || j > m) return;", "", "unsafe"),
    (" || i == n", "", "unsafe"),
    ("__syncthreads();", "", "unsafe"),
]


def submission(starter: str, dice: random.Random) -> tuple[str, list[str]]:
    """A filled-in starter file, and the verdicts that it deserves."""
    verdicts = ["right"] * 4
    for name, (version, body) in KERNELS.items():
        sound, faulty, verdict = dice.choice([fault for fault in FAULTS if fault[0] in body])
        if verdicts[version] == "right" and dice.random() < 0.25:
            body = body.replace(sound, faulty)
            # In a tile, the row that is left out is also one that nobody loads.
            verdicts[version] = "unsafe" if sound == "j > m" and "tile" in body else verdict
        starter = starter.replace(f"{name}(PARAMETERS) {{\n", f"{name}(PARAMETERS) {{{body}")
    if dice.random() < 0.05:
        return starter.replace("w = n + 2;", "w = n + 2"), ["uncompiled"]
    if dice.random() < 0.3:
        starter = starter.replace("double", "float")
    if dice.random() < 0.5:
        starter = starter.replace("E_prev", "d_Eprev")
    return starter.replace("\n", dice.choice(["\n", "\r\n"])), verdicts


def main() -> None:
    rotor, folder = sys.argv[1], Path(sys.argv[2])
    folder.mkdir()
    subprocess.run([rotor, "check", "--examples", folder / "examples"], check=True, stdout=subprocess.DEVNULL)
    starter = (folder / "examples/starter.cu").read_text()
    dice = random.Random(1)
    expected: list[str] = []
    for number in range(int(sys.argv[3]) if len(sys.argv) > 3 else 100):
        text, verdicts = submission(starter, dice)
        (folder / f"class/{number:04}").mkdir(parents=True)
        (folder / f"class/{number:04}/cardiacsim.cu").write_bytes(text.encode())
        expected += verdicts

    start = time.monotonic()
    output = subprocess.run([rotor, "check", folder / "class", "--json"], check=False, stdout=subprocess.PIPE).stdout
    seconds = time.monotonic() - start
    results = json.loads(output)["results"]
    surprises = [result for result, verdict in zip(results, expected, strict=True) if result["verdict"] != verdict]
    timed = sum(result["cells_per_second"] is not None for result in results)
    print(f"{len(results)} results in {seconds:.1f} s: {expected.count('right')} right, {timed} timed, {len(surprises)} not as planted")
    for result in surprises:
        print(result["file"], result["entry"], result["verdict"])
    sys.exit(1 if surprises else 0)


if __name__ == "__main__":
    main()
