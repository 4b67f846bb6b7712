//! What users have stored must open in every later release. Add a sample for a new version; never edit one.

use std::sync::{Arc, Mutex};

use hitreg::record::{RecordReader, RecordWriter, VerdictKind};
use hitreg::rig::{Animation, Rig};
use hitreg_game::record::Scene;
use hitreg_game::{Client, Controls, Server};
use hitreg_net::{SimulatedTransport, Transport, VirtualClock};
use serde_json::Value;

use super::*;
use crate::library::rigs::centre;

fn sample(name: &str) -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples").join(name)
}

#[test]
fn weapon_file_version_1() {
    for (weapon, health) in [("marksman", 20.0), ("slug", 85.0), ("mortar", 70.0), ("pike", 75.0)] {
        let mut duel = Duel::new(rules(|rules| drop(rules.weapons.add_file(sample("weapons-1.toml")).unwrap())));
        duel.fire(weapon);
        assert_eq!(duel.health(), health, "{weapon}");
    }
}

#[test]
fn rig_file_version_1() {
    let rig = Rig::load(sample("rig-1.toml")).unwrap();
    assert_eq!(centre(&rig, Animation::playing(rig.clip("run").unwrap(), 0.5)), [0.0, 20.0, 165.0]);
    assert!(rig.layout().hitboxes()[2].is_head());
}

#[test]
fn scene_version_1() {
    let verdicts: Vec<_> =
        Scene::load(sample("scene-1.json")).unwrap().judge().map(|verdict| verdict.kind.to_string()).collect();
    assert_eq!(verdicts, ["hit", "miss", "blocked", "refused", "hit", "hit"]);
}

#[test]
fn record_version_1_opens_whole() {
    let stored = std::fs::read_to_string(sample("record-1.jsonl")).unwrap();
    let shots: Vec<_> = RecordReader::open(sample("record-1.jsonl")).unwrap().map(Result::unwrap).collect();
    assert!(shots.len() == 8 && shots.iter().any(|shot| shot.verdict().kind == VerdictKind::Hit));
    for (shot, line) in shots.iter().zip(stored.lines().skip(1)) {
        let [stored, read] = [line, &serde_json::to_string(shot).unwrap()].map(|line| line.parse::<Value>().unwrap());
        assert!(stored.as_object().unwrap().iter().all(|(key, value)| read[key] == *value));
        assert_eq!(shot.to_scene().is_ok(), shot.weapon() != "knife");
    }
    let mut rewritten = Vec::new();
    let mut writer = RecordWriter::new(&mut rewritten).unwrap();
    shots.iter().for_each(|shot| writer.write(shot).unwrap());
    let reread = RecordReader::open(saved("rewritten.jsonl", rewritten)).unwrap();
    let reread: Vec<_> = reread.map(Result::unwrap).collect();
    assert_same_but_for_rounding(&serde_json::json!(reread), &serde_json::json!(shots), false);
}

/// Only the numbers of `boxes` may differ: a location by 1 mm, and a part of a quaternion by half of 0.4 degrees.
fn assert_same_but_for_rounding(read: &Value, written: &Value, is_in_boxes: bool) {
    match (read, written) {
        (Value::Object(read), Value::Object(written)) => {
            assert!(read.keys().eq(written.keys()));
            for (key, value) in read {
                assert_same_but_for_rounding(value, &written[key], key.ends_with("boxes"));
            }
        }
        (Value::Array(read), Value::Array(written)) if is_in_boxes && read.first().is_some_and(Value::is_number) => {
            let [read, written] =
                [read, written].map(|numbers| Vec::from_iter(numbers.iter().filter_map(Value::as_f64)));
            // A quaternion and its negative are the same turn.
            let sign = (3..7).map(|part| read[part] * written[part]).sum::<f64>().signum();
            for part in 0..10 {
                let (sign, most) = if (3..7).contains(&part) { (sign, 0.0035) } else { (1.0, 0.1) };
                assert!((sign * read[part] - written[part]).abs() <= most, "{read:?} {written:?}");
            }
        }
        (Value::Array(read), Value::Array(written)) => {
            assert_eq!(read.len(), written.len());
            read.iter()
                .zip(written)
                .for_each(|(read, written)| assert_same_but_for_rounding(read, written, is_in_boxes));
        }
        _ => assert_eq!(read, written),
    }
}

/// Each second file has the plain JSON of the same shots, as the release that wrote them read them.
#[test]
fn record_versions_2_and_3_open_whole() {
    for name in ["record-2", "record-3"] {
        let expected = std::fs::read_to_string(sample(&format!("{name}.expected.jsonl"))).unwrap();
        let shots: Vec<_> = RecordReader::open(sample(&format!("{name}.jsonl"))).unwrap().map(Result::unwrap).collect();
        assert_eq!(shots.len(), expected.lines().count());
        for (shot, line) in shots.iter().zip(expected.lines()) {
            let [stored, read] =
                [line, &serde_json::to_string(shot).unwrap()].map(|line| line.parse::<Value>().unwrap());
            assert!(stored.as_object().unwrap().iter().all(|(key, value)| read[key] == *value), "{line}");
        }
    }
}

struct Tap(SimulatedTransport, &'static str, Arc<Mutex<String>>);

impl Transport for Tap {
    fn send(&mut self, datagram: &[u8]) {
        let hex: String = datagram.iter().map(|byte| format!("{byte:02x}")).collect();
        *self.2.lock().unwrap() += &format!("{} {hex}\n", self.1);
        self.0.send(datagram);
    }

    fn receive(&mut self) -> Option<Vec<u8>> {
        self.0.receive()
    }
}

/// If these bytes have to change, so does `protocol::VERSION`.
#[test]
fn wire_version_4() {
    let ((client_end, server_end, _), log) = (Link::default().connect(&VirtualClock::default(), 1), Arc::default());
    let rules = rules(|rules| rules.interpolation_delay = 0.05..=0.05);
    let mut server = Server::new(rules.clone(), 1).unwrap();
    let player = server.accept(Tap(server_end, "server", Arc::clone(&log))).unwrap();
    server.teleport(player, [0.0; 3]);
    let target = server.add_target([300.0, 0.0, 0.0]).unwrap();
    let mut client = Client::new(rules, Tap(client_end, "client", Arc::clone(&log))).unwrap();
    let mut controls = Controls::default();
    for tick in 0..30 {
        let now = server.next_tick_at();
        server.catch_up(server.next_tick_at());
        client.receive(now);
        controls.walk.x = f32::from(tick == 6);
        controls.trigger = [(8, "pistol"), (16, "rifle"), (27, "shotgun")]
            .iter()
            .find(|(at, _)| *at == tick)
            .map(|(_, name)| name.to_string());
        client.send(&controls);
    }
    assert!(server.health(target) < Some(70.0));
    let log = log.lock().unwrap();
    let written = saved("wire-4.txt", &*log);
    assert!(
        log.lines().eq(std::fs::read_to_string(sample("wire-4.txt")).unwrap().lines()),
        "see {}",
        written.display()
    );
}
