//! `hitreg import project`, on projects that are laid out in other ways.

use std::path::{Path, PathBuf};

use crate::asset_file::Property::{Class, Float, Int, Name, Object, Rotator, Struct, Structs, Vector};
use crate::asset_file::{Asset, Engine, Properties};
use crate::projects::{assert_has, folder_of, import, written};
use crate::{hitreg, json_lines};

/// Each text in the C++, and what replaces it.
type Changes<'a> = &'a [(&'a str, &'a str)];

const ENGINES: [Engine; 3] = [Engine::V4_27, Engine::V5_1, Engine::V5_6];
const ENGINE: Engine = Engine::V5_1;

fn native(name: &str) -> (&str, &str) {
    ("/Script/Own", name)
}

/// The notes, once it has been imported with these flags.
fn imported(folder: &Path, flags: &[&str]) -> String {
    let (code, notes) = import(folder, &[flags, &["--force"]].concat());
    assert_eq!(code, 0, "{notes}");
    notes
}

/// Asserts that the weapon has each of `lines`, which are parted by commas, and no key that follows a `!`.
#[track_caller]
fn assert_keys(folder: &Path, name: &str, lines: &str) {
    let file = written(folder, "weapons.toml");
    let table = file.split("[[weapon]]").find(|table| table.contains(&format!("name = \"{name}\""))).expect(&file);
    for line in lines.split(", ") {
        let (start, is_wanted) = line.strip_prefix('!').map_or((line, true), |key| (key, false));
        assert_eq!(table.contains(&format!("\n{start} ")), is_wanted, "{line} in {table}");
    }
}

