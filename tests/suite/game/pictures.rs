//! The words about a shot, against the geometry that the report draws it from.

use std::collections::BTreeMap;

use base64::Engine;
use hitreg::nalgebra::{Quaternion, UnitQuaternion, Vector3};
use hitreg::record::Report;
use hitreg_game::range::Range;
use serde_json::Value;

use super::*;

fn unpacked(base64: &str) -> Value {
    let bytes = base64::prelude::BASE64_STANDARD.decode(base64).unwrap();
    serde_json::from_reader(flate2::read::ZlibDecoder::new(&bytes[..])).unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn numbers(value: &Value) -> Vec<f64> {
    list(value).iter().map(|number| number.as_f64().unwrap()).collect()
}

/// Millimetres from `point` to a solid of ten numbers.
fn gap(solid: &[f64], shape: &Value, point: &Value) -> f64 {
    let turn = UnitQuaternion::new_normalize(Quaternion::new(solid[6], solid[3], solid[4], solid[5]));
    let mut local = (turn.inverse() * (Vector3::from_vec(numbers(point)) - Vector3::from_row_slice(&solid[..3]))).abs();
    let half = Vector3::from_row_slice(&solid[7..]);
    if shape == "capsule" {
        local.z = (local.z - (half.z - half.x).max(0.0)).max(0.0);
    }
    if shape == "capsule" || shape == "sphere" {
        return local.norm() - half.x;
    }
    (local - half).map(|part| part.max(0.0)).norm()
}

fn gap_to_body(body: &Value, point: &Value) -> f64 {
    let solids = numbers(&body["rewound"]);
    solids
        .chunks(10)
        .zip(list(&body["parts"]))
        .map(|(solid, part)| gap(solid, &part[1], point))
        .fold(f64::MAX, f64::min)
}

#[derive(Default, Debug)]
struct Checked(BTreeMap<&'static str, u32>);

impl Checked {
    #[track_caller]
    fn that(&mut self, what: &'static str, holds: bool, words: &str) {
        assert!(holds, "{what}: {words}");
        *self.0.entry(what).or_default() += 1;
    }

    fn blast(&mut self, picture: &Value, words: &str) {
        let is_blast = |mark: &&Value| mark["kind"] == "blast";
        let Some(blast) = list(&picture["marks"]).iter().find(is_blast) else {
            if list(&picture["otherMarks"]).iter().any(|mark| is_blast(&mark)) {
                let is_apart =
                    words.contains("In another step of its flight, its blast") && list(&picture["splashes"]).is_empty();
                self.that("a blast of another step is told apart", is_apart, words);
            }
            return;
        };
        let told = words.split_once("Its blast, which reaches").unwrap().1;
        for body in
            list(&picture["bodies"]).iter().filter(|body| body["isDead"] == false && body["parts"][0][1] != "cover")
        {
            let name = body["name"].as_str().unwrap();
            let depth = blast["radius"].as_f64().unwrap() - gap_to_body(body, &blast["points"][0]);
            let is_hurt = told.contains(&format!("{name} for ")) || told.contains(&format!("{name} after that life"));
            let is_sheltered = told.contains(&format!("Its blast reached {name}, but"));
            let is_hit = list(&picture["found"]).iter().any(|hit| hit[0] == name);
            if depth > 5.0 && !is_hit {
                let what = if is_sheltered { "one in a blast is sheltered" } else { "one in a blast is hurt" };
                self.that(what, is_hurt != is_sheltered, words);
            } else if depth < -5.0 {
                self.that("one outside a blast is neither", !is_hurt && !is_sheltered, words);
            }
        }
    }

    fn blocks(&mut self, picture: &Value, level: &Value, words: &str) {
        let is_block = |contact: &&Value| ["blocked", "sheltered", "ended"].iter().any(|role| contact[1] == *role);
        let blocks: Vec<&Value> = list(&picture["contacts"]).iter().filter(is_block).collect();
        if words.contains("older than the history window") && picture["showsArrival"] == true {
            self.that("a late shot has no block", blocks.is_empty(), words);
        }
        if let Some((_, rest)) = words.split_once(" was blocked by ") {
            let is_marked = blocks.iter().any(|block| rest.starts_with(block[0].as_str().unwrap()));
            self.that("a block in the words is marked", is_marked, words);
        }
        for block in blocks {
            let walls = list(&picture["level"]).iter().map(|piece| &level["pieces"][piece.as_u64().unwrap() as usize]);
            let to_walls = walls.map(|wall| gap(&numbers(wall), &Value::Null, &block[2]));
            let bodies = list(&picture["bodies"]).iter().filter(|body| body["name"] == block[0]);
            let least = to_walls.chain(bodies.map(|body| gap_to_body(body, &block[2]))).fold(f64::MAX, f64::min);
            // A flight meets a runner within a step, in which they go 10 cm.
            let margin = picture["radius"].as_f64().unwrap() + if picture["radius"] == 0 { 5.0 } else { 150.0 };
            self.that(
                "a marked block is drawn, and named",
                least <= margin && words.contains(block[0].as_str().unwrap()),
                words,
            );
        }
    }

    fn damage(&mut self, shot: &ShotRecord, picture: &Value, headline: &str) {
        let Some((naming, rest)) = headline.split_once(" It did ") else { return };
        let damage = serde_json::to_value(shot).unwrap()["damage"].take();
        for share in rest.split(". ").next().unwrap().trim_end_matches('.').replace(" and ", ", ").split(", ") {
            let (amount, whom) = share.split_once(" damage").unwrap();
            let victim = whom
                .strip_prefix(" to ")
                .unwrap_or_else(|| naming.split(" hit ").nth(1).unwrap().split(' ').next().unwrap());
            let sum: f64 =
                list(&damage).iter().filter(|pair| pair[0] == victim).map(|pair| pair[1].as_f64().unwrap()).sum();
            let is_drawn = naming.ends_with("blast.") || list(&picture["counted"]).iter().any(|hit| hit[0] == victim);
            self.that(
                "a headline has its victim's damage",
                is_drawn && (amount.parse::<f64>().unwrap() - sum).abs() < 0.06,
                headline,
            );
        }
    }

    fn hint(&mut self, picture: &Value, words: &str) {
        if let Some(shift) = picture["shift"].as_f64() {
            let (way, part) = (if shift < 0.0 { "earlier" } else { "later" }, picture["shiftedPart"].as_str().unwrap());
            let says =
                |verb: &str| words.contains(&format!("{} ms {way}, it would have {verb} the {part}.", shift.abs()));
            self.that("a hint names the box that lights", says("hit") || says("reached"), words);
        }
    }
}

#[test]
fn the_words_for_every_weapon_agree_with_its_picture() {
    let mut range = Range::default();
    let mut weapons = range.rules.weapons.add(include_str!("../../../examples/arsenal.toml")).unwrap();
    weapons.extend(
        ["pistol", "smg", "sniper", "shotgun", "rifle", "rocket", "rocket", "knife", "rocket"].map(str::to_owned),
    );
    let (mut report, mut shots) = (Report::default(), Vec::new());
    range.rules.lethal = true;
    range.shots = 100;
    for (seed, weapon) in (1..).zip(&weapons) {
        range.seed = seed;
        // Such a link makes some of its shots too old.
        range.link = Link::with_ping_ms(if seed % 2 == 0 { 410.0 } else { 120.0 }).jitter_ms(20.0).loss_percent(5.0);
        range.run_recorded(weapon, |_| {}, |shot| shots.push(shot)).unwrap();
    }
    shots.iter().enumerate().for_each(|(number, shot)| report.add(number, shot));
    let page = report.into_html("");
    let scripts = |start: &'static str| page.split(start).skip(1).map(|rest| rest.split_once('<').unwrap().0);
    let level = unpacked(scripts("id=\"data\">").next().unwrap().parse::<Value>().unwrap()["level"].as_str().unwrap());
    let details = scripts("class=\"chunk\">").flat_map(|chunk| list(&unpacked(chunk)).to_vec());

    let mut checked = Checked::default();
    for (shot, detail) in shots.iter().zip(details) {
        let lines: Vec<&str> = list(&detail["text"]).iter().map(|line| line.as_str().unwrap()).collect();
        let (picture, words) = (&detail["picture"], lines.join(" "));
        if shot.verdict().reason.is_none() && picture["showsArrival"] == false {
            checked.blast(picture, &words);
        }
        checked.blocks(picture, &level, &words);
        checked.damage(shot, picture, lines[0]);
        checked.hint(picture, &words);
    }
    assert!(checked.0.len() == 9 && checked.0.values().all(|&count| count >= 5), "{checked:?}");
}
