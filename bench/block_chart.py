"""Draws the CSV of `rotor bench` as speed against block shape, a panel for each grid size."""

import argparse
import csv

import matplotlib.pyplot as plt


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csv", type=argparse.FileType(encoding="utf-8-sig"))
    parser.add_argument("png")
    arguments = parser.parse_args()
    rows = list(csv.DictReader(arguments.csv))
    sizes = sorted({int(row["n"]) for row in rows})

    figure, panels = plt.subplots(1, len(sizes), figsize=(13, 4.2), layout="constrained", squeeze=False)
    for panel, n in zip(panels[0], sizes):
        for kernel in sorted({row["kernel"] for row in rows}):
            mine = [row for row in rows if int(row["n"]) == n and row["kernel"] == kernel]
            rates = [float(row["cells_per_second"]) * 1e-9 for row in mine]
            if mine[0]["block"]:
                panel.plot([row["block"] for row in mine], rates, marker="o", label=kernel)
            else:
                panel.set_title(f"n = {n}  ({kernel}: {rates[0]:.0f})")
        panel.set_ylim(bottom=0)
        panel.tick_params(axis="x", rotation=60)
        panel.grid(alpha=0.3)
    panels[0][0].set_ylabel("G cell updates a second")
    panels[0][0].legend()
    figure.suptitle(f"{rows[0]['precision']} on {rows[0]['hardware']}")
    figure.savefig(arguments.png, dpi=100)


if __name__ == "__main__":
    main()
