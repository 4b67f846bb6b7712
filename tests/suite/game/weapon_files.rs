use hitreg_game::Weapons;

const FILE: &str = "[[weapon]]\nname = \"revolver\"\nkind = \"hitscan\"\ndamage = 45\nfire_delay = 0.5\n";

fn read(text: &str) -> Result<Weapons, String> {
    let mut weapons = Weapons::built_in();
    let added = weapons.add(text).map_err(|error| error.to_string());
    assert_eq!(added.is_err(), weapons == Weapons::built_in());
    added.map(|_| weapons)
}

#[test]
fn a_file_as_windows_or_a_person_saves_it_reads_as_a_clean_one() {
    let saved =
        FILE.replace("[[weapon]]", "[Weapon]").replace("damage = 45", "Damage = 45.0").replace("hitscan", "HitScan");
    assert_eq!(read(&format!("\u{feff}{}", saved.replace('\n', "\r\n"))).unwrap(), read(FILE).unwrap());
}

#[test]
fn a_weapon_with_a_built_in_name_replaces_it() {
    let weapons = read(&FILE.replace("revolver", "SMG")).unwrap();
    assert_eq!(weapons.names().len(), Weapons::built_in().names().len());
    assert!(weapons.names().any(|name| name == "SMG"));
}

#[test]
fn a_mistake_gets_its_line_and_cause_and_changes_nothing() {
    let twice = format!("{FILE}[[weapon]]");
    let cases = [
        ("damage", "damgae", "line 4: a hitscan weapon has no key `damgae`; did you mean `damage`?"),
        ("damage = 45\n", "", "line 1: a hitscan weapon needs `damage`"),
        ("45", "-45", "line 4: `damage` must be a number from 0 to 1000000"),
        ("45", "nan", "line 4: `damage` must be a number from 0 to 1000000"),
        ("45", "45\nDAMAGE = 1", "line 5: `damage` is given twice (keys ignore case)"),
        ("45", "45\nmagazine = 1.5", "line 5: `magazine` must be a whole number from 1 to 1000000"),
        ("\"hitscan\"", "\"laser\"", "line 3: `kind` must be one of \"hitscan\""),
        ("\"hitscan\"", "\"shotgun\"", "line 1: a shotgun weapon needs `pellets`"),
        ("0.5", "0,5", "line 5: "),
        ("[[weapon]]", "version = 2\n[[weapon]]", "the file has version 2"),
        ("[[weapon]]", &twice, "line 6: two weapons are named \"revolver\""),
        ("damage", "\"\\u001b[2J\"", "line 4: a hitscan weapon has no key `\\u{1b}[2J`"),
    ];
    for (from, to, message) in cases {
        let error = read(&FILE.replace(from, to)).unwrap_err();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn a_key_that_does_nothing_gets_its_line_and_what_it_needs() {
    for (keys, message) in [
        ("speed = 900", "has no key `speed`; that needs `kind` to be projectile"),
        ("pelets = 9", "did you mean `pellets`? That needs `kind` to be shotgun"),
        ("spread = 9", "did you mean `scatter`?"),
        ("recoyl = 9", "did you mean `recoil`?"),
        ("reserve = 9", "`reserve` does nothing without `magazine`"),
        ("recoil_recovery = 1", "does nothing without `recoil`"),
        ("recoil = [1, 2]", "must be a list of [up, right]"),
        ("zero_distance = 10000", "does nothing without a projectile that falls"),
        ("fire_mode = 'semi'\ncharge_time = 1", "has `fire_mode = \"charge\"`"),
    ] {
        let error = read(&format!("{FILE}{keys}")).unwrap_err();
        assert!(error.starts_with("line 6: ") && error.contains(message), "{error}");
    }
    for (keys, message) in [
        ("fuse = 1", "does nothing without `blast_outer`"),
        ("ballistic_coefficient = 0.3", "does nothing without `drag_model`"),
        ("friction = 0.3", "does nothing without `bounces`"),
        ("zero_distance = 2000", "cannot fly as far"),
        ("flight = 'claimed'\nbounces = 1", "needs a projectile that the server flies"),
    ] {
        let error = read(&format!("{}{keys}\nspeed = 1000", FILE.replace("hitscan", "projectile"))).unwrap_err();
        assert!(error.starts_with("line 6: ") && error.contains(message), "{error}");
    }
}

#[test]
fn numbers_that_cannot_be_meant_get_a_warning_and_still_load() {
    for (kind, keys, message) in [
        ("hitscan", "range = 500", "line 6: `range = 500` is only 5 m, since lengths are in centimetres"),
        ("projectile", "speed = 5", "line 6: `speed = 5` is only 0.05 m/s"),
        (
            "projectile",
            "speed = 800\ndrag_model = 'G7'\nballistic_coefficient = 0.2",
            "line 6: `speed = 800` is only 8 m/s",
        ),
        ("projectile", "gravity = 9.8\nspeed = 900", "line 6: `gravity = 9.8` is only 0.098 m/s²"),
        ("hitscan", "reload_time = 2", "line 6: `reload_time` does nothing without `magazine`"),
    ] {
        let weapons = read(&format!("{}{keys}", FILE.replace("hitscan", kind))).unwrap();
        assert!(
            matches!(weapons.warnings(), [only] if only.to_string().starts_with(message)),
            "{:?}",
            weapons.warnings()
        );
    }
    assert_eq!(Weapons::built_in().warnings(), []);
}

#[test]
fn a_kind_in_code_can_have_the_drag_and_the_flight_of_a_file() {
    let keys =
        "kind = 'projectile', damage = 1, fire_delay = 1, speed = 9000, drag_model = 'g7', ballistic_coefficient = 0.3";
    let weapons = read(&format!("weapon = {{ name = 'flak', flight = 'present', {keys} }}")).unwrap();
    let drag = hitreg::Drag::new(hitreg::DragModel::G7, 0.3, 100.0);
    let in_code = hitreg::weapons::Profile::projectile(9000.0, 980.0, 5.0, 2.0).with_drag(drag).in_present();
    assert_eq!(weapons.get("flak").unwrap().profile(), &in_code);
}
