//! `hitreg import project`, on a small project that is written here.

use std::path::{Path, PathBuf};

use hitreg::rig::{Animation, Rig};
use hitreg::{LagCompensation, ServerTime};

use crate::asset_file::Property::{Class, Flag, Float, Int, Rotator, Vector};
use crate::asset_file::{Asset, Engine};
use crate::{hitreg, json_lines, saved};

const HEADER: &str = "#define TRACE_LENGTH 9000.f
UCLASS() class SIEGE_API ASentry : public ACharacter {
    float MaxHealth = 140.f; // float MaxHealth = 1.f;
    UPROPERTY(EditAnywhere) float Shield = 35;
};
class AWeapon : public AActor {
    float Damage = 11.f;
    float HeadShotDamage = Twice(Damage);
    float FireDelay{.25f};
};
class AHitScanWeapon : public AWeapon {};
class AProjectileWeapon : public AWeapon {};
class ABomb : public AActor { float Damage = 70.f; float DestroyTime = 1.5f; };
";
const CODE: &str = r#"ASentry::ASentry() {
    Skull = CreateDefaultSubobject<UBoxComponent>(TEXT("head"));
    Skull->SetupAttachment(GetMesh(), FName("crown"));
    Chest = CreateDefaultSubobject<UBoxComponent>(TEXT("chest"));
    Chest->SetupAttachment(GetMesh(), FName("hips"));
    Chest->SetBoxExtent(FVector(20.f, 25.f, 55.f));
    Loose = CreateDefaultSubobject<UBoxComponent>(TEXT("trigger"));
}
ABomb::ABomb() {
    Mover = CreateDefaultSubobject<UProjectileMovementComponent>(TEXT("Mover"));
    Mover->bShouldBounce = true;
}
void ABomb::Destroyed() {
    UGameplayStatics::ApplyRadialDamageWithFalloff(this, Damage, 5.f, GetActorLocation(), 150.f, 450.f, 1.f);
}
"#;

/// A character, a gun whose parent has been moved, and a launcher with its bomb.
fn project(name: &str, engine: Engine) -> PathBuf {
    let native = |name| ("/Script/Siege", name);
    let blueprint = |name, parent, defaults| Asset::blueprint(engine, name, parent, defaults, &[]);
    let head = [
        ("BoxExtent", Vector([10.0, 12.0, 14.0])),
        ("RelativeScale3D", Vector([1.5, -1.0, 0.5])),
        ("RelativeLocation", Vector([4.0, 0.0, 6.0])),
    ];
    let mesh = [("RelativeLocation", Vector([0.0, 0.0, -88.0])), ("RelativeRotation", Rotator([0.0, -90.0, 0.0]))];
    let parts = [("head", "BoxComponent", &head[..]), ("CharacterMesh0", "SkeletalMeshComponent", &mesh)];
    let flight = [("InitialSpeed", Float(2500.0)), ("ProjectileGravityScale", Float(0.5))];
    let mover = [("Mover", "ProjectileMovementComponent", &flight[..])];
    let base = [("MagCapacity", Int(12)), ("Damage", Float(17.5))];
    let gun = [("bAutomatic", Flag(false))];
    let launcher = [("ProjectileClass", Class("/Game/BP_Bomb", "BP_Bomb_C"))];
    let bones = [("hips", -1, [0.0, 0.0, 95.0]), ("crown", 0, [0.0, 0.0, 70.0])];
    let files = [
        ("Source/Siege.h", HEADER.into()),
        ("Source/Siege.cpp", CODE.replace('\n', "\r\n").into()),
        ("Content/BP_Sentry.uasset", Asset::blueprint(engine, "BP_Sentry", native("Sentry"), &[], &parts)),
        ("Content/Bones.uasset", Asset::skeleton(engine, &bones)),
        ("Content/BP_Base.uasset", blueprint("BP_Base", native("HitScanWeapon"), &base[..])),
        ("Content/BP_Old.uasset", Asset::redirector(engine, "/Game/BP_Base", "BP_Base_C")),
        ("Content/BP_Gun.uasset", blueprint("BP_Gun", ("/Game/BP_Old", "BP_Old_C"), &gun)),
        ("Content/BP_Lobber.uasset", blueprint("BP_Lobber", native("ProjectileWeapon"), &launcher)),
        ("Content/BP_Bomb.uasset", Asset::blueprint(engine, "BP_Bomb", native("Bomb"), &[], &mover)),
    ];
    folder_of(&format!("{name}-{engine:?}"), files)
}

