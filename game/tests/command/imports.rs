use hitreg::rig::{Animation, Rig};
use hitreg::{LagCompensation, ServerTime};
use hitreg_game::Weapons;
use serde_json::{Value, json};

use crate::model_file::model;
use crate::{hitreg, saved};

const ASSET: &str = include_str!("../../../examples/unreal/PA_Guard.T3D");

/// The output and the notes of `hitreg import KIND` on a file of `bytes`, or its error.
fn import(kind: &str, bytes: impl AsRef<[u8]>, flags: &[&str]) -> Result<(String, String), String> {
    let file = saved(&format!("{:?}.txt", std::thread::current().id()), bytes);
    match hitreg(&[&["import", kind, &file], flags].concat()) {
        (0, output, notes) => Ok((output, notes)),
        (2, _, error) => Err(error),
        other => panic!("{other:?}"),
    }
}

/// The name, bone, shape and sizes of each, and the notes.
fn shapes(bytes: impl AsRef<[u8]>) -> (Value, Vec<String>) {
    let line = |line: &str| {
        let line: Value = line.parse().unwrap();
        let keys = ["/name", "/bone", "/shape", "/boxExtent/x", "/boxExtent/y", "/boxExtent/z", "/radius", "/length"];
        keys.iter().filter_map(|key| line.pointer(key).cloned()).collect::<Value>()
    };
    let (output, notes) = import("rig", bytes, &["--json"]).unwrap();
    (output.lines().map(line).collect(), notes.lines().map(str::to_owned).collect())
}

#[test]
fn a_physics_asset_gives_its_shapes_in_order_and_says_what_it_skipped_or_changed() {
    let utf16: Vec<u8> =
        format!("\u{feff}{}", ASSET.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let (shapes, notes) = shapes(utf16);
    let expected = json!([
        ["spine_02", "spine_02", "box", 13.0, 20.0, 35.0],
        ["spine_02_2", "spine_02", "capsule", 11.0, 30.0],
        ["head", "head", "sphere", 13.0],
    ]);
    assert_eq!(shapes, expected);
    assert!(
        matches!(&notes[..], [tapered, hull] if tapered.contains("larger radius of 11") && hull.contains("convex hull on spine_02"))
    );
    let (toml, _) = import("rig", ASSET, &[]).unwrap();
    assert!(Rig::from_toml(&toml).unwrap().layout().hitboxes()[2].is_head());
    assert!(
        toml.lines().eq(include_str!("../../../examples/unreal/guard.toml").lines()),
        "the example's rig is out of date"
    );
}

#[test]
fn copied_components_and_fmodel_json_have_unreals_defaults() {
    let copied = "Begin Object Class=/Script/Engine.BoxComponent Name=\"pack_GEN_VARIABLE\"\n RelativeScale3D=(Y=-0.5)\nEnd Object\n\
        Begin Object Class=CapsuleComponent Name=shin\n AttachSocketName=\"calf_l\"\n CapsuleRadius=4\nEnd Object";
    let expected = json!([["pack", "pack", "box", 32.0, 16.0, 32.0], ["shin", "calf_l", "capsule", 4.0, 80.0]]);
    assert_eq!(shapes(copied).0, expected);

    let capsules = json!([{"Name": "None", "Radius": 7}, {"CollisionEnabled": "ECollisionEnabled::NoCollision"}]);
    let exports = json!([{"Name": "Body", "Properties": {"BoneName": "neck", "AggGeom": {"SphylElems": capsules}}}]);
    let (shapes, notes) = shapes(exports.to_string());
    assert_eq!((shapes, notes.len()), (json!([["neck", "neck", "capsule", 7.0, 1.0]]), 1));
    let error = import("rig", exports.to_string().replace('7', "null"), &[]).unwrap_err();
    assert!(error.contains("SphylElems[0].Radius: must be a number"), "{error}");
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
        let error = import("rig", ASSET.replace(from, to), &[]).unwrap_err();
        assert!(error.contains(&format!(".txt: {message}")), "{error}");
    }
}

