"""Compares `hitreg ttk` with a table of trajectories. Usage: compare_ballistics.py HITREG TRAJECTORIES.csv"""

import csv
import json
import subprocess
import sys
import tempfile
from pathlib import Path

with open(sys.argv[2], newline="") as table, tempfile.TemporaryDirectory() as folder:
    weapons = Path(folder, "weapons.toml")
    worst_time, worst_drop = 0.0, 0.0
    for row in csv.DictReader(table):
        weapons.write_text(
            f"[weapon]\nname = 'load'\nkind = 'projectile'\ndamage = 1\nfire_delay = 1\n"
            f"speed = {float(row['muzzle_mps']) * 100}\ndrag_model = '{row['model']}'\n"
            f"ballistic_coefficient = {row['ballistic_coefficient']}\n"
        )
        command = [sys.argv[1], "ttk", "--weapons", weapons, "--distance", row["distance_m"], "--json"]
        line = json.loads(subprocess.check_output(command).splitlines()[0])
        drop = -100 * float(row["height_m"])
        time_error, drop_error = abs(line["flight_s"] / float(row["time_s"]) - 1), abs(line["drop_cm"] - drop)
        assert time_error <= 0.003 and drop_error <= max(1, 0.005 * drop), (row, line)
        worst_time, worst_drop = max(worst_time, time_error), max(worst_drop, drop_error / drop)
print(f"flight times agree within {worst_time:.2%}, and drops within {worst_drop:.2%}")