pub(crate) fn folder_of(name: &str, files: impl IntoIterator<Item = (&'static str, Vec<u8>)>) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    _ = std::fs::remove_dir_all(&folder);
    for (file, bytes) in files {
        std::fs::create_dir_all(folder.join(file).parent().unwrap()).unwrap();
        std::fs::write(folder.join(file), bytes).unwrap();
    }
    folder
}

/// The exit code and the notes.
pub(crate) fn import(folder: &Path, flags: &[&str]) -> (i32, String) {
    let output = folder.join("out");
    let (code, _, notes) =
        hitreg(&[&["import", "project", folder.to_str().unwrap(), "-o", output.to_str().unwrap()], flags].concat());
    (code, notes)
}

pub(crate) fn written(folder: &Path, file: &str) -> String {
    std::fs::read_to_string(folder.join("out").join(file)).unwrap()
}

#[track_caller]
pub(crate) fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

#[test]
fn a_project_of_any_engine_gives_its_values_and_where_each_came_from() {
    for engine in [Engine::V4_27, Engine::V5_1, Engine::V5_6] {
        let folder = project("whole", engine);
        let (code, notes) = import(&folder, &[]);
        assert_eq!(code, 0, "{notes}");
        assert_has(&notes, &["MaxHealth is 140 (Siege.h:3)", "Shield is 35", "MaxRecordTime was not found"]);
        assert_has(&notes, &["HeadShotDamage in Siege.h:8 is not a literal", "skipped trigger"]);

        let weapons = written(&folder, "weapons.toml");
        let weapon =
            |name: &str| weapons.split("[[weapon]]").find(|table| table.contains(&format!("\"{name}\""))).unwrap();
        let inherited =
            ["damage = 17.5  # Damage in BP_Base", "magazine = 12 ", "fire_delay = 0.25  # FireDelay in Siege.h:9"];
        assert_has(weapon("Gun"), &inherited);
        assert_has(weapon("Gun"), &["range = 9000 ", "fire_mode = \"semi\"", "head_damage = 40  # assumed"]);
        assert_has(weapon("Lobber"), &["speed = 2500 ", "gravity = 490 ", "fuse = 1.5 ", "\ndamage = 70 "]);
        assert_has(weapon("Lobber"), &["blast_least_damage = 5 ", "blast_inner = 150 ", "blast_outer = 450 "]);

        // The head's bone is 165 cm up, and the mesh's yaw turns its offset along X to -Y.
        let rig = Rig::from_toml(&written(&folder, "rig.toml")).unwrap();
        let mut character = LagCompensation::new(rig.layout());
        rig.animate(&mut character, [0.0; 3], &Animation::default()).unwrap();
        character.save_frame(ServerTime(0.0)).unwrap();
        let index = rig.layout().hitboxes().iter().position(|hitbox| hitbox.is_head()).unwrap();
        let head = character.frames().flat_map(|frame| frame.boxes()).nth(index).unwrap();
        assert_eq!((head.location.map(f32::round), head.extent), ([0.0, -4.0, 171.0].into(), [15.0, 12.0, 7.0].into()));
    }
}

#[test]
fn the_range_confirms_every_seen_hit_of_an_imported_project() {
    let folder = project("played", Engine::V5_1);
    import(&folder, &[]);
    let [rig, weapons] =
        ["out/rig.toml", "out/weapons.toml"].map(|file| folder.join(file).to_str().unwrap().to_owned());
    let line =
        &json_lines(&["range", "--rig", &rig, "--weapons", &weapons, "--weapon", "Gun", "--shots", "40", "--json"])[0];
    assert!(line["seen_hits"].as_u64() > Some(5) && line["confirmed"] == line["seen_hits"], "{line}");
}

#[test]
fn a_project_with_parts_missing_says_which_and_replaces_nothing_unasked() {
    let folder = project("partial", Engine::V5_6);
    std::fs::remove_dir_all(folder.join("Source")).unwrap();
    std::fs::remove_file(folder.join("Content/Bones.uasset")).unwrap();
    let (code, notes) = import(&folder, &["--character", "Guard"]);
    assert!(code == 2 && notes.contains("BP_Sentry") && !folder.join("out").exists(), "{notes}");
    let (code, notes) = import(&folder, &["--character", "sentry"]);
    assert_eq!(code, 0);
    assert_has(&notes, &["no C++ was found", "its skeleton is missing"]);
    assert_has(&written(&folder, "weapons.toml"), &["damage = 17.5 ", "fire_delay = 0.15  # assumed"]);
    assert_eq!([import(&folder, &[]).0, import(&folder, &["--force"]).0], [2, 0]);
}

#[test]
fn each_asset_that_cannot_be_read_has_its_own_message() {
    let sound = std::fs::read(project("broken", Engine::V5_1).join("Content/BP_Sentry.uasset")).unwrap();
    let with = |at: usize, numbers: &[i32]| {
        let bytes: Vec<u8> = numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
        [&sound[..at], &bytes, &sound[at + bytes.len()..]].concat()
    };
    // The versions are at byte 12, the package's flags at 41, and the count of its names at 45.
    let cases = [
        (b"version https://git-lfs.github.com/spec/v1\n".to_vec(), "git lfs pull"),
        (with(12, &[0, 0]), "it is a cooked asset"),
        (with(41, &[i32::MIN]), "it is a cooked asset"),
        (with(16, &[1100]), "its version is unknown (-8, 522, 1100)"),
        (with(45, &[i32::MAX]), "over 200000 entries"),
        (sound[..sound.len() - 9].to_vec(), "cut short"),
        (Asset::redirector(Engine::V5_1, "/Game/BP_New", "BP_New_C"), "it has moved to /Game/BP_New"),
    ];
    for (bytes, cause) in cases {
        let (code, _, error) = hitreg(&["import", "rig", &saved("broken.uasset", bytes)]);
        assert!(code == 2 && error.contains("broken.uasset") && error.contains(cause), "{cause}: {error}");
    }
}

#[test]
fn redirectors_in_a_circle_cost_only_the_weapon_that_needs_them() {
    let folder = project("circle", Engine::V4_27);
    std::fs::write(folder.join("Content/BP_Old.uasset"), Asset::redirector(Engine::V4_27, "/Game/BP_Old", "BP_Old_C"))
        .unwrap();
    let (code, notes) = import(&folder, &[]);
    assert_eq!(code, 0);
    assert_has(&notes, &["BP_Gun.uasset", "lead in a circle", "weapons: Base, Lobber"]);
}

/// Imports the project with these changes to its C++, and returns the notes.
fn import_changed(folder: &Path, header: &[(&str, &str)], code: &str) -> String {
    let header = header.iter().fold(HEADER.to_owned(), |text, (from, to)| text.replace(from, to));
    std::fs::write(folder.join("Source/Siege.h"), header).unwrap();
    std::fs::write(folder.join("Source/Siege.cpp"), code).unwrap();
    let (status, notes) = import(folder, &["--force"]);
    assert_eq!(status, 0, "{notes}");
    notes
}

#[test]
fn a_projectile_without_damage_takes_what_its_weapon_hands_to_a_setter_or_gets_a_note() {
    let folder = project("setter", Engine::V5_1);
    let header = [("float Damage = 70.f;", "float Damage;")];
    assert_has(&import_changed(&folder, &header, CODE), &["Lobber: it does no damage"]);
    let setter = "void ABomb::Arm(int Team, float Given) { Damage = Given; }
        void AProjectileWeapon::Fire() { Bomb->Arm(1, Damage); }";
    let notes = import_changed(&folder, &header, &format!("{CODE}{setter}"));
    assert!(!notes.contains("no damage") && !notes.contains("replaces it"), "{notes}");
    let notes = import_changed(&folder, &[], &format!("{CODE}{setter}"));
    assert_has(&notes, &["Lobber: its projectile's 70 (Damage in Siege.h:13) was not used"]);
    assert_has(
        &written(&folder, "weapons.toml"),
        &["damage = 11  # Damage in Siege.h:7, handed on", "least_damage = 5 "],
    );
}

#[test]
fn a_multiplier_a_burst_and_a_constructors_helper_are_read() {
    let folder = project("idioms", Engine::V5_1);
    let burst = "float FireDelay = .75f; float BurstDelay = .1f; int BurstCount = 4; EMode FireMode = EMode::Burst;";
    let header = [
        ("9000.f", "9000.f;"),
        ("float HeadShotDamage = Twice(Damage);", "float HeadshotMultiplier = 3.f;"),
        ("float FireDelay{.25f};", burst),
    ];
    let code =
        CODE.replace("ASentry::ASentry() {", "ASentry::ASentry() { Dress(); }\nvoid ASentry::Dress() { Dress();");
    import_changed(&folder, &header, &code);
    // Three gaps of 0.1 s leave 0.45 s of the 0.75.
    assert_has(&written(&folder, "weapons.toml"), &["head_damage = 52.5 ", "range = 9000 ", "burst_pause = 0.45 "]);
    assert_has(&written(&folder, "rig.toml"), &["bone = \"crown\""]);
}
