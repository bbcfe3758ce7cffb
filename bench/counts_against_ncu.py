#!/usr/bin/env python3
"""Compares the emulator's counts with Nsight Compute's, for one pass of each version. Needs a GPU and ncu."""

import argparse
import csv
import json
import subprocess
import sys
from typing import Any

METRICS = {
    (f"{space}_{kind}", count): metric.format(op)
    for kind, op in (("loads", "ld"), ("stores", "st"))
    for space, count, metric in (
        ("global", "requests", "l1tex__t_requests_pipe_lsu_mem_global_op_{}.sum"),
        ("global", "sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op_{}.sum"),
        ("shared", "requests", "smsp__inst_executed_op_shared_{}_pred_on_any.sum"),
        ("shared", "wavefronts", "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_{}.sum"),
        ("shared", "bank_conflicts", "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_{}.sum"),
    )
}


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def profile(rotor: str, row: dict[str, Any]) -> dict[str, int]:
    block = [] if row["block"] == "-" else ["--block", row["block"]]
    text = output_of(
        *("ncu", "--clock-control", "none", "--csv", "--print-units", "base", "--metrics", ",".join(METRICS.values())),
        *("-k", "regex:^(mirror_edges|solve)", "-c", str(row["launches"])),
        *(rotor, "sim", "--kernel", row["kernel"], "--precision", row["precision"], "-n", str(row["n"]), "-t", "1"),
        *block,
    )
    totals = dict.fromkeys(METRICS.values(), 0)
    for line in csv.DictReader(line for line in text.splitlines() if line.startswith('"')):
        totals[line["Metric Name"]] += int(line["Metric Value"].replace(",", ""))
    return totals


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rotor", default="build/rotor")
    parser.add_argument("-n", default="200")
    parser.add_argument("--block", default="32x4,4x32,16x16")
    options = parser.parse_args()

    counts = ("bench", "counts", "--json", "--precision", "f32,f64", "-n", options.n, "--block", options.block)
    worst = 0.0
    for row in json.loads(output_of(options.rotor, *counts))["results"]:
        measured = profile(options.rotor, row)
        differences = []
        for (group, count), metric in METRICS.items():
            ours, theirs = row[group][count], measured[metric]
            if ours != theirs:
                # Conflicts may be none at all, so they are taken as a share of the wavefronts that they are part of.
                whole = measured[METRICS[group, "wavefronts"]] if count == "bank_conflicts" else theirs
                share = abs(ours - theirs) / max(whole, 1)
                worst = max(worst, share)
                differences.append(f"{group} {count} {ours} against {theirs} ({share:.2%})")
        print(row["kernel"], row["precision"], row["block"], "; ".join(differences) or "all equal", flush=True)
    print(f"The largest difference is {worst:.2%}")
    return 0 if worst <= 0.02 else 1


if __name__ == "__main__":
    sys.exit(main())
