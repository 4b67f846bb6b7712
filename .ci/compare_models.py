"""Holds `hitreg bones` and `hitreg import rig` against reference values. Usage: compare_models.py HITREG DATA"""

import json
import math
import subprocess
import sys
from pathlib import Path

HITREG, DATA = sys.argv[1], Path(sys.argv[2])


def run(*arguments: object) -> list[dict]:
    output = subprocess.run([HITREG, *map(str, arguments), "--json"], check=True, stdout=subprocess.PIPE, text=True)
    return [json.loads(line) for line in output.stdout.splitlines()]


def quaternion(pitch: float, yaw: float, roll: float) -> list[float]:
    (sp, cp), (sy, cy), (sr, cr) = ((math.sin(a), math.cos(a)) for a in (math.radians(d) / 2 for d in (pitch, yaw, roll)))
    return [cr * sp * sy - sr * cp * cy, -cr * sp * cy - sr * cp * sy, cr * cp * sy - sr * sp * cy, cr * cp * cy + sr * sp * sy]


distance = degrees = 0.0
for case in map(json.loads, (DATA / "models/bones.expected.jsonl").read_text().splitlines()):
    bones = run("bones", DATA / "models" / case["model"], "--clip", case["clip"], "--time", case["time"])[0]["bones"]
    assert bones.keys() == case["bones"].keys(), case["model"]
    for name, expected in case["bones"].items():
        ours, theirs = quaternion(**bones[name]["rotation"]), expected["quaternion"]
        chord = min(math.dist(ours, theirs), math.dist(ours, [-part for part in theirs]))
        degrees = max(degrees, math.degrees(4 * math.asin(chord / 2)))
        distance = max(distance, math.dist([bones[name]["location"][axis] for axis in "xyz"], expected["location"]))
print(f"bones are within {distance:.4f} cm and {degrees:.4f} degrees")
assert distance <= 0.05 and degrees <= 0.1

for file, expected in json.loads((DATA / "unreal/shapes.expected.json").read_text()).items():
    shapes = run("import", "rig", DATA / "unreal" / file)
    assert [{key: shape[key] for key in like} for shape, like in zip(shapes, expected, strict=True)] == expected, file
print("imported shapes match")
