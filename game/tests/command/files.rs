//! No command loses a file.

use std::fs;
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};

use super::*;

const PRECIOUS: &str = "an old file";
/// Every way to have a file written, up to its name.
const WRITERS: [&str; 7] = [
    "range --weapon smg --shots 5 --record",
    "range --weapon smg --shots 5 --report",
    "serve --seconds 0 --record",
    "explain shots.jsonl --report",
    "check scene.json --report",
    "import rig guard.t3d -o",
    "import weapons table.csv -o",
];

/// A folder of inputs, and the file `old`.
struct Folder(PathBuf);

impl Folder {
    fn new(name: &str) -> Self {
        let folder = Self(Path::new(env!("CARGO_TARGET_TMPDIR")).join(name));
        fs::remove_dir_all(&folder.0).ok();
        fs::create_dir(&folder.0).unwrap();
        let model = r#"{"asset": {"version": "2.0"}, "nodes": [{"name": "a"}], "buffers": [{"uri": "m.bin", "byteLength": 1}]}"#;
        for (name, text) in [
            ("old", PRECIOUS),
            ("shots.jsonl", include_str!("../../../tests/samples/record-1.jsonl")),
            ("scene.json", include_str!("../../../examples/scene.json")),
            ("guard.t3d", include_str!("../../../examples/unreal/PA_Guard.T3D")),
            ("table.csv", "Name,Damage,FireDelay\nzap,1,1"),
            ("weapons.toml", "[[weapon]]\nname = 'zap'\nkind = 'hitscan'\ndamage = 1\nfire_delay = 0.1"),
            ("rig.toml", "model = 'm.gltf'\n[[hitbox]]\nname = 'a'\nbone = 'a'\nshape = 'sphere'\nradius = 90"),
            ("m.gltf", model),
            ("m.bin", "0"),
            ("level.toml", "mesh = 'level.obj'"),
            ("level.obj", include_str!("../../../tests/samples/level-1.obj")),
            ("trace.txt", "20\n30"),
            ("moves.csv", "time,player,x,y,z,yaw,pitch\n0,a,0,0,0,0,0\n1,a,9,0,0,0,0"),
            ("secret.txt", "sesame"),
        ] {
            fs::write(folder.0.join(name), text).unwrap();
        }
        folder
    }

    /// Runs `hitreg` and the rest of a shell's line. Returns the exit code and standard error.
    fn run(&self, line: &str) -> (i32, String) {
        let mut shell = Command::new("bash");
        shell.args(["-o", "pipefail", "-c", &format!("umask 022; \"$0\" {line}"), env!("CARGO_BIN_EXE_hitreg")]);
        let output = shell.current_dir(&self.0).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.0.join(name)).unwrap()
    }

    fn contents(&self) -> Vec<(PathBuf, Option<Vec<u8>>)> {
        let paths = fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().path());
        let mut contents: Vec<_> = paths.map(|path| (path.clone(), fs::read(path).ok())).collect();
        contents.sort();
        contents
    }

    fn assert_refused(&self, line: &str, message: &str) {
        let before = self.contents();
        let (code, errors) = self.run(line);
        assert!(code == 2 && errors.contains(message), "{line}: {code} {errors}");
        assert!(self.contents() == before, "{line} changed a file");
    }
}

#[test]
fn a_command_that_fails_leaves_every_file_as_it_was() {
    let folder = Folder::new("failing");
    fs::write(folder.0.join("bad.toml"), folder.text("weapons.toml") + "\nmultipliers = { tail = 2 }").unwrap();
    let taken = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    let listen = format!("serve --listen {} --certificate new --record old", taken.local_addr().unwrap());
    for (line, message) in [
        ("range --weapons bad.toml --record old --report new", "tail"),
        ("range --weapons bad.toml --record new --report old", "tail"),
        ("range --weapon smg --loss 100 --players 2 --record old", "no bot could fire"),
        ("range --record old --report nowhere/new", "nowhere/new: there is no such folder"),
        ("range --record new --report .", "it is a folder"),
        ("range --record new/", "there is no such folder"),
        ("range --record new --report /proc/new", "its folder cannot be written to"),
        ("serve --weapons bad.toml --certificate new --record old", "tail"),
        ("serve --certificate weapons.toml --record old", "weapons.toml: it needs a certificate"),
        (&listen, "--listen"),
        ("explain shots.jsonl --shot 999 --report old", "there is no shot 999"),
        ("check table.csv --report old", "not JSON"),
        ("import weapons trace.txt -o old", "expected a header"),
    ] {
        folder.assert_refused(&format!("{line} --force"), message);
    }
    WRITERS.iter().for_each(|writer| folder.assert_refused(&format!("{writer} old"), "add --force"));
}

