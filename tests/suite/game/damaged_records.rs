//! A damaged record loses only what is damaged.

use hitreg::record::{RecordReader, RecordWriter};
use hitreg_game::range::Range;
use rand::{RngExt, SeedableRng};

use super::*;

/// Each shot in its place, or `None` if it is lost.
fn read(name: &str, bytes: &[u8]) -> Vec<Option<ShotRecord>> {
    RecordReader::open(saved(name, bytes)).unwrap().map(Result::ok).collect()
}

fn lines_of(bytes: &[u8]) -> Vec<&[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n').collect()
}

/// Set `HITREG_SHOTS` for a longer record.
#[test]
fn any_one_byte_or_line_costs_at_most_64_shots_and_the_rest_keep_their_numbers() {
    let mut range = Range::default();
    range.shots = std::env::var("HITREG_SHOTS").map_or(125, |shots| shots.parse().unwrap());
    let (mut shots, mut bytes) = (Vec::new(), Vec::new());
    range.run_recorded("smg", |_| {}, |shot| shots.push(shot)).unwrap();
    let mut writer = RecordWriter::new(&mut bytes).unwrap();
    shots.iter().for_each(|shot| writer.write(shot).unwrap());
    let shots: Vec<ShotRecord> = read("whole.jsonl", &bytes).into_iter().map(Option::unwrap).collect();
    assert_eq!(shots.len(), range.shots as usize);
    let check = |damaged: &[u8], what: String| {
        let read = read("damaged.jsonl", damaged);
        assert!(read.iter().flatten().count() + 64 >= shots.len(), "{what}");
        assert!(
            read.iter().enumerate().all(|(number, shot)| shot.is_none() || shot.as_ref() == shots.get(number)),
            "{what}"
        );
    };

    let lines = lines_of(&bytes);
    for line in 0..lines.len() {
        check(&[&lines[..line], &lines[line + 1..]].concat().concat(), format!("line {line}"));
    }
    // The header, the plain start of a block's first line and its neighbours' ends, and then anywhere.
    let block = lines[..61].concat().len();
    let mut dice = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1);
    let anywhere: Vec<usize> = (0..shots.len()).map(|_| dice.random_range(0..bytes.len())).collect();
    for at in (0..lines[0].len()).chain(block - 24..block + 100).chain(anywhere) {
        let mut damaged = bytes.clone();
        damaged[at] = [bytes[at] ^ 1, bytes[at] ^ 4, b'\n', 0xff][dice.random_range(0..4)];
        check(&damaged, format!("byte {at} as {}", damaged[at]));
    }
    let later = String::from_utf8(bytes).unwrap().replacen("\"version\":3", "\"version\":7", 1);
    assert!(read("damaged.jsonl", later.as_bytes()).iter().all(Option::is_some));
}

#[test]
fn versions_1_and_2_give_all_that_can_be_saved() {
    for sample in [&include_bytes!("../../samples/record-1.jsonl")[..], include_bytes!("../../samples/record-2.jsonl")]
    {
        let lines = lines_of(sample);
        let mut expected = read("old.jsonl", sample);
        for at in 0..lines[0].len() - 2 {
            let mut damaged = sample.to_vec();
            damaged[at] = b'~';
            assert_eq!(read("old.jsonl", &damaged), expected, "byte {at}");
        }
        let mut damaged = sample.to_vec();
        damaged[lines[..3].concat().len()] = b'~';
        expected[2] = None;
        assert_eq!(read("old.jsonl", &damaged), expected);
    }
}
