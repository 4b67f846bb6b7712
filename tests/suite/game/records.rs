use hitreg::nalgebra::Vector3;
use hitreg::record::{RecordReader, RecordWriter, ShotRecord, VerdictKind};
use hitreg_game::range::Range;
use hitreg_game::record::Scene;
use hitreg_game::{Arena, RewindBy};

use super::*;

fn record_of(mut duel: Duel, weapon: &str) -> ShotRecord {
    duel.game.server().keep_records(true);
    duel.fire(weapon);
    <[_; 1]>::try_from(duel.records()).map(|[record]| record).unwrap()
}

#[test]
fn a_hit_says_how_far_back_it_was_judged_and_where_the_target_was() {
    let rules = rules(|rules| rules.interpolation_delay = 0.1..=0.1);
    let lines = record_of(Duel::over(Link::with_ping_ms(125.0), rules).strafing(), "pistol").explain();
    assert_eq!(lines[0], "The pistol shot of player0 hit player1 in the head. It did 30 damage.");
    // The newest frame is a tick short of the 225 ms, at 600 cm/s.
    assert!(
        lines[1].contains("judged 225 ms back")
            && lines[1].contains("of the way between the frames")
            && lines[2].ends_with("126 cm further on."),
        "{lines:?}"
    );
}

#[test]
fn a_miss_says_by_how_much_and_what_shift_in_time_would_have_made_it_a_hit() {
    let mut duel = Duel::new(Rules::default());
    let head = duel.game.client(duel.shooter).drawn_hitbox(duel.target, "head").unwrap();
    duel.game.controls(duel.shooter).aim = Aim::At(head.location + Vector3::z() * (13.0 + 5.0));
    let still = record_of(duel, "pistol");
    let closest = still.evidence().unwrap().closest.clone().unwrap();
    assert!(
        closest.hitbox == "head" && (4.5..5.0).contains(&closest.distance) && closest.shift.is_none(),
        "{closest:?}"
    );

    let lost = record_of(
        Duel::over(
            Link::with_ping_ms(125.0),
            rules(|rules| (rules.rewind_by, rules.audit_shots) = (RewindBy::None, true)),
        )
        .strafing(),
        "pistol",
    );
    let lines = lost.explain();
    let shift = lost.evidence().unwrap().closest.as_ref().unwrap().shift.unwrap();
    assert!(
        lost.is_disputed() && lines[1].starts_with("On the shooter's screen it hit player1 in the head"),
        "{lines:?}"
    );
    // 125 ms and a delay of about 88, less a tick, less the 20 ms in which half a head passes.
    assert!(
        (-0.19..-0.165).contains(&shift) && lines[6].ends_with("ms earlier, it would have hit the head."),
        "{lines:?}"
    );
}

#[test]
fn a_blocked_shot_a_refused_one_and_a_projectiles_near_miss_say_so() {
    let walled =
        Duel::new(rules(|rules| rules.arena = Arena::default().wall([500.0, 0.0, 150.0], [10.0, 200.0, 150.0], 0.0)));
    assert_eq!(record_of(walled, "pistol").explain()[0], "The pistol shot of player0 was blocked by wall 0.");

    let stalled = Duel::new(Rules::default());
    stalled.game.link(stalled.shooter).stall(ms(450));
    let refused = record_of(stalled, "pistol");
    assert!(refused.explain()[0].ends_with("was refused: the time is older than the history window."));
    assert_eq!(
        Scene::from_json(&refused.to_scene().unwrap()).unwrap().judge().next().as_ref(),
        Some(refused.verdict())
    );

    // It flies on for longer than the history after it has passed behind the target.
    let behind =
        record_of(Duel::new(rules_with_weapon("kind = 'projectile'\ndamage = 1\nspeed = 12000")).strafing(), "custom");
    let closest = behind.evidence().unwrap().closest.clone().unwrap();
    assert!(
        behind.verdict().kind == VerdictKind::Miss
            && (1.0..40.0).contains(&closest.distance)
            && closest.shift < Some(0.0),
        "{closest:?}"
    );
}

