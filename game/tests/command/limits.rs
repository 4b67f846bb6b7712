//! A file within the stated limits works or is refused, and never takes all memory.

const BOX: &str =
    r#"{"location":{"x":0,"y":0,"z":0},"rotation":{"pitch":0,"yaw":0,"roll":0},"boxExtent":{"x":1,"y":1,"z":1}}"#;
const TRACE: &str = "range --weapon smg --shots 1 --trace";

/// Runs a command on a file of `text` in 1 GiB of address space, and returns its exit code and standard error.
fn capped(command: &str, text: String) -> (Option<i32>, String) {
    let file = crate::saved(&format!("{:?}.large", std::thread::current().id()), text);
    let line = format!("ulimit -v 1048576; exec \"$0\" {command} \"$1\" > /dev/null");
    let output = crate::Command::new("sh").args(["-c", &line, env!("CARGO_BIN_EXE_hitreg"), &file]).output().unwrap();
    std::fs::remove_file(file).unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

fn assert_works(command: &str, text: String) {
    let (code, errors) = capped(command, text);
    assert_eq!(code, Some(0), "{errors:.300}");
}

fn assert_refused(command: &str, text: String, message: &str) {
    let (code, errors) = capped(command, text);
    assert!(code == Some(2) && errors.contains(message), "{message}: {code:?} {errors:.300}");
}

fn weapon_rows(count: usize) -> String {
    (0..count).map(|row| format!("weapon{row},1,1\n")).collect()
}

fn scene(hitbox: &str, requests: &str, rest: &str) -> String {
    let history = format!(r#"[{{"time":0,"hitBoxInfo":{{"{hitbox}":{BOX}}}}}]"#);
    format!(r#"{{"characters":[{{"name":"a","frameHistory":{history}}}],"requests":[{requests}]{rest}}}"#)
}

#[test]
fn empty_columns_cost_nothing_and_too_many_named_ones_or_too_long_a_row_are_refused() {
    let table = |column: &str| format!("Name,Damage,FireDelay{}\n{}", column.repeat(400_000), weapon_rows(240));
    assert_works("import weapons", table(","));
    assert_refused("import weapons", table(",a"), "1024 columns");
    for cells in [",".repeat(100), ",".repeat(99) + "\"\n\""] {
        assert_refused(TRACE, format!("time,rtt_ms\n0,1\n1,1{}", cells.repeat(50_000)), "line 3: the row is over");
    }
}

#[test]
fn a_table_imports_only_if_the_range_takes_its_weapons() {
    let table = |rest: &str| format!("Name,Damage,FireDelay\n{}{rest}", weapon_rows(249));
    assert_refused("import weapons", table("another,1,1"), "line 251: more than 256 weapons in all, counting any");
    let (_, toml, _) = crate::hitreg(&["import", "weapons", &crate::saved("full.csv", table("pistol,1,1"))]);
    assert_works("range --weapon weapon248 --shots 1 --weapons", toml);
}

#[test]
fn json_of_tiny_values_is_read_or_refused_wherever_it_is_taken() {
    let lists = |count: usize| format!("[{}0]", "[0],".repeat(count));
    assert_works("check", scene("head", "", &format!(r#","junk":{}"#, lists(6_000_000))));
    assert_refused("check", lists(9_000_000), "over 16777216 values");
    assert_refused("bones", format!(r#"{{"nodes":[{}{{}}]}}"#, "{},".repeat(5_000_000)), "lists and objects");
    let header = r#"{"format":"hitreg-record","version":1}"#;
    assert_refused("explain", format!("{header}\n{{\"junk\":{}}}\n", lists(5_000_000)), "line 2: its JSON has over");
}

#[test]
fn a_name_cannot_be_multiplied_without_bound() {
    assert_refused("check", scene(&"a".repeat(1025), "", ""), "a name of over 1024 bytes");
    let pellets = [r#"{"x":0,"y":0,"z":0}"#; 256].join(",");
    let request = format!(
        r#"{{"rpc":"ShotgunServerScoreRequest","hitTime":0,"traceStart":{{"x":9,"y":0,"z":0}},"hitCharacters":["a"],"hitLocations":[{pellets}]}}"#
    );
    assert_refused("check", scene(&"a".repeat(1024), &vec![request; 520].join(","), ""), "split its requests");

    let asset = |bone: &str, hulls: usize| {
        format!("Begin Object\nBoneName={bone}\nAggGeom=(ConvexElems=({}()))\nEnd Object", "(),".repeat(hulls))
    };
    assert_refused("import rig", asset(&"a".repeat(1025), 1), "a name of over 1024 bytes");
    assert_refused("import rig", asset("a", 20_000), "over 10000 of its shapes");
}

#[test]
fn too_many_short_lines_are_refused_before_they_are_read_and_a_long_first_line_is_read_once() {
    assert_refused(TRACE, "1\n".repeat(4_000_001), "over 4000000 lines");
    assert_refused("range --moves", "1\n".repeat(8_000_001), "over 8000000 lines");
    assert_refused("import rig", "a=\n".repeat(4_000_001), "over 4000000 lines");
    // Read again for each line, this would take hours.
    assert_works(TRACE, format!("#,{}\n{}", "1".repeat(2_000_000), "1,5\n".repeat(200_000)));
}
