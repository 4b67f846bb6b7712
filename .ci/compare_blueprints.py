"""Holds `hitreg import` against values that another reader took from Blueprints. Usage: compare_blueprints.py HITREG FOLDER"""

import json
import math
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

HITREG, FOLDER = sys.argv[1], Path(sys.argv[2])
ASSETS: dict[str, dict] = json.loads((FOLDER / "expected.json").read_text())
OF_WEAPON = {
    "Damage": "damage",
    "HeadShotDamage": "head_damage",
    "FireDelay": "fire_delay",
    "FireInterval": "fire_delay",
    "MagCapacity": "magazine",
    "NumberOfPellets": "pellets",
    "SphereRadius": "scatter",
}
OF_PROJECTILE = {"Damage": "damage", "DestroyTime": "fuse", "DamageRadius": "blast_outer"}
OF_MOVEMENT = {"InitialSpeed": "speed", "Bounciness": "restitution", "Friction": "friction"}
compared = 0


def run(*arguments: object) -> str:
    return subprocess.run([HITREG, "import", *map(str, arguments)], check=True, capture_output=True, text=True).stdout


def compare(ours: float, theirs: float, place: object) -> None:
    """They must agree to the precision of a 32-bit float."""
    global compared
    compared += 1
    assert math.isclose(ours, theirs, rel_tol=3e-7, abs_tol=1e-5), (place, ours, theirs)


def compare_boxes(file: str, boxes: dict[str, dict]) -> None:
    shapes = {shape["name"]: shape for shape in map(json.loads, run("rig", FOLDER / file, "--json").splitlines())}
    assert shapes.keys() == boxes.keys() and len(shapes) == 18, file
    for name, box in boxes.items():
        for axis, angle in zip("xyz", ["pitch", "yaw", "roll"]):
            extent = box.get("BoxExtent", {}).get(axis, 32) * abs(box.get("RelativeScale3D", {}).get(axis, 1))
            compare(shapes[name]["boxExtent"][axis], extent, (file, name))
            compare(shapes[name]["location"][axis], box.get("RelativeLocation", {}).get(axis, 0), (file, name))
            compare(shapes[name]["rotation"][angle], box.get("RelativeRotation", {}).get(angle, 0), (file, name))


def compare_weapon(project: str, weapon: dict, defaults: dict) -> None:
    expected = {key: defaults[name] for name, key in OF_WEAPON.items() if name in defaults}
    if "scatter" in expected:
        expected["scatter"] *= 800 / defaults.get("DistanceToSphere", 800)
    if "ProjectileClass" in defaults:
        package = defaults["ProjectileClass"].split(".")[0].removeprefix("/Game")
        projectile = ASSETS[f"{project}/Content{package}.uasset"]
        movement = next(part for part in projectile["components"].values() if "Movement" in part["class"])
        for names, values in [(OF_PROJECTILE, projectile["defaults"]), (OF_MOVEMENT, movement)]:
            expected |= {key: values[name] for name, key in names.items() if name in values}
        expected["gravity"] = 980 * movement.get("ProjectileGravityScale", 1)
    for key, value in expected.items():
        compare(weapon[key], value, (project, weapon["name"], key))
    assert defaults.get("bAutomatic", True) or weapon["fire_mode"] == "semi", weapon


for file, asset in ASSETS.items():
    boxes = {name: part for name, part in asset.get("components", {}).items() if part["class"] == "BoxComponent"}
    if "head" in boxes:
        compare_boxes(file, boxes)

for project in ["abslzero", "willroberts"]:
    with tempfile.TemporaryDirectory() as scratch:
        run("project", FOLDER / project, "-o", scratch)
        weapons = {weapon["name"]: weapon for weapon in tomllib.loads(Path(scratch, "weapons.toml").read_text())["weapon"]}
    for file, asset in ASSETS.items():
        if file.startswith(f"{project}/") and (asset.get("parent") or "").endswith(("Weapon", "Shotgun")):
            compare_weapon(project, weapons[Path(file).stem.removeprefix("BP_")], asset["defaults"])
print(f"{compared} values of Blueprints match")