const CANNON: &str = "
constexpr float Minute = 60.f;
struct FPace { int32 AmmoPerClip; float Heat = 2; FPace() : AmmoPerClip(25) {} };
struct FRound { float Life = 9.f; float Boom = 100.f; };
class ACannon : public AActor {
    FPace Pace;
    FRound Round{2.5f, 80.f};
    float TimeBetweenShots;
    float Cadence = 240.f;
    float OverheatDamage;
    float ReloadSpeedBonus = 1.25f;
    void BeginPlay() override { TimeBetweenShots = Minute / Cadence; }
};
class UFlight : public UProjectileMovementComponent { UFlight() { ProjectileGravityScale = 0.5f; } };
class ABall : public AActor { FRound Round; float Delay = 1.25f; };
ABall::ABall(const FObjectInitializer& Maker) : Super(Maker) {
    auto* Local = Maker.CreateDefaultSubobject<UFlight>(this, TEXT(\"Flight\"));
    Flight = Local;
    Flight->InitialSpeed = 2 * (1000.f + 500.f);
#if 0
    Flight->InitialSpeed = 1.f;
#else
    Flight->MaxSpeed = 2000.f;
#endif
    /* CONSTRUCTOR */
}
void ABall::BeginPlay() { SetLifeSpan(Round.Life); /* BEGIN */ }
void ABall::Arm() { GetWorldTimerManager().SetTimer(Handle, this, &ABall::Burst, Delay); }
void ABall::OnHit() { Burst(); }
void ABall::Burst() { UGameplayStatics::ApplyRadialDamage(this, Round.Boom, Here(), 350.f, Type, {}, this, Who, false); }
";

const HANDING: &str = "const float Half = 0.5f; } float ACannon::GetCadence() { return Cadence; }
    void ACannon::Fire() { Ball->Power = GetCadence(); }";

fn cannon(name: &str, engine: Engine, changes: Changes) -> PathBuf {
    let code = changes.iter().fold(CANNON.to_owned(), |code, (from, to)| code.replace(from, to));
    let values = [("Pace", Struct(&[("AmmoPerClip", Int(7))])), ("Ammunition", Class("/Game/BP_Ball", "BP_Ball_C"))];
    folder_of(
        name,
        [
            ("Source/Cannon.cpp", code.into()),
            (
                "Config/DefaultEngine.ini",
                "[/Script/Engine.PhysicsSettings]\r\nDefaultGravityZ = \"-600.0\" ; the moon base\r\n".into(),
            ),
            ("Content/BP_Cannon.uasset", Asset::blueprint(engine, "BP_Cannon", native("Cannon"), &values, &[])),
            ("Content/BP_Ball.uasset", Asset::blueprint(engine, "BP_Ball", native("Ball"), &[], &[])),
        ],
    )
}

#[test]
fn a_weapon_is_known_by_its_values_in_structs_and_its_projectile_by_its_movement() {
    for engine in ENGINES {
        let folder = cannon("cannon", engine, &[]);
        let notes = imported(&folder, &[]);
        assert_keys(&folder, "Cannon", "magazine = 7, fire_delay = 0.25, speed = 2000, gravity = 300, lifetime = 2.5");
        assert_keys(&folder, "Cannon", "damage = 80, blast_outer = 350, self_damage = 1, !blast_least_damage, !fuse");
        assert_has(&notes, &["not used: ReloadSpeedBonus (1.25, in Cannon.cpp:11)", "assumed: radius = 5"]);
    }
}

#[test]
fn a_projectile_ends_explodes_and_bounces_as_its_code_says() {
    let bouncing = ("/* CONSTRUCTOR */", "Flight->bShouldBounce = true; Flight->Friction = 0.4f;");
    let homing =
        ("/* CONSTRUCTOR */", "Flight->bIsHomingProjectile = true; Flight->HomingAccelerationMagnitude = 2000;");
    let falling = (
        "ApplyRadialDamage(this, Round.Boom, Here(), 350.f,",
        "ApplyRadialDamageWithFalloff(this, 50, 5, Here(), 1, 9, 3,",
    );
    let cases: [(Changes, &str, &str); 10] = [
        (&[("/* BEGIN */", "if (HasAuthority()) { Arm(); }")], "fuse = 1.25, !lifetime", ""),
        (&[("ABall::OnHit", "ABall::Destroyed")], "fuse = 2.5", ""),
        (
            &[("Who, false", "Who, true"), ("{}, this", "{ GetOwner() }, this")],
            "blast_least_damage = 80, self_damage = 0",
            "",
        ),
        (&[falling], "damage = 50, blast_least_damage = 5, blast_inner = 1", "exponent of 3 (Cannon.cpp:30)"),
        (&[bouncing], "restitution = 0.6, bounce_friction = 0.4, bounces_off_players = true", ""),
        (
            &[bouncing, ("/* BEGIN */", "Flight->OnProjectileStop.AddDynamic(this, &ABall::Burst);"), ("2.5f", "9")],
            "fuse = 3",
            "comes to rest",
        ),
        (
            &[("Round.Boom, Here", "Power * Half, Here"), ("Delay = 1.25f;", "Power;"), ("/* BEGIN */ }", HANDING)],
            "damage = 120",
            "",
        ),
        (&[homing], "turn_rate = 57.29578", "approximation"),
        (
            &[("/* CONSTRUCTOR */", "if (bFast) { Flight->MaxSpeed = 0; }")],
            "speed = 2000",
            "MaxSpeed is also set in Cannon.cpp:25",
        ),
        (&[("#if 0", "#if UE_BUILD_SHIPPING")], "speed = 3000", "InitialSpeed is also set in Cannon.cpp:21"),
    ];
    for (changes, keys, note) in cases {
        let folder = cannon("ball", ENGINE, changes);
        assert_has(&imported(&folder, &[]), &[note]);
        assert_keys(&folder, "Cannon", keys);
    }
}

#[test]
fn flags_mend_a_guess_and_a_wrong_flag_is_an_error() {
    let folder = cannon("mended", ENGINE, &[]);
    let flags = "--map reload_time=Heat --set cannon.rpm=120 --set rpm=1 --scale speed=2 --set fire_mode=semi";
    imported(&folder, &flags.split(' ').collect::<Vec<_>>());
    assert_keys(&folder, "Cannon", "reload_time = 2, fire_delay = 0.5, speed = 4000, fire_mode = \"semi\"");
    assert_has(&imported(&folder, &[]), &["spare ammunition is not read"]);
    let flags = ["--set", "round_reload_time=0.5", "--set", "reserve=30", "--map", "quick=Heat"];
    assert!(!imported(&folder, &flags).contains("spare ammunition"));
    assert_keys(&folder, "Cannon", "round_reload_time = 0.5, !reload_time, reserve = 30, quick = true");
    let notes = imported(&folder, &["--set", "kind=shotgun", "--set", "pellets=8", "--set", "damage=5"]);
    assert_has(&notes, &["unless you --set its round_reload_time"]);
    imported(&folder, &["--map", "magazine="]);
    assert_keys(&folder, "Cannon", "!magazine, !reload_time");
    for (flag, value, message) in [
        ("--set", "damgae=5", "--set damgae: Cannon: "),
        ("--set", "pellets=5", "for one weapon alone, write --set WEAPON.pellets="),
        ("--set", "Canon.damage=5", "there is no such weapon; weapons: Cannon"),
        ("--map", "damage=Hurt", "a number called Hurt"),
        ("--scale", "pellets=2", "has that key"),
        ("--skip", "Canon", "BP_Cannon"),
        ("--skip", "Cannon", "nothing could be imported"),
    ] {
        let (code, error) = import(&folder, &[flag, value, "--force"]);
        assert!(code == 2 && error.contains(message), "{value}: {error}");
    }
}

#[test]
fn a_weapon_is_put_together_from_its_abilities_data_assets_and_rows() {
    let code = "class UStats : public UPrimaryDataAsset { float MaxRange = 4000; float WeaponSpread = 6; };
        class ATool : public AActor {}; class AGun : public AActor {};";
    let ability = ("/Script/GameplayAbilities", "GameplayAbility");
    let effect = ("/Script/GameplayAbilities", "GameplayEffect");
    let size = [("Modifiers", Structs(&[&[("ScalableFloatMagnitude", Struct(&[("Value", Float(-12.0))]))]]))];
    let fire = [("Time Between Shots", Float(0.3)), ("Effect", Class("/Game/GE_Damage", "GE_Damage_C"))];
    let rifle = [
        (
            "Abilities",
            Structs(&[
                &[("Ability", Class("/Game/GA_Fire", "GA_Fire_C"))],
                &[("Ability", Class("/Game/GA_Secondary", "GA_Secondary_C"))],
            ]),
        ),
        ("Stats", Object("/Game/DA_Stats", "Stats", "DA_Stats")),
    ];
    let handle = [(
        "Row",
        Struct(&[("DataTable", Object("/Game/DT_Guns", "DataTable", "DT_Guns")), ("RowName", Name("Small"))]),
    )];
    let rows: [(&str, Properties); 2] = [
        ("Small", &[("Damage_2_0123456789ABCDEF0123456789ABCDEF", Float(9.0)), ("RateOfFire", Float(600.0))]),
        ("Large", &[("Damage", Float(5.0)), ("NumPellets", Int(6)), ("FireDelay", Float(1.0))]),
    ];
    for engine in ENGINES {
        let blueprint = |name, parent, values| Asset::blueprint(engine, name, parent, values, &[]);
        let folder = folder_of(
            "parts",
            [
                ("Source/All.h", code.into()),
                ("Content/BP_Rifle.uasset", blueprint("BP_Rifle", native("Tool"), &rifle[..])),
                ("Content/BP_Pistol.uasset", blueprint("BP_Pistol", native("Gun"), &handle)),
                ("Content/GA_Fire.uasset", blueprint("GA_Fire", ability, &fire)),
                ("Content/GA_Secondary.uasset", blueprint("GA_Secondary", ability, &[("Damage", Float(99.0))])),
                ("Content/GE_Damage.uasset", blueprint("GE_Damage", effect, &size)),
                (
                    "Content/DA_Stats.uasset",
                    Asset::object(engine, "DA_Stats", native("Stats"), &[("MagSize", Int(11))]),
                ),
                ("Content/DT_Guns.uasset", Asset::table(engine, "DT_Guns", &rows)),
            ],
        );
        assert_has(&imported(&folder, &[]), &["weapons: Pistol, Rifle, Large\n", "left out: GA_Secondary"]);
        // 800 times the sine of 3 degrees.
        assert_keys(
            &folder,
            "Rifle",
            "damage = 12, fire_delay = 0.3, magazine = 11, range = 4000, scatter = 41.868765",
        );
        assert_keys(&folder, "Pistol", "damage = 9, fire_delay = 0.1");
        assert_keys(&folder, "Large", "kind = \"shotgun\", pellets = 6");
    }
}

#[test]
fn a_character_has_the_bodies_of_its_physics_asset_scaled_as_unreal_scales_them() {
    const CAPSULE: Properties = &[
        ("Center", Vector([1.0, 2.0, 3.0])),
        ("Rotation", Rotator([0.0, 0.0, 90.0])),
        ("Radius", Float(10.0)),
        ("Length", Float(40.0)),
    ];
    let bodies: [Properties; 2] = [
        &[("BoneName", Name("hips")), ("AggGeom", Struct(&[("SphylElems", Structs(&[CAPSULE]))]))],
        &[("BoneName", Name("head")), ("AggGeom", Struct(&[("SphereElems", Structs(&[&[("Radius", Float(12.0))]]))]))],
    ];
    let mesh = [
        ("PhysicsAssetOverride", Object("/Game/Bodies", "PhysicsAsset", "Bodies")),
        ("RelativeScale3D", Vector([1.0, 2.0, 3.0])),
    ];
    let parts =
        [("CharacterMesh0", "SkeletalMeshComponent", &mesh[..]), ("Pickup_GEN_VARIABLE", "SphereComponent", &[])];
    let trigger = [("Trigger", "CapsuleComponent", &[("CapsuleRadius", Float(1e9))][..])];
    for engine in ENGINES {
        let folder = folder_of(
            "bodies",
            [
                (
                    "Content/BP_Hero.uasset",
                    Asset::blueprint(engine, "BP_Hero", ("/Script/Engine", "Character"), &[], &parts),
                ),
                (
                    "Content/BP_CharacterPad.uasset",
                    Asset::blueprint(engine, "BP_CharacterPad", ("/Script/Engine", "Actor"), &[], &trigger),
                ),
                ("Content/Bodies.uasset", Asset::physics(engine, &bodies)),
                (
                    "Content/Bones.uasset",
                    Asset::skeleton(engine, &[("hips", -1, [0.0, 0.0, 95.0]), ("head", 0, [0.0, 0.0, 70.0])]),
                ),
            ],
        );
        assert_has(&imported(&folder, &[]), &["the bodies of Bodies"]);
        // The radius takes the larger of X and Y. The whole length of 60 takes Z, and its two ends are 40 of that.
        assert_has(
            &written(&folder, "rig.toml"),
            &["radius = 20\nlength = 140", "location = [1, 4, 9]", "radius = 12\n"],
        );
        let asset = folder.join("Content/Bodies.uasset");
        let (code, shapes, notes) = hitreg(&["import", "rig", asset.to_str().unwrap()]);
        assert_eq!(code, 0, "{notes}");
        assert_has(&shapes, &["radius = 10\nlength = 40", "rotation = [0, 0, 90]", "[[bone]]"]);
        let rig = folder.join("out/rig.toml");
        assert_eq!(
            json_lines(&["ttk", "--rig", rig.to_str().unwrap(), "--weapon", "smg", "--json"])[0]["group"],
            "head"
        );
    }
}
