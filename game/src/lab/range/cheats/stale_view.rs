//! A client that draws as late as the server will believe, as one on a bad link would.

use std::sync::Arc;

use hitreg::nalgebra::Point3;
use hitreg::protocol::Command;
use hitreg::referee::Drawn;
use hitreg::{Playback, ServerTime, Tick, View};

use super::kinds::CheatScore;
use super::marksman::{self, Marksman, is_hitscan};
use super::trick::{Setup, Trick};
use crate::client::{Aim, Client, Controls};
use crate::protocol::{PlayerId, Reply};
use crate::rules::Rules;
use crate::server::ServerEvent;

/// Seconds of the window that a held view leaves for jitter.
const MARGIN: f64 = 0.04;
/// Seconds that a dragged view takes to fall as far behind as it may. Neither it nor its twin counts until then.
const SETTLING: f64 = 3.0;

/// The cheater fires at a dummy, so that every shot hits and says how far back it was judged.
pub(super) struct StaleView {
    rules: Arc<Rules>,
    /// Otherwise it drags.
    holds: bool,
    marksman: Marksman,
    victim: PlayerId,
    point: Point3<f32>,
    playback: Playback<()>,
    withheld: Vec<Tick>,
    has_just_fired: bool,
    seconds: f64,
    cheater: Rewinds,
    twin: Rewinds,
}

struct Rewinds {
    player: PlayerId,
    seconds: f64,
    hits: u32,
}

impl Rewinds {
    fn of(player: PlayerId) -> Self {
        Self { player, seconds: 0.0, hits: 0 }
    }

    fn mean(&self) -> Option<f64> {
        (self.hits > 0).then(|| self.seconds / f64::from(self.hits))
    }
}

impl StaleView {
    pub(super) fn new(holds: bool, setup: &mut Setup) -> Self {
        let (victim, point) = setup.add_dummy(500.0);
        let marksman = Marksman::new(setup, is_hitscan);
        let twin = setup.add_twin();
        let controls = setup.game.controls(twin);
        controls.aim = Aim::At(point);
        controls.trigger = marksman.weapon().map(|weapon| weapon.name.clone());
        Self {
            rules: Arc::clone(&setup.rules),
            holds,
            marksman,
            victim,
            point,
            playback: Playback::new(&setup.rules.history, setup.rules.interpolation_delay.clone()),
            withheld: Vec::new(),
            has_just_fired: false,
            seconds: 0.0,
            cheater: Rewinds::of(setup.cheater),
            twin: Rewinds::of(twin),
        }
    }

    /// Gives `command` a view and acknowledgements of its own. `arriving` is the honest estimate.
    fn rewrite(&mut self, command: &mut Command, arriving: ServerTime) -> Option<View> {
        self.withheld.append(&mut command.acknowledged);
        let is_holding =
            self.holds && self.playback.view().is_some() && self.marksman.is_ready() && !self.has_just_fired;
        if !is_holding {
            let inserted = |&tick: &Tick| self.playback.insert(tick, self.rules.time_of(tick), ());
            command.acknowledged = self.withheld.drain(..).filter(inserted).collect();
        }
        // A playback that believes itself far ahead runs as slowly as it may.
        let believed = if self.holds { arriving } else { ServerTime(arriving.0 - 60.0) };
        self.playback.advance(self.rules.tick_seconds(), believed);
        command.picture.drawn = self.playback.view().map_or(Drawn::Nothing, Drawn::View);
        self.playback.view()
    }

    fn is_worth_firing(&self, age_on_arrival: f64) -> bool {
        let window = self.rules.window_seconds();
        self.marksman.is_ready() && if self.holds { age_on_arrival >= window - MARGIN } else { self.seconds > SETTLING }
    }
}

impl Trick for StaleView {
    fn play(&mut self, client: &mut Client, controls: &mut Controls) {
        let muzzle = self.marksman.start_tick(client);
        let arriving = ServerTime(client.view_time().unwrap_or_default().0 + client.interpolation_delay());
        let ping = client.connection().clock().round_trip_time().unwrap_or_default().as_secs_f64();
        client.send_through(controls, |command, mut server| {
            let Some((mut command, muzzle)) = command.zip(muzzle) else { return };
            self.seconds += self.rules.tick_seconds();
            // Under another method there is no view to lie about.
            let has_view = matches!(command.picture.drawn, Drawn::View(_));
            let view = if has_view { self.rewrite(&mut command, arriving) } else { None };
            let age = view.map(|view| arriving.0 + ping - self.rules.time_of_view(view).0);
            self.has_just_fired = age.is_some_and(|age| self.is_worth_firing(age));
            let fired = if self.has_just_fired { self.marksman.fire(&mut command, muzzle, self.point) } else { None };
            server.command(command).ok();
            if let Some(shot) = fired {
                marksman::claim(&mut server, &shot, self.victim);
                self.marksman.watch(shot.id, 0);
            }
            self.marksman.end_command();
        });
    }

    fn note(&mut self, event: &ServerEvent) {
        self.marksman.note(event);
        if let &ServerEvent::Judged { shooter, reply: Reply::Hit(_), rewound: Some(seconds), .. } = event
            && (self.holds || self.seconds > SETTLING)
            && let Some(rewinds) = [&mut self.cheater, &mut self.twin].into_iter().find(|own| own.player == shooter)
        {
            rewinds.seconds += seconds;
            rewinds.hits += 1;
        }
    }

    fn score(&self) -> CheatScore {
        let gained = self.cheater.mean().zip(self.twin.mean()).map_or(0.0, |(cheater, twin)| cheater - twin);
        CheatScore { gained_ms: (gained * 1000.0).round() as f32, ..self.marksman.score.clone() }
    }
}
