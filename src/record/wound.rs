//! A hit from the side of its victim.

use serde::{Deserialize, Serialize};

use crate::past::Jump;
use crate::units::Units;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Wound {
    pub(crate) victim: String,
    /// For how long they had been hidden when the shot arrived, or when they jumped.
    pub(crate) hidden_ms: u32,
    /// How far they had gone in that time.
    pub(crate) past_edge: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) jump: Option<Jump>,
    pub(crate) victim_ping_ms: u32,
    /// These two add up to how far back the hit was judged.
    pub(crate) shooter_ping_ms: u32,
    pub(crate) interpolation_ms: u32,
}

impl Wound {
    pub(super) fn cover(&self, units: &Units) -> String {
        let Self { victim, hidden_ms, .. } = self;
        let state = match hidden_ms {
            0 => "was still in its sight".to_owned(),
            _ => format!(
                "had been hidden for {hidden_ms} ms, and had gone {} past the edge",
                units.rough(self.past_edge)
            ),
        };
        match self.jump {
            None => format!("When it arrived, {victim} {state}."),
            Some(Jump::Teleport) => {
                format!("Before it arrived, {victim} teleported. Just before that, {victim} {state}.")
            }
            Some(Jump::Respawn) => {
                format!("Before it arrived, {victim} respawned. Just before that, {victim} {state}.")
            }
        }
    }

    pub(super) fn delay(&self, shooter: &str) -> String {
        let Self { victim, victim_ping_ms, shooter_ping_ms, interpolation_ms, .. } = self;
        let whole: u64 = [victim_ping_ms, shooter_ping_ms, interpolation_ms].map(|&part| u64::from(part)).iter().sum();
        format!(
            "On their own screen, {victim} heard of it {whole} ms after being where it hit them. That is {victim_ping_ms} ms \
             of their own ping, {shooter_ping_ms} ms of the ping of {shooter}, and {interpolation_ms} ms of interpolation delay."
        )
    }
}
