//! hitreg as a plugin for Bevy. The manual's page is `docs/bevy.md`.
//!
//! Add the [`HitregPlugin`], and insert a [`Server`] or a [`Client`]. The server moves and animates each [`Character`] as
//! usual, and a client's transforms follow its snapshots.
#![forbid(unsafe_code)]

mod cast;
mod client;
mod figure;
mod parts;
mod server;

use std::marker::PhantomData;

use bevy_app::{AnimationSystems, App, Plugin, PostUpdate};
use bevy_ecs::prelude::*;
use bevy_transform::TransformSystems;

pub use cast::Walls;
pub use client::{Appeared, Client, Controls, News, Vanished};
pub use figure::attach_rig;
pub use hitreg;
pub use parts::{Character, Dead, Eye, Hitbox, Incoming, Outgoing, Rules, Sent, Step, Teleported};
pub use server::{Hit, Left, Server};

/// Runs the [`Server`] or the [`Client`] of a game with these [`Rules`], whichever is there.
pub struct HitregPlugin<R>(PhantomData<R>);

/// Where it runs in `PostUpdate`: after animation, and before transforms are propagated.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HitregSystems;

impl<R> Default for HitregPlugin<R> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<R: Rules> Plugin for HitregPlugin<R> {
    fn build(&self, app: &mut App) {
        app.add_message::<Incoming>().add_message::<Outgoing>().add_message::<Left>();
        app.add_message::<News>().add_message::<Appeared>().add_message::<Vanished>();
        app.init_resource::<Controls<R>>();
        app.configure_sets(PostUpdate, HitregSystems.after(AnimationSystems).before(TransformSystems::Propagate));
        app.add_systems(PostUpdate, (server::run::<R>, client::run::<R>).chain().in_set(HitregSystems));
    }
}
