//! A scene that has been read, and the ways to judge it.

use std::path::PathBuf;

use hitreg::record::{NamedVerdict, RequestKind, SceneJudge, SceneRequest, ShotRecord};

/// Recorded frames and the score requests to judge against them. `docs/formats.md` gives the format.
#[derive(Debug)]
pub struct Scene {
    pub(super) judge: SceneJudge,
    pub(super) requests: Vec<SceneRequest>,
    /// The seconds for which Unreal's component would fly a projectile, where the scene does not say otherwise.
    pub(super) original_sim_time: Option<f64>,
    /// The files that were read for its level.
    #[cfg_attr(not(feature = "command"), expect(dead_code, reason = "only the command writes files"))]
    pub(crate) sources: Vec<PathBuf>,
    /// The first keys in its text that mean nothing there, sorted. One may be a misspelling.
    #[cfg_attr(not(feature = "command"), expect(dead_code, reason = "only the command notes them"))]
    pub(crate) ignored_keys: Vec<String>,
}

impl Scene {
    /// Judges each request, in order, with the code that the RPC handlers use.
    pub fn judge(self) -> impl Iterator<Item = NamedVerdict> {
        self.judge.judge(self.requests)
    }

    /// Judges [as Unreal's component means to](SceneJudge::judge_as_original). As there, a projectile flies for
    /// `maxRecordTime` unless the scene gives its `maxSimTime`.
    pub fn judge_as_original(mut self) -> impl Iterator<Item = NamedVerdict> {
        for request in &mut self.requests {
            if let RequestKind::Projectile { ballistics, .. } = &mut request.kind {
                ballistics.max_sim_time = self.original_sim_time.unwrap_or(ballistics.max_sim_time);
            }
        }
        self.judge.judge_as_original(self.requests)
    }

    /// As [`judge`](Self::judge), with all that explains each verdict. The scene's newest frame is the arrival.
    pub fn records(self) -> impl ExactSizeIterator<Item = ShotRecord> {
        self.judge.records(self.requests)
    }

    /// Tells whether the request of a number names no shooter, and starts where the character of a name has stood.
    #[cfg(feature = "command")]
    pub(crate) fn likely_shooters(&self) -> impl Fn(usize, &str) -> bool + use<> {
        use hitreg::record::Names;

        /// Centimetres from a muzzle to the middle of its owner.
        const REACH: f32 = 200.0;
        let starts: Vec<_> =
            self.requests.iter().map(|request| request.shooter.is_none().then_some(request.trace_start)).collect();
        let mut roots = std::collections::HashMap::<String, Vec<_>>::new();
        for (entity, history) in &mut self.judge.world().query::<(hitreg::hecs::Entity, &hitreg::LagCompensation)>() {
            let places = history.frames().map(|frame| frame.root().translation.vector);
            roots.insert(self.judge.entity(entity), places.collect());
        }
        move |request, name| {
            let places = starts[request].zip(roots.get(name));
            places.is_some_and(|(start, roots)| roots.iter().any(|root| (root - start.coords).norm() < REACH))
        }
    }
}
