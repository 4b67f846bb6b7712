//! `serve` and `bot` on real sockets. Each test waits for a line, and never for a time.

use std::io::{BufRead, BufReader, Lines, Read};
use std::net::SocketAddr;
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, ChildStdout, Stdio};
use std::time::Instant;

use hitreg_game::hitreg_net::quic::Endpoint;

use super::*;

struct Running {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Running {
    fn start(arguments: &[&str]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hitreg"));
        let mut child = command.args(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        Self { lines: BufReader::new(child.stdout.take().unwrap()).lines(), child }
    }

    /// With its address and fingerprint.
    fn serve(flags: &[&str]) -> (Self, String, String) {
        let mut server = Self::start(&[&["serve", "--json", "--seconds", "60"], flags].concat());
        let first = server.line_where(|_| true);
        let [address, fingerprint] = ["address", "fingerprint"].map(|key| first[key].as_str().unwrap().to_owned());
        (server, address, fingerprint)
    }

    fn line_where(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        self.lines.by_ref().map(|line| line.unwrap().parse().unwrap()).find(is_wanted).unwrap()
    }

    fn signal(&self, name: &str) {
        assert!(
            Command::new("sh").args(["-c", &format!("kill -{name} {}", self.child.id())]).status().unwrap().success()
        );
    }

    /// Interrupts it, and returns its remaining lines and its log.
    fn end(mut self) -> (Vec<Value>, String) {
        self.signal("INT");
        let lines = self.lines.by_ref().map(|line| line.unwrap().parse().unwrap()).collect();
        let mut log = String::new();
        self.child.stderr.take().unwrap().read_to_string(&mut log).unwrap();
        assert!(self.child.wait().unwrap().success(), "{log}");
        (lines, log)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

#[test]
fn serve_lets_in_bots_that_agree_with_it_and_logs_who_was_turned_away_or_left_and_why() {
    let secret = saved("secret.txt", "\u{feff}sesame\r\n");
    let (server, address, fingerprint) = Running::serve(&["--secret-file", &secret, "--max-players", "3"]);
    assert!(address.starts_with("127.0.0.1:"));

    let bot = |fingerprint: &str, flags: &[&str]| {
        let arguments = ["bot", &address, "--fingerprint", fingerprint, "--shots", "30", "--json"];
        let mut command = Command::new(env!("CARGO_BIN_EXE_hitreg"));
        let output = command.args(arguments).args(flags).env("HITREG_SECRET", "sesame").output().unwrap();
        (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    };
    let wrong_secret = saved("wrong-secret.txt", "barley");
    let refusals: [(&str, &[&str], &str); 4] = [
        (&fingerprint, &["--players", "1", "--secret-file", &wrong_secret], "refused the join secret"),
        (&"ab".repeat(32), &["--players", "1"], "fingerprint is not the one given"),
        (&fingerprint, &["--players", "1", "--rewind-by", "ping"], "has other rules"),
        (&fingerprint, &["--players", "4"], "the server is full"),
    ];
    for (fingerprint, flags, message) in refusals {
        let (code, text) = bot(fingerprint, flags);
        assert!(code == Some(2) && text.contains(message), "{text}");
    }
    let score: Value = bot(&fingerprint, &["--players", "3"]).1.parse().unwrap();
    // A machine that is busy can make a shot too old, but never misjudge it.
    assert!(score["confirmed"].as_u64() > Some(0) && score["wrong_box"] == 0 && score["phantom"] == 0, "{score}");

    let (lines, log) = server.end();
    assert!(lines.len() == 1 && lines[0]["judged"].as_u64() > Some(0), "{lines:?}");
    for event in [
        "turned away: its join secret is wrong",
        "turned away: it expects another fingerprint",
        "turned away: the server is full",
        "joined",
        "left: it has other rules",
        "left: it closed the connection",
    ] {
        assert!(log.lines().any(|line| line.contains(event) && line.contains("address=127.0.0.1:")), "{event}: {log}");
    }
}

#[test]
fn the_status_shows_play_and_pauses_and_an_interrupted_bot_frees_its_seats() {
    let (mut server, address, fingerprint) = Running::serve(&["--status-interval", "0.1"]);
    let bot = ["bot", &address, "--fingerprint", &fingerprint, "--players", "3", "--shots", "100000", "--json"];
    let bots = Running::start(&bot);
    let status = server.line_where(|status| status["players"] == 3 && status["hits"].as_u64() > Some(0));
    assert!(status["tick_ms"]["worst"].as_f64() > Some(0.0) && status["ping_ms"]["median"].is_f64(), "{status}");

    server.signal("STOP");
    // A server that plays for half a second is the pause's clock.
    hitreg(&["serve", "--seconds", "0.5"]);
    server.signal("CONT");
    server.line_where(|status| status["skipped_ticks"].as_u64() > Some(25));

    bots.signal("STOP");
    let stopped_at = server.line_where(|status| status["shots"] == 0)["seconds"].as_f64().unwrap();
    server.line_where(|status| status["seconds"].as_f64() > Some(stopped_at + 2.0));
    bots.signal("CONT");
    server.line_where(|status| status["shots"].as_u64() > Some(0));

    let (scores, notes) = bots.end();
    assert!(scores[0]["confirmed"].as_u64() > Some(0) && notes.contains("interrupted"), "{scores:?} {notes}");
    server.line_where(|status| status["players"] == 0);
    let (_, log) = server.end();
    assert_eq!(log.matches("left: it closed the connection").count(), 3, "{log}");
    assert!(log.contains("stalled: nothing was heard") && log.contains("heard again after"), "{log}");
    assert!(log.contains("ticks: the server was stopped") && log.contains("ending: it was interrupted"), "{log}");
}

#[test]
fn a_flood_of_strangers_is_counted_in_the_log_and_does_not_fill_it() {
    let (server, address, fingerprint) = Running::serve(&[]);
    let started = Instant::now();
    for _ in 0..60 {
        let (mut stranger, _transport) =
            Endpoint::connect(address.parse().unwrap(), fingerprint.parse().unwrap(), "wrong", Instant::now()).unwrap();
        while stranger.failure().is_none() {
            stranger.poll(Instant::now());
            std::thread::yield_now();
        }
    }
    hitreg(&["bot", &address, "--fingerprint", &fingerprint, "--players", "1", "--rewind-by", "ping"]);
    let (_, log) = server.end();
    let logged = log.matches("turned away").count() as u64;
    let counts =
        log.lines().filter_map(|line| line.split_once(" lines like those")?.0.rsplit(' ').next()?.parse::<u64>().ok());
    assert_eq!(logged + counts.sum::<u64>(), 60, "{log}");
    assert!(logged <= 17 + started.elapsed().as_secs() && log.contains("joined"), "{log}");
}

#[test]
fn a_certificate_file_is_private_and_keeps_the_fingerprint_and_every_address_prints_as_one_to_join() {
    let file = saved("server.pem", "");
    std::fs::remove_file(&file).unwrap();
    let serve = || {
        let (_, output, _) =
            hitreg(&["serve", "--json", "--seconds", "0", "--listen", "0.0.0.0:0", "--certificate", &file]);
        output.lines().next().unwrap().parse::<Value>().unwrap()
    };
    let first = serve();
    assert_eq!(std::fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o600);
    saved("server.pem", format!("\u{feff}{}", std::fs::read_to_string(&file).unwrap().replace('\n', "\r\n")));
    assert_eq!(serve()["fingerprint"], first["fingerprint"]);

    let addresses: Vec<SocketAddr> = serde_json::from_value(first["addresses"].clone()).unwrap();
    assert!(addresses.iter().all(|address| !address.ip().is_unspecified() && address.port() > 0), "{first}");
    assert!(addresses.last().unwrap().ip().is_loopback() && first["address"] == addresses[0].to_string(), "{first}");
}

#[test]
fn a_server_outlives_its_terminal() {
    let (mut server, ..) = Running::serve(&["--status-interval", "0.05"]);
    let before = server.line_where(|_| true)["seconds"].as_f64().unwrap();
    server.signal("HUP");
    server.line_where(|status| status["seconds"].as_f64() > Some(before + 1.0));
    assert!(!server.end().1.contains("no join secret"));
}

#[test]
fn a_server_that_anyone_can_join_says_so() {
    let (server, ..) = Running::serve(&["--listen", "0.0.0.0:0"]);
    assert!(server.end().1.contains("no join secret"));
}

#[test]
fn a_record_that_stalls_stops_neither_the_match_nor_its_end() {
    let pipe = format!("{}/stalled.jsonl", env!("CARGO_TARGET_TMPDIR"));
    std::fs::remove_file(&pipe).ok();
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let _never_read = std::fs::File::options().read(true).write(true).open(&pipe).unwrap();
    let (mut server, address, fingerprint) = Running::serve(&["--status-interval", "0.1", "--record", &pipe]);
    let _bots = Running::start(&["bot", &address, "--fingerprint", &fingerprint, "--shots", "100000", "--json"]);
    // A pipe holds far fewer records than this.
    let mut shots = 0;
    while shots < 300 {
        shots += server.line_where(|_| true)["shots"].as_u64().unwrap();
    }
    server.signal("TERM");
    let mut log = String::new();
    server.child.stderr.take().unwrap().read_to_string(&mut log).unwrap();
    assert!(server.child.wait().unwrap().code() == Some(2) && log.contains("shots were left out"), "{log}");
    std::fs::remove_file(&pipe).unwrap();
}