#[test]
fn no_input_can_be_an_output_under_any_name_and_no_two_outputs_can_be_one_file() {
    let folder = Folder::new("clashing");
    for (line, input) in [
        ("explain shots.jsonl --report", "shots.jsonl"),
        ("check scene.json --report", "scene.json"),
        ("import weapons table.csv -o", "table.csv"),
        ("import rig guard.t3d -o", "guard.t3d"),
        ("import rig m.gltf -o", "m.gltf"),
        ("import rig guard.t3d --model m.gltf -o", "m.bin"),
        ("range --weapons weapons.toml --record", "weapons.toml"),
        ("range --rig rig.toml --report", "rig.toml"),
        ("range --rig rig.toml --record", "m.gltf"),
        ("range --level level.toml --record", "level.obj"),
        ("range --trace trace.txt --record", "trace.txt"),
        ("range --moves moves.csv --report", "moves.csv"),
        ("serve --seconds 0 --rig rig.toml --record", "m.bin"),
        ("serve --seconds 0 --secret-file secret.txt --record", "secret.txt"),
    ] {
        symlink(input, folder.0.join("soft")).unwrap();
        fs::hard_link(folder.0.join(input), folder.0.join("hard")).unwrap();
        for name in [input, &format!("../clashing/{input}"), "soft", "hard"] {
            folder.assert_refused(&format!("{line} {name} --force"), "also an input");
        }
        ["soft", "hard"].iter().for_each(|link| fs::remove_file(folder.0.join(link)).unwrap());
    }
    symlink("new", folder.0.join("dangling")).unwrap();
    for names in ["old --report old", "new --report ./new", "new --report dangling"] {
        folder.assert_refused(&format!("range --force --record {names}"), "also another output");
    }
    folder.assert_refused("serve --seconds 0 --certificate new --record new", "also another output");
    folder.assert_refused("range --json --force --record old >> old", "standard output");
}

#[test]
fn a_link_is_followed_a_mode_is_kept_and_a_pipe_or_device_is_written_as_it_is() {
    let folder = Folder::new("special");
    let path = |name: &str| folder.0.join(name);
    let mode = |name: &str| path(name).metadata().unwrap().permissions().mode() & 0o777;
    symlink("old", path("link")).unwrap();
    symlink("new", path("dangling")).unwrap();
    symlink("/dev/null", path("device")).unwrap();
    assert!(Command::new("mkfifo").arg(path("pipe")).status().unwrap().success());
    for writer in WRITERS {
        fs::write(path("old"), PRECIOUS).unwrap();
        fs::set_permissions(path("old"), PermissionsExt::from_mode(0o640)).unwrap();
        for rest in ["link --force", "dangling", "pipe & timeout 60 cat pipe > piped; wait $!", "/dev/stdout > out"] {
            let (code, errors) = folder.run(&format!("{writer} {rest}"));
            assert_eq!(code, 0, "{writer} {rest}: {errors}");
        }
        let written = folder.text("new");
        assert!(written.len() > 20 && folder.text("old") == written && folder.text("piped") == written, "{writer}");
        assert!(folder.text("out").contains(&written), "{writer}");
        assert_eq!((mode("old"), mode("new")), (0o640, 0o644), "{writer}");
        assert!(path("link").is_symlink() && path("dangling").is_symlink(), "{writer}");
        assert!(path("pipe").metadata().unwrap().file_type().is_fifo(), "{writer}");
        fs::remove_file(path("new")).unwrap();
        // Only once the pipe has shown that what is not a plain file is never replaced.
        assert_eq!(folder.run(&format!("{writer} device")).0, 0, "{writer}");
    }
}

#[test]
fn files_are_finished_when_standard_output_is_closed_or_full() {
    let folder = Folder::new("unread");
    let range = "range --weapon smg,pistol,rifle --shots 100 --json --force --record shots --report page";
    folder.run(range);
    let page = folder.text("page");
    for (rest, code) in [("| head -1", 0), ("| true", 0), ("> /dev/full", 1)] {
        fs::write(folder.0.join("page"), PRECIOUS).unwrap();
        fs::write(folder.0.join("shots"), PRECIOUS).unwrap();
        assert_eq!(folder.run(&format!("{range} {rest}")).0, code, "{rest}");
        assert_eq!(folder.text("shots").lines().count(), 301, "{rest}");
        assert!(folder.text("page") == page, "{rest}");
    }
    for line in ["explain shots.jsonl --shot 0", "check scene.json"] {
        assert_eq!(folder.run(&format!("{line} --report new > /dev/full")).0, 1);
        fs::remove_file(folder.0.join("new")).unwrap();
    }
    assert_eq!(folder.run("serve --seconds 0 --record old --force > /dev/full").0, 1);
    assert_eq!(folder.text("old"), PRECIOUS);
}

#[test]
fn a_full_standard_error_changes_nothing() {
    let folder = Folder::new("unheard");
    fs::write(folder.0.join("noted.json"), folder.text("scene.json").replacen('{', "{\"odd\": 1,", 1)).unwrap();
    fs::write(folder.0.join("cut.jsonl"), folder.text("shots.jsonl") + "{\"weap").unwrap();
    for (line, code) in [
        ("check missing.json", 2),
        ("range --ping NaN", 2),
        ("check noted.json", 0),
        ("explain cut.jsonl", 0),
        ("import weapons table.csv", 0),
        ("import rig guard.t3d", 0),
        ("serve --seconds 0.1 --status-interval 0.02", 0),
    ] {
        assert!(!folder.run(line).1.is_empty(), "{line}");
        assert_eq!(folder.run(&format!("{line} 2> /dev/full")).0, code, "{line}");
    }
}

#[test]
fn a_surface_that_the_level_lacks_gets_a_warning_with_the_nearest() {
    let gun = "weapon = { name = 'gun', kind = 'hitscan', damage = 9, fire_delay = 1, \
        surface_penetration = { wod = 40, Metal = 4 } }";
    let (code, _, warnings) =
        hitreg(&["range", "--weapons", &saved("wod.toml", gun), "--level", "tower", "--shots", "1"]);
    assert_eq!((code, warnings.lines().count()), (0, 1), "{warnings}");
    assert!(warnings.contains("no surface \"wod\"; the nearest are \"wood\""), "{warnings}");
}