#[test]
fn a_thousand_exported_scenes_give_the_recorded_verdicts() {
    let mut range = Range::default();
    let mut verdicts = Vec::new();
    for (weapon, shots) in [("smg", 400), ("shotgun", 200), ("rifle", 400)] {
        range.shots = shots;
        let mut hits = 0;
        let check = |shot: ShotRecord| {
            let verdict = Scene::from_json(&shot.to_scene().unwrap()).unwrap().judge().next().unwrap();
            let boxes = [&verdict, shot.verdict()]
                .map(|verdict| verdict.hits.iter().map(|hit| (&hit.character, &hit.hitbox)).collect::<Vec<_>>());
            assert!(verdict.kind == shot.verdict().kind && boxes[0] == boxes[1] && !shot.is_disputed());
            hits += verdict.hits.len() as u64;
            verdicts.push(verdict.kind);
        };
        let score = range.run_recorded(weapon, |_| {}, check).unwrap();
        assert_eq!(hits, score.confirmed);
    }
    assert!(
        verdicts.len() == 1000 && [VerdictKind::Blocked, VerdictKind::Miss].iter().all(|kind| verdicts.contains(kind))
    );
}

#[test]
fn a_record_cut_at_any_byte_opens_up_to_its_last_whole_shot_or_says_why_not() {
    let ball = hitreg::rig::Rig::from_toml(
        "hitbox = [{ bone = 'head', shape = 'sphere', radius = 30, location = [0, 0, 150] }]",
    )
    .unwrap();
    let shot = record_of(Duel::new(rules(|rules| rules.rig = ball)), "pistol");
    let mut bytes = Vec::new();
    assert!(shot.to_scene().unwrap().contains("sphere"));
    let mut writer = RecordWriter::new(&mut bytes).unwrap();
    (0..2).for_each(|_| writer.write(&shot).unwrap());
    let shot = crate::library::records::stored(&shot);
    for length in 0..=bytes.len() {
        let whole_lines = bytes.iter().take(length + 1).filter(|&&byte| byte == b'\n').count();
        match RecordReader::open(saved("cut.jsonl", &bytes[..length])) {
            Ok(reader) => {
                assert_eq!(reader.map(Result::unwrap).collect::<Vec<_>>(), vec![shot.clone(); whole_lines - 1])
            }
            Err(error) => {
                assert!(whole_lines == 0 && error.to_string().contains("ends within its first line"), "{error}")
            }
        }
    }
    let text = String::from_utf8(bytes).unwrap();
    let error = |text: String| {
        RecordReader::open(saved("cut.jsonl", text))
            .and_then(Iterator::collect::<Result<Vec<_>, _>>)
            .unwrap_err()
            .to_string()
    };
    let later = text.replace("\"version\":3", "\"version\":4").replace("\"check\":", "\"check\":1,\"sum\":");
    assert!(error(later).contains("the record has version 4"));
    assert!(error(text.replace("\"hit\"", "7")).contains("line 2: its shot is damaged"));
}

#[test]
fn a_rocket_that_hits_only_with_its_blast_is_a_splash_and_exports_as_a_miss() {
    let mut duel = Duel::new(Rules::default());
    duel.game.controls(duel.shooter).aim = Aim::At([900.0, 0.0, 0.0].into());
    let record = record_of(duel, "rocket");
    assert_eq!(record.verdict().kind, VerdictKind::Splash);
    let damage = serde_json::to_value(&record).unwrap()["damage"][0][1].as_f64().unwrap();
    assert!(damage > 0.0 && record.explain()[0].contains("only with its blast"), "{record:?}");
    let scene = Scene::from_json(&record.to_scene().unwrap()).unwrap();
    assert_eq!(scene.judge().next().unwrap().kind, VerdictKind::Miss);
}

#[test]
fn claims_for_a_rocket_are_refused_and_leave_its_flight_and_record_alone() {
    let mut duel = Duel::new(Rules::default());
    duel.game.server().keep_records(true);
    let Shot { id, trace_start, initial_velocity, hit_time, .. } = duel.fire("rocket");
    for _ in 0..2 {
        let mut server = duel.game.client(duel.shooter).server();
        server.projectile_score_request(id, duel.target, trace_start, initial_velocity, 0, hit_time).unwrap();
    }
    assert_eq!(duel.refusals(), [Foul::WrongWeapon, Foul::AlreadyClaimed]);
    let kinds = std::iter::from_fn(|| duel.game.server().poll_event())
        .filter_map(|event| if let ServerEvent::Recorded(record) = event { Some(record.verdict().kind) } else { None });
    assert_eq!(kinds.collect::<Vec<_>>(), [VerdictKind::Hit]);
}
