use hitreg::rig::Rig;
use hitreg_game::Weapons;
use hitreg_game::import::{RigDraft, WeaponsDraft};
use serde_json::{Value, json};

use super::*;

const ASSET: &str = include_str!("../../../examples/unreal/PA_Guard.T3D");

/// The name, bone, shape and sizes of each.
fn shapes(draft: &RigDraft) -> Value {
    let line = |line: String| {
        let line: Value = line.parse().unwrap();
        let keys = ["/name", "/bone", "/shape", "/boxExtent/x", "/boxExtent/y", "/boxExtent/z", "/radius", "/length"];
        keys.iter().filter_map(|key| line.pointer(key).cloned()).collect::<Value>()
    };
    draft.to_json_lines().map(line).collect()
}

#[test]
fn a_physics_asset_gives_its_shapes_in_order_and_says_what_it_skipped_or_changed() {
    let utf16: Vec<u8> =
        format!("\u{feff}{}", ASSET.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let draft = RigDraft::load_unreal(saved("asset.t3d", utf16)).unwrap();
    let expected = json!([
        ["spine_02", "spine_02", "box", 13.0, 20.0, 35.0],
        ["spine_02_2", "spine_02", "capsule", 11.0, 30.0],
        ["head", "head", "sphere", 13.0],
    ]);
    assert_eq!(shapes(&draft), expected);
    assert!(
        matches!(draft.notes(), [tapered, hull] if tapered.contains("larger radius of 11") && hull.contains("convex hull on spine_02"))
    );
    assert!(Rig::from_toml(&draft.to_toml(None)).unwrap().layout().hitboxes()[2].is_head());
}

#[test]
fn copied_components_and_fmodel_json_have_unreals_defaults() {
    let copied = "Begin Object Class=/Script/Engine.BoxComponent Name=\"pack_GEN_VARIABLE\"\n RelativeScale3D=(Y=-0.5)\nEnd Object\n\
        Begin Object Class=CapsuleComponent Name=shin\n AttachSocketName=\"calf_l\"\n CapsuleRadius=4\nEnd Object";
    let expected = json!([["pack", "pack", "box", 32.0, 16.0, 32.0], ["shin", "calf_l", "capsule", 4.0, 80.0]]);
    assert_eq!(shapes(&RigDraft::from_unreal(copied).unwrap()), expected);

    let capsules = json!([{"Name": "None", "Radius": 7}, {"CollisionEnabled": "ECollisionEnabled::NoCollision"}]);
    let exports = json!([{"Name": "Body", "Properties": {"BoneName": "neck", "AggGeom": {"SphylElems": capsules}}}]);
    let draft = RigDraft::from_unreal(&exports.to_string()).unwrap();
    assert_eq!((shapes(&draft), draft.notes().len()), (json!([["neck", "neck", "capsule", 7.0, 1.0]]), 1));
}

#[test]
fn broken_unreal_text_gets_the_line_and_the_cause() {
    let nested = format!("Radius={}", "(".repeat(100_000));
    let cases = [
        ("Radius=13.000000", "Radius=-13", "line 7: AggGeom.SphereElems[0].Radius: must be from 0"),
        ("Radius=13.000000", "Radius=13,5", "line 7: AggGeom: its brackets, quotes or commas do not match"),
        ("Radius=13.000000", &nested, "line 7: AggGeom: its brackets"),
        ("4'\"\nEnd Object", "4'\"", "line 1: this `Begin` has no `End`"),
        ("AggGeom", "Other", "it has no box, sphere or capsule"),
    ];
    for (from, to, message) in cases {
        let error = RigDraft::from_unreal(&ASSET.replace(from, to)).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

const TABLE: &str = "---,BaseDamage,HeadshotMultiplier,FireRate,PelletCount,MuzzleVelocity\n\
    Bolt,\"40.5\",\"2\",\"120\",\"1\",\"9000\"\nScatter,\"6\",,\"30\",\"8\",\"0\"\n";

fn import(text: &str, map: &[(&str, &str)]) -> Result<WeaponsDraft, String> {
    let map: Vec<_> = map.iter().map(|&(field, column)| (field.to_owned(), column.to_owned())).collect();
    WeaponsDraft::load(saved(&format!("{:?}.csv", std::thread::current().id()), text), &map)
        .map_err(|error| error.to_string())
}

#[test]
fn a_data_table_becomes_weapons_however_it_was_saved() {
    let weapons = |toml: &str| Some(Weapons::built_in()).map(|mut table| (table.add(toml).unwrap(), table));
    let expected = weapons(
        "[[weapon]]\nname = 'Bolt'\nkind = 'projectile'\ndamage = 40.5\nhead_damage = 81\nfire_delay = 0.5\nspeed = 9000\n\
         [[weapon]]\nname = 'Scatter'\nkind = 'shotgun'\ndamage = 6\nfire_delay = 2\npellets = 8\nscatter = 75",
    );
    let bolt = json!({"BaseDamage": 40.5, "HeadshotMultiplier": 2, "RPM": 120, "MuzzleVelocity": 9000});
    let scatter = json!({"BaseDamage": 6, "RPM": 30, "PelletCount": 8});
    let forms = [
        TABLE.to_owned(),
        TABLE.replace("---", "").replace("BaseDamage", "Damage_2_0123456789ABCDEF0123456789ABCDEF"),
        format!("Weapons;;\r\n{}", TABLE.replace(',', ";").replace('.', ",").replace('\n', "\r\n")),
        json!([{"Type": "DataTable", "Rows": {"Bolt": bolt, "Scatter": scatter}}]).to_string(),
        format!(
            "[{{\"Name\":\"Bolt\",{},{{\"Name\":\"Scatter\",{}]",
            &bolt.to_string()[1..],
            &scatter.to_string()[1..]
        ),
    ];
    for form in forms {
        assert_eq!(weapons(import(&form, &[]).unwrap().toml()), expected, "{form}");
    }
    assert!(import(TABLE, &[]).unwrap().notes().contains(&"rpm is from the column `FireRate`".to_owned()));
}

#[test]
fn an_unclear_rate_or_column_asks_for_a_flag() {
    let unclear = TABLE.replace("120", "2").replace("BaseDamage", "Hurt");
    assert!(
        import(&unclear, &[]).unwrap_err().contains("say which with --map fire_delay=FireRate, --map rpm=FireRate")
    );
    assert!(import(&unclear, &[("rpm", "FireRate")]).unwrap_err().contains("--map damage=COLUMN"));
    assert!(import(&unclear, &[("damage", "Hrut")]).unwrap_err().contains("the nearest are \"Hurt\""));
    assert!(
        import(&unclear, &[("fire_delay", "firerate"), ("damage", "Hurt")])
            .unwrap()
            .toml()
            .contains("fire_delay = 30\n")
    );
    assert!(
        import(&TABLE.replace("\"8\"", "800"), &[]).unwrap_err().contains("line 3: `pellets` must be a whole number")
    );
    assert!(
        import(&TABLE.replace("PelletCount", "Dmg"), &[])
            .unwrap_err()
            .contains("`BaseDamage` and `Dmg` both give damage")
    );
}

#[test]
fn the_range_plays_a_users_rig() {
    let rig = "hitbox = [{ bone = 'ball', shape = 'sphere', radius = 30, group = 'head' }, \
        { bone = 'ball', name = 'stick', shape = 'capsule', radius = 9, length = 90, location = [0, 0, -70] }]\n\
        bone = [{ name = 'ball', location = [0, 0, 140] }]\n\
        clip = [{ name = 'run', rotation.ball = [[40, 0, 0], [-40, 0, 20]] }]";
    range::assert_agrees(&range::run("pistol", 400, |range| range.rules.rig = Rig::from_toml(rig).unwrap()));
}