const TABLE: &str = "---,BaseDamage,HeadshotMultiplier,FireRate,PelletCount,MuzzleVelocity\n\
    Bolt,\"40.5\",\"2\",\"120\",\"1\",\"9000\"\nScatter,\"6\",,\"30\",\"8\",\"0\"\n";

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
        assert_eq!(weapons(&import("weapons", &form, &[]).unwrap().0), expected, "{form}");
    }
    assert!(import("weapons", TABLE, &[]).unwrap().1.contains("rpm is from the column `FireRate`"));
}

#[test]
fn a_tables_scatter_and_trigger_follow_its_flags() {
    let table = "---,Damage,FireDelay,bUseScatter,SphereRadius,DistanceToSphere,bAutomatic\n\
                 Pistol,20,0.2,False,75,800,False\nUzi,8,0.1,True,50,400,True";
    let toml = import("weapons", table, &[]).unwrap().0;
    let mut weapons = Weapons::built_in();
    weapons.add(&toml).unwrap();
    // 50 cm at 4 m is 100 cm at 8 m.
    assert_eq!(["Pistol", "Uzi"].map(|name| weapons.get(name).unwrap().scatter), [0.0, 100.0 / 800.0]);
    let (pistol, uzi) = toml.split_once("Uzi").unwrap();
    assert!(pistol.contains("fire_mode = \"semi\"") && !uzi.contains("fire_mode"), "{toml}");
}

#[test]
fn an_unclear_rate_or_column_asks_for_a_flag() {
    let unclear = TABLE.replace("120", "2").replace("BaseDamage", "Hurt");
    assert!(
        import("weapons", &unclear, &[])
            .unwrap_err()
            .contains("say which with --map fire_delay=FireRate, --map rpm=FireRate")
    );
    assert!(import("weapons", &unclear, &["--map=rpm=FireRate"]).unwrap_err().contains("--map damage=COLUMN"));
    assert!(import("weapons", &unclear, &["--map=damage=Hrut"]).unwrap_err().contains("the nearest are \"Hurt\""));
    assert!(
        import("weapons", &unclear, &["--map=fire_delay=firerate", "--map=damage=Hurt"])
            .unwrap()
            .0
            .contains("fire_delay = 30\n")
    );
    assert!(
        import("weapons", TABLE.replace("\"8\"", "800"), &[])
            .unwrap_err()
            .contains("line 3: `pellets` must be a whole number")
    );
    assert!(
        import("weapons", TABLE.replace("PelletCount", "Dmg"), &[])
            .unwrap_err()
            .contains("`BaseDamage` and `Dmg` both give damage")
    );
}

#[test]
fn flags_set_scale_and_skip_what_a_table_lacks_or_has_wrong() {
    let table = "---,WeaponType,Damage,Range\nLong,Rifle,30,40\nSabre,Sword,60,2\nLob,Projectile,50,90";
    let with = |flags: &[&str]| import("weapons", table, &[&["--set=rpm=300"], flags].concat());
    assert!(import("weapons", table, &[]).unwrap_err().contains("--set rpm=VALUE"));
    assert!(with(&[]).unwrap_err().contains("the column `Range` is 40; if that is in metres, add --scale range=100"));
    assert!(with(&["--scale=range=100"]).unwrap_err().contains("drop it with --skip \"Lob\""));
    let toml = with(&["--scale=range=100", "--skip=lob"]).unwrap().0;
    assert!(
        toml.contains("fire_delay = 0.2\nrange = 4000\n") && toml.contains("\"Sabre\"\nkind = \"melee\""),
        "{toml}"
    );
    assert!(!toml.contains("Lob"));
}

#[test]
fn a_column_of_kinds_is_known_by_its_cells_and_an_empty_one_gives_nothing() {
    let table = "Name,Style,Damage,FireDelay\nOar,Melee,20,1\nSling,Ranged,5,1";
    assert!(import("weapons", table, &[]).unwrap().0.contains("\"Oar\"\nkind = \"melee\""));
    let error = import("weapons", table.replace("20", "").replace('5', ""), &[]).unwrap_err();
    assert!(error.contains("--set damage=VALUE"), "{error}");
}

