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
