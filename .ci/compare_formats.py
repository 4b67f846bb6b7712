"""Runs the command on files that use the rarer parts of their formats. Usage: compare_formats.py HITREG DATA"""

import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

HITREG = Path(sys.argv[1]).resolve()
DATA = Path(sys.argv[2]).resolve()
SCRATCH = tempfile.TemporaryDirectory()
os.chdir(DATA / "awkward-2")


def run(command: str, code: int = 0, says: tuple[str, ...] = ()) -> str:
    """Returns its output, once it has ended with `code` and has said each of `says`."""
    done = subprocess.run([HITREG, *command.split()], capture_output=True, text=True)
    assert done.returncode == code, (command, done.stderr)
    assert all(words in done.stdout + done.stderr for words in says), (command, done.stderr)
    return done.stdout


def lines(command: str) -> list[dict]:
    return [json.loads(line) for line in run(f"{command} --json").splitlines()]


def kinds(table: str) -> dict[str, str]:
    return {weapon["name"]: weapon["kind"] for weapon in tomllib.loads(run(f"import weapons tables/{table}"))["weapon"]}


def expect(project: str, name: str, *says: str, flags: str = "", **expected: object) -> None:
    folder = Path(SCRATCH.name, project)
    if not Path("projects", project, "Content").exists():
        shutil.copytree(DATA / "blueprints/willroberts", folder, copy_function=shutil.copyfile)
        subprocess.run(["chmod", "-R", "u+w", folder], check=True)
    shutil.copytree(Path("projects", project), folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
    subprocess.run(["chmod", "-R", "u+w", folder], check=True)
    run(f"import project {folder} -o {folder}/out {flags}", 0, says)
    weapons = tomllib.loads((folder / "out/weapons.toml").read_text())["weapon"]
    weapon = next(weapon for weapon in weapons if weapon["name"] == name)
    for key, value in expected.items():
        found = weapon.get(key, 0)
        assert found == value or math.isclose(found, value, rel_tol=0.01), (project, key, found)


assert [line["verdict"] for line in lines("check levels/instanced.json")] == ["blocked", "blocked", "hit"]
for scene in "morphed skinned extras whole_decimals some_colours rgba weights continued utf16 lone_cr".split():
    assert [line["verdict"] for line in lines(f"check levels/{scene}.json")] == ["blocked", "hit"], scene
run("range --level levels/needs_extension.gltf", 2, ("ACME_spline_walls",))
run("range --weapon smg --shots 5 --level levels/hash_material.toml")
run(f"range --weapon smg --shots 200 --level levels/parapet.obj --record {SCRATCH.name}/parapet.jsonl")
for shot in range(1, 20):
    scene = json.loads(run(f"explain {SCRATCH.name}/parapet.jsonl --shot {shot} --scene"))
    assert scene["requests"][0]["traceStart"]["z"] < 300, shot

rig = tomllib.loads(run("import rig models/one_metre.gltf"))
head = next(hitbox for hitbox in rig["hitbox"] if hitbox["group"] == "head")
assert rig["muzzle"] == {"bone": head["bone"], "location": head["location"]}
assert "muzzle" not in tomllib.loads(run("import rig ../models/human-base-animations.glb"))

assert kinds("projectile_flag.csv") == {"Carbine": "hitscan", "Crossbow": "projectile"}
assert kinds("hammer.csv") == {"Sidearm": "hitscan", "Sledge": "melee"}
assert list(kinds("keyed_by_name.json")) == ["Carbine", "Revolver"]
assert "\x1b" not in run("ttk --weapons tables/control_names.toml")
run("range --trace traces/only_time.csv", 2, ("no column of round trips",))

expect("radial", "RocketLauncher", damage=150, blast_inner=0, blast_outer=350, blast_least_damage=0)
expect("exponent", "RocketLauncher", "exponent of 3", self_damage=1)
expect("ignore_owner", "RocketLauncher", self_damage=0)
expect("life_span", "RocketLauncher", lifetime=0.8)
expect("homing", "RocketLauncher", "approximation", turn_rate=80)
expect("gravity", "AutomaticRifle", gravity=490)
expect("if_zero", "AutomaticRifle", damage=28, gravity=980)
expect("mover_local", "AutomaticRifle", gravity=245)
expect("mover_initializer", "AutomaticRifle", gravity=245)
expect("mover_subclass", "Blowpipe", speed=4200, gravity=245)
expect("max_speed", "Blowpipe", speed=3000)
expect("gun_classes", "Carbine", kind="hitscan", damage=24, fire_delay=0.125, magazine=30, range=9000)
expect("config_struct", "Repeater", kind="hitscan", damage=17, fire_delay=0.125, magazine=25, range=12_000)
expect("odd_names", "Sidearm", flags="--map damage=Hurt --set magazine=8", damage=31, magazine=8)
print("every rarer file gives its right result")