#[test]
fn a_mark_before_three_digits_is_refused_unless_the_other_numbers_explain_it() {
    for row in ["9;1;1.400", "9;1;1,400", "9;0,5;1.400"] {
        let error = import("weapons", format!("---;Damage;FireDelay;Range\nBow;{row}"), &[]).unwrap_err();
        assert!(error.contains("could be thousands or decimals"), "{row}: {error}");
    }
    let toml = import("weapons", "---;Damage;FireDelay\nBow;9.5;1.400", &[]).unwrap().0;
    assert!(toml.contains("fire_delay = 1.4\n"), "{toml}");
}

#[test]
fn a_thing_that_is_held_gets_no_box() {
    let armed = model("armed", |document| document["nodes"][0]["name"] = json!("hand_slot"));
    let (code, _, error) = hitreg(&["import", "rig", armed.to_str().unwrap()]);
    assert!(code == 2 && error.contains("skipped hand_slot"), "{error}");
}

#[test]
fn a_model_in_another_unit_gets_a_warning_and_can_be_scaled() {
    let giant = model("giant", |document| document["nodes"][1] = json!({"children": [2]}));
    let import = |flags: &[&str]| hitreg(&[&["import", "rig", giant.to_str().unwrap()], flags].concat());
    assert!(import(&[]).2.contains("its head is 150 m up"));
    let (_, toml, notes) = import(&["--scale=0.01"]);
    assert!(
        toml.contains("extent = [20, 20, 20]") && toml.contains("scale = 0.01") && !notes.contains("warning"),
        "{toml}"
    );
}

#[test]
fn import_writes_nothing_on_failure_and_replaces_nothing_unasked() {
    let asset = saved("kept.t3d", ASSET);
    let broken = saved("broken.t3d", "Begin Object");
    let rig = saved("rig.toml", "mine");
    let contents = |path: &str| std::fs::read_to_string(path).unwrap();
    assert_eq!(
        [
            hitreg(&["import", "rig", &asset, "-o", &rig]).0,
            hitreg(&["import", "rig", &broken, "-o", &rig, "--force"]).0
        ],
        [2, 2]
    );
    assert_eq!(contents(&rig), "mine");
    let (code, _, notes) = hitreg(&["import", "rig", &asset, "-o", &rig, "--force"]);
    assert!(code == 0 && notes.contains("skipped a convex hull") && contents(&rig).contains("radius = 13"));
}

#[test]
fn a_box_is_fitted_to_the_vertices_of_its_bone() {
    let model = model("fitted", |_| {});
    let rig = saved("fitted.toml", "");
    assert_eq!(hitreg(&["import", "rig", model.to_str().unwrap(), "-o", &rig, "--force"]).0, 0);
    let rig = Rig::load(rig).unwrap();
    let mut component = LagCompensation::new(rig.layout());
    rig.animate(&mut component, [0.0; 3], &Animation::default()).unwrap();
    component.save_frame(ServerTime(0.0)).unwrap();
    let boxes: Vec<_> = component.frames().flat_map(|frame| frame.boxes()).collect();
    assert!(matches!(rig.layout().hitboxes(), [only] if only.name() == "node0" && only.is_head()));
    assert_eq!((boxes[0].location.map(f32::round), boxes[0].extent), ([0.0, 0.0, 150.0].into(), [20.0; 3].into()));
}

#[test]
fn an_empty_damage_column_is_named_and_a_type_of_blade_is_melee() {
    let import = |table: &str| hitreg(&["import", "weapons", &saved("types.csv", table), "--set", "rpm=60"]);
    let (code, _, error) = import("---,Damage\nRifle,\n");
    assert!(code == 2 && error.contains("`Damage` is empty in every row"), "{error}");
    let (_, weapons, _) = import("---,Type,Damage\nCleaver,Two Handed Axe,50\nSting,Pistol,20\n");
    assert!(
        weapons.contains("\"Cleaver\"\nkind = \"melee\"") && weapons.contains("\"Sting\"\nkind = \"hitscan\""),
        "{weapons}"
    );
}
