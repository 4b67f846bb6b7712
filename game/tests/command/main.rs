//! The `hitreg` command, as a script sees it.

mod asset_file;
#[cfg(target_os = "linux")]
mod files;
mod imports;
#[cfg(target_os = "linux")]
mod limits;
mod lineages;
#[path = "../../../tests/suite/library/model_file.rs"]
mod model_file;
mod projects;
#[cfg(target_os = "linux")]
mod serving;
mod ttk;

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

/// The exit code, standard output and standard error.
fn hitreg(arguments: &[&str]) -> (i32, String, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_hitreg")).args(arguments).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

fn json_lines(arguments: &[&str]) -> Vec<Value> {
    let (code, output, errors) = hitreg(arguments);
    assert_eq!((code, errors.as_str()), (0, ""));
    output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn saved(name: &str, bytes: impl AsRef<[u8]>) -> String {
    let path: PathBuf = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::write(&path, bytes).unwrap();
    path.to_str().unwrap().to_owned()
}

#[test]
fn range_prints_a_json_line_for_each_weapon() {
    let lines = json_lines(&["range", "--weapon", "SMG", "--weapon", "rifle", "--shots", "50", "--json"]);
    assert_eq!([&lines[0]["weapon"], &lines[1]["weapon"]], ["smg", "rifle"]);
    assert_eq!((lines.len(), &lines[0]["shots"], &lines[0]["refused"]), (2, &50.into(), &serde_json::json!({})));
    assert_eq!(lines[0]["confirmed"], lines[0]["seen_hits"]);
    assert_eq!([&lines[0]["wrong_box"], &lines[0]["lost"], &lines[0]["phantom"]], [0, 0, 0]);
}

#[test]
fn hunt_ends_with_its_totals() {
    assert_eq!(json_lines(&["hunt", "--runs", "3", "--json"]), [serde_json::json!({ "runs": 3, "findings": 0 })]);
    assert_eq!(hitreg(&["hunt", "--runs", "0"]).0, 2);
    let (code, output, _) = hitreg(&["hunt", "--runs", "2", "--level", "tower", "--ping", "0,250"]);
    assert!(code == 0 && output.contains("No client gained"), "{output}");
}

#[test]
fn the_table_shows_a_users_weapon_with_and_without_rewind_and_its_name_stays_text() {
    let file =
        saved("escape.toml", "[[weapon]]\nname = \"zap\\u001b[2J\"\nkind = 'hitscan'\ndamage = 1\nfire_delay = 0.1");
    let (code, output, _) = hitreg(&["range", "--weapons", &file, "--shots", "30"]);
    let rows: Vec<&str> = output.lines().filter(|line| line.starts_with("zap\\u{1b}[2J")).collect();
    assert!(code == 0 && rows.len() == 2 && !output.contains('\u{1b}'), "{output}");
    assert!(rows[0].contains("snapshots") && rows[0].contains("100.0%") && rows[1].contains("none"), "{output}");
}

#[test]
fn a_table_stays_aligned_around_a_name_whose_letters_are_two_columns_wide() {
    let file = saved("wide.toml", "[[weapon]]\nname = '狙撃銃狙撃銃'\nkind = 'hitscan'\ndamage = 1\nfire_delay = 0.1");
    let (_, output, _) = hitreg(&["range", "--weapons", &file, "--shots", "5"]);
    // Six letters take twelve columns, and two spaces follow.
    assert!(output.contains("\nweapon        rewind by") && output.contains("\n狙撃銃狙撃銃  snapshots"), "{output}");
}

#[test]
fn check_reads_utf_16_and_prints_a_json_line_for_each_request() {
    let scene = include_str!("../../../examples/scene.json");
    let utf16: Vec<u8> = format!("\u{feff}{scene}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let lines = json_lines(&["check", &saved("utf16.json", utf16), "--json"]);
    let hit =
        serde_json::json!({"character": "runner", "box": "head", "location": {"x": 988.0, "y": 60.0, "z": 170.0}});
    assert_eq!(lines[0], serde_json::json!({"verdict": "hit", "hits": [hit]}));
    assert_eq!(lines[3], serde_json::json!({"verdict": "refused", "reason": "too-old", "hits": []}));
    assert_eq!(lines.len(), 6);
}

#[test]
fn bad_input_exits_with_2_and_names_the_place_and_cause() {
    let scene = saved("bad.json", "{\"requests\": []}");
    let weapons = saved("bad.toml", b"# ok\n# caf\xe9");
    let cases: [(&[&str], &str); 7] = [
        (&["check", &scene], "bad.json: the top level: needs `characters`"),
        (&["check", "missing.json"], "missing.json: "),
        (&["range", "--weapons", &weapons], "bad.toml: line 2: the text is not UTF-8"),
        (&["range", "--weapon", "bow"], "no weapon named \"bow\"; choose from pistol"),
        (&["range", "--loss", "101"], "'--loss <PERCENT>': must be a number from 0 to 100"),
        (&["range", "--ping", "NaN"], "'--ping <MS>': must be a number"),
        (&["range", "--players", "1"], "--players"),
    ];
    for (arguments, message) in cases {
        let (code, output, errors) = hitreg(arguments);
        assert!(code == 2 && output.is_empty() && errors.contains(message), "{arguments:?}: {code} {errors}");
    }
}

#[test]
fn explain_lists_filters_and_exports_what_range_recorded() {
    let record = saved("shots.jsonl", "");
    let range = ["range", "--weapon", "smg", "--shots", "40", "--json", "--record", &record];
    assert_eq!(hitreg(&range).0, 2);
    let score = &json_lines(&[&range[..], &["--force"]].concat())[0];
    let hits = json_lines(&["explain", &record, "--json", "--verdict", "hit"]);
    assert_eq!((json_lines(&["explain", &record, "--json"]).len(), &score["confirmed"]), (40, &hits.len().into()));

    let shot = hits[3]["shot"].to_string();
    assert!(hitreg(&["explain", &record, "--shot", &shot]).1.contains("ms back"));
    let scene = saved("exported.json", hitreg(&["explain", &record, "--shot", &shot, "--scene"]).1);
    assert_eq!(json_lines(&["check", &scene, "--json"])[0]["hits"][0]["box"], hits[3]["hits"][0]["box"]);
    assert!(hitreg(&["explain", &record, "--shot", "40"]).2.contains("there is no shot 40"));
}

#[test]
fn explain_lists_every_lost_hit_as_disputed_and_filters_by_cause() {
    let record = saved("deathmatch.jsonl", "");
    let range = "range --weapon sniper --shots 60 --rewind-by single-trip --deathmatch --json --force --record";
    let score = &json_lines(&[&range.split(' ').collect::<Vec<_>>()[..], &[&record]].concat())[0];
    let sum = |filter: &[&str], key: &str| -> u64 {
        let shots = json_lines(&[&["explain", &record, "--json"], filter].concat());
        shots.iter().map(|shot| shot["agreement"][key].as_u64().unwrap()).sum()
    };
    assert!(score["ruled_out"] != 0 && score["lost"] != score["ruled_out"]);
    assert_eq!(score["lost"], sum(&["--disputed"], "lost"));
    assert_eq!(score["ruled_out"], sum(&["--cause", "shooter-dead"], "seen_hits"));
    assert_eq!(score["wrong_box"], sum(&["--cause", "WRONG-BOX,too-old"], "seen_hits"));
    assert!(hitreg(&["explain", &record]).1.contains("Agreement: "));
    assert!(!hitreg(&["explain", &record, "--disputed"]).1.contains("Agreement: "));
}

#[test]
fn explain_lists_the_deaths_that_the_range_counts_and_those_of_one_victim() {
    let record = saved("deaths.jsonl", "");
    let range = "range --weapon smg,rocket --shots 200 --ping 200 --deathmatch --json --force --record";
    let scores = json_lines(&[&range.split(' ').collect::<Vec<_>>()[..], &[&record]].concat());
    let shots = |filter: &[&str]| json_lines(&[&["explain", &record, "--json"], filter].concat());
    let deaths =
        |shots: &[Value]| Vec::from_iter(shots.iter().flat_map(|shot| shot["kills"].as_array().unwrap().clone()));
    let kills = shots(&["--kills"]);
    assert_eq!(deaths(&kills).len() as u64, scores.iter().map(|score| score["deaths"].as_u64().unwrap()).sum::<u64>());
    assert!(kills.iter().all(|shot| shot["kills"] != Value::Array(Vec::new()) && shot["behind_cover_ms"].is_u64()));

    let own = deaths(&kills).iter().filter(|victim| *victim == "player3").count();
    assert!(
        own > 0 && shots(&["--kills", "--victim", "PLAYER3"]).len() == own && shots(&["--victim", "3"]).len() > own
    );
    assert!(shots(&["--verdict", "miss"]).iter().all(|shot| shot["behind_cover_ms"].is_null()));
    let (code, _, errors) = hitreg(&["explain", &record, "--victim", "playr3"]);
    assert!(code == 2 && errors.contains("player3"), "{errors}");

    let old = saved("old.jsonl", include_str!("../../../tests/samples/record-2.jsonl"));
    assert!(json_lines(&["explain", &old, "--json"]).iter().all(|shot| shot["behind_cover_ms"].is_null()));
    assert!(hitreg(&["explain", &old, "--kills"]).2.contains("do not say whether they killed"));

    let text = std::fs::read_to_string(&record).unwrap();
    let mut lines: Vec<&str> = text.lines().collect();
    lines.remove(71);
    let damaged = saved("damaged.jsonl", lines.join("\n"));
    let (code, listed, errors) = hitreg(&["explain", &damaged, "--json"]);
    assert!(code == 0 && listed.lines().count() == 350 && errors.contains("Left out: shots 70 to 119."), "{errors}");
    assert_eq!(hitreg(&["explain", &damaged, "--shot", "120"]), hitreg(&["explain", &record, "--shot", "120"]));
}

#[test]
fn check_notes_the_keys_that_it_ignores() {
    let scene =
        include_str!("../../../examples/scene.json").replace("\"rpc\"", "\"last_step\": {\"inner\": 3}, \"rpc\"");
    let (code, _, errors) = hitreg(&["check", &saved("misspelt.json", scene)]);
    assert_eq!((code, errors.as_str()), (0, "note: ignored keys: last_step\n"));
}

#[test]
fn a_record_holds_one_method_by_default_and_explain_refuses_a_weapon_that_is_not_in_it() {
    let record = saved("one-method.jsonl", "");
    hitreg(&["range", "--weapon", "smg", "--shots", "20", "--record", &record, "--force"]);
    assert_eq!(json_lines(&["explain", &record, "--json", "--weapon", "SMG"]).len(), 20);
    let (code, _, errors) = hitreg(&["explain", &record, "--weapon", "smh"]);
    assert!(code == 2 && errors.contains("smg"), "{errors}");
}

#[test]
fn a_level_is_named_or_read_and_a_scale_that_makes_no_sense_gets_a_warning() {
    let floor = saved("floor.obj", "v -10 0 -10\nv -10 0 10\nv 10 0 10\nv 10 0 -10\nf 1 2 3 4");
    let range = ["range", "--weapon", "smg", "--shots", "40", "--json", "--level"];
    for level in [&["Train"][..], &[&floor, "--level-scale", "100"]] {
        let score = &json_lines(&[&range, level].concat())[0];
        assert!(score["confirmed"] == score["seen_hits"] && score["mean_speed"].as_f64() > Some(250.0), "{score}");
        assert_eq!((score["riding"] != 0, &score["fell_out"]), (level.len() == 1, &0.into()), "{score}");
    }
    for scale in ["10", "20000"] {
        let (_, _, errors) = hitreg(&["serve", "--seconds", "0", "--level", &floor, "--level-scale", scale]);
        assert!(errors.starts_with("warning: ") && errors.contains("give --level-scale"), "{errors}");
    }
    let (code, _, errors) = hitreg(&["range", "--level", "towr"]);
    assert!(code == 2 && errors.contains("choose yard, tower, train"), "{errors}");
}

#[test]
fn a_scenes_level_is_found_beside_it_and_blocks() {
    saved("screen.obj", "v 5 -9 -9\nv 5 -9 9\nv 5 9 0\nf 1 2 3");
    let scene = include_str!("../../../examples/scene.json");
    let scene = scene.replacen('{', r#"{"level": {"file": "screen.obj", "scale": 100},"#, 1);
    let verdict = &json_lines(&["check", &saved("screened.json", scene), "--json"])[0];
    assert_eq!(*verdict, serde_json::json!({"verdict": "blocked", "blocked_by": "the level", "hits": []}));
}
