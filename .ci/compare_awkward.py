"""Runs the command on files as people really have them. Usage: compare_awkward.py HITREG FOLDER"""

import json
import math
import os
import subprocess
import sys
import tomllib
from pathlib import Path

HITREG = Path(sys.argv[1]).resolve()
os.chdir(sys.argv[2])


def run(command: str, code: int = 0, says: tuple[str, ...] = ()) -> str:
    """Returns its output, once it has ended with `code` and has said each of `says`."""
    done = subprocess.run([HITREG, *command.split()], capture_output=True, text=True)
    assert done.returncode == code, (command, done.stderr)
    assert all(words in done.stdout + done.stderr for words in says), (command, done.stderr)
    return done.stdout


def lines(command: str, *says: str) -> list[dict]:
    return [json.loads(line) for line in run(f"{command} --json", 0, says).splitlines()]


def weapons(arguments: str, *says: str) -> list[dict]:
    return tomllib.loads(run(f"import weapons weapons/{arguments}", 0, says))["weapon"]


def trace(arguments: str, *says: str) -> tuple[float, float, float]:
    summary = lines(f"range --weapon smg --shots 5 --trace traces/{arguments}", *says)[0]["trace"]
    return summary["median_ms"], summary["loss_percent"], summary["interval_s"]


def shapes(arguments: str, *says: str) -> dict[str, dict]:
    return {shape["name"]: shape for shape in lines(f"import rig rigs/{arguments}", *says)}


def bones(arguments: str) -> dict[str, dict]:
    return lines(f"bones rigs/{arguments}")[0]["bones"]


run("import weapons weapons/thousands.tsv", 2, ("thousands or decimals",))
assert weapons("gravity_scale.csv")[0]["gravity"] == 0
run("import weapons weapons/kind_column.csv", 2, ("needs a speed",))
assert math.isclose(weapons("projectile_range.csv")[0]["lifetime"] * 1400, 500, abs_tol=0.01)
run("import weapons weapons/no_rate_column.csv", 2, ("--set rpm=",))
assert weapons("no_rate_column.csv --set rpm=600")[0]["fire_delay"] == 0.1
for flag in ["", "--map name=WeaponID"]:
    assert weapons(f"json_without_name.json {flag}")[0]["name"] == "carbine"
weapons("range_in_metres.json", "only 5 m", "--scale range=100")
run("import weapons weapons/range_one_bad_row.json", 2, ("Knife", "`MaxRange` is 2"))
assert [weapon["range"] for weapon in weapons("range_one_bad_row.json --scale range=100")] == [50_000, 200]
assert len(weapons("range_one_bad_row.json --skip Knife")) == 1

# Its toes point along -Y, which a yaw of 90 turns to +X.
assert tomllib.loads(run("import rig rigs/faces_minus_z.gltf"))["rotation"] == [0, 90, 0]
shapes("giant.gltf", "170 m up", "--scale 0.01")
assert shapes("giant.gltf --scale 0.01")["Head"]["boxExtent"]["z"] == 12
assert {shape["bone"]: shape["group"] for shape in shapes("rigid_parts.gltf").values()}["Head"] == "head"
run("import rig rigs/placed_actor_no_extents.t3d", 2, ("sizes are inherited", ".uasset"))
shapes("copied.T3D", "HeadBox has no bone")
assert shapes("copied.T3D --model rigs/scale100.gltf")["HeadBox"]["bone"] == "head"
head = shapes("scale100.T3D --model rigs/scale100.gltf")["head"]
assert (head["radius"], math.hypot(*head["location"].values())) == (13, 6)
run("range --rig rigs/no_bones.toml", 2, ("nothing to pose",))
assert lines("bones rigs/frame1.gltf")[0]["clips"][0]["seconds"] == 1
assert bones("frame1.gltf --clip run --time 0.25") == bones("frame1.gltf --clip run --time 1.25")
mirrored = bones("mirror.gltf --clip run --time 0.5")
reach = [mirrored["hand"]["location"][axis] - mirrored["arm"]["location"][axis] for axis in "xz"]
assert reach[0] > 0 and abs(math.degrees(math.atan2(*reach)) + mirrored["arm"]["rotation"]["pitch"]) < 0.1
assert bones("empty_scene.gltf") and bones("pointer.gltf")
run("bones rigs/meshopt.gltf", 2, ("compressed",))

assert [line["verdict"] for line in lines("check scenes/shooter_blocks_self.json", "`shooter`")] == ["blocked", "hit"]
for scene in ["future", "window", "flight"]:
    assert lines(f"check --original scenes/original_{scene}.json")[0]["verdict"] == "hit", scene

for arguments, expected in {
    "busybox_clean.txt": (20, 0, 1),
    "busybox_half.txt": (20, 50, 1),
    "iputils_de.txt": (20, 1, 0.05),
    "macos_time.txt": (20, 1, 0.05),
    "win_ja.txt": (20, 0, 1),
    "rtt_header.csv": (81, 0, 0.1),
    "seconds.txt --trace-unit s": (81, 0, 1),
}.items():
    median, loss, interval = trace(arguments)
    assert (round(median), round(loss), interval) == expected, arguments
for file in ["seconds.txt", "dated.txt"]:
    trace(file, "no real link", "--trace-unit s")
assert round(trace("dated.txt --trace-unit s")[1]) == 33
print("every awkward file gives its right result")
