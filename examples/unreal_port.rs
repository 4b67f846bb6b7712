//! The loop of a typical Unreal project with this component, ported as `docs/porting.md` describes: a third-person
//! muzzle, a shield before health, teams, RPCs, a replicated property and the three score requests.

use std::error::Error;

use hitreg::Window;
use hitreg_game::protocol::{PlayerId, Property, Reason};
use hitreg_game::{Caller, ClientEvent, ConfirmedHit, GameMode, Harness, Link, Match, Rules};
use hitreg_net::{Call, DecodeError};

/// `UPROPERTY(ReplicatedUsing = OnRep_Shield)`
const SHIELD: Property<f32> = Property::new("Shield");
const MAX_SHIELD: f32 = 50.0;

hitreg_net::rpc! {
    struct ServerRpc;
    trait ServerImplementation {
        /// `UFUNCTION(Server, Reliable, WithValidation)`
        Reliable fn server_recharge(amount: f32) if (0.0..=MAX_SHIELD).contains(&amount);
    }
}

hitreg_net::rpc! {
    struct ClientRpc;
    trait ClientImplementation {
        /// `UFUNCTION(NetMulticast, Reliable)`
        Reliable fn multicast_elim(victim: PlayerId, killer: PlayerId);
        /// `UFUNCTION(Client, Unreliable)`
        Unreliable fn client_play_recharge_sound();
    }
}

/// `ATeamsGameMode`
struct Teams;

impl GameMode for Teams {
    fn on_spawn(&mut self, game: &mut Match, player: PlayerId) {
        game.set_team(player, Some((player.0 % 2) as u8));
        game.set(player, SHIELD, MAX_SHIELD).ok();
    }

    /// `CalculateDamage`, and then `ReceiveDamage`.
    fn on_hit(&mut self, game: &mut Match, hit: &ConfirmedHit) -> Option<f32> {
        if hit.shooter.now.team() == hit.victim.now.team() {
            return None;
        }
        let shield = hit.victim.now.get(SHIELD);
        let absorbed = shield.min(hit.strike.damage);
        game.set(hit.victim.id, SHIELD, shield - absorbed).ok();
        Some(hit.strike.damage - absorbed)
    }

    /// `PlayerEliminated`
    fn on_death(&mut self, game: &mut Match, victim: PlayerId, killer: PlayerId) {
        ClientRpc(game.multicast()).multicast_elim(victim, killer).ok();
    }

    fn on_call(&mut self, mut caller: Caller, call: &Call) -> Result<(), DecodeError> {
        caller.dispatch(call)
    }
}

impl ServerImplementation for Caller<'_> {
    fn server_recharge(&mut self, amount: f32) {
        let shield = self.game.state(self.player).get(SHIELD);
        self.game.set(self.player, SHIELD, (shield + amount).min(MAX_SHIELD)).ok();
        ClientRpc(self.game.client(self.player)).client_play_recharge_sound().ok();
    }
}

/// What a client does with the server's calls.
struct Hud;

impl ClientImplementation for Hud {
    fn multicast_elim(&mut self, victim: PlayerId, killer: PlayerId) {
        println!("  player {} eliminated player {}", killer.0, victim.0);
    }

    fn client_play_recharge_sound(&mut self) {
        println!("  the shield hums");
    }
}

/// Shows what has reached one player's client.
fn show(game: &mut Harness, player: PlayerId) -> Result<(), DecodeError> {
    game.run(0.3);
    for event in std::mem::take(game.events(player)) {
        match event {
            // `OnRep_Shield`
            ClientEvent::Replicated { player: owner, property, before, .. }
                if owner == player && property == SHIELD.name() =>
            {
                println!("  shield: {} to {}", before.get(SHIELD), game.client(player).state(player).get(SHIELD));
            }
            ClientEvent::Hurt { by, health, .. } => println!("  hit by player {}, which leaves {health} health", by.0),
            ClientEvent::Call(call) => Hud.dispatch(&call)?,
            _ => {}
        }
    }
    Ok(())
}

/// The three call sites. A client makes these calls by itself unless `claim_by_hand` is set.
fn fire(game: &mut Harness, shooter: PlayerId, victim: PlayerId, weapon: &str) -> Result<f32, Box<dyn Error>> {
    game.run_until(|game| game.client(shooter).can_fire(weapon).is_ok());
    let shot = game.fire(shooter, weapon)?;
    let id = shot.id;
    let start = shot.trace_start;
    match weapon {
        "shotgun" => {
            let mut server = game.client(shooter).server();
            server.shotgun_score_request(id, vec![victim], start, shot.hit_locations, shot.hit_time)?;
        }
        "rifle" => {
            game.run_until(|game| game.landed(shooter, id).is_some());
            let (step, hit_time) = game.landed(shooter, id).ok_or("it has landed")?;
            let mut server = game.client(shooter).server();
            server.projectile_score_request(id, victim, start, shot.initial_velocity, step, hit_time)?;
        }
        _ => game.client(shooter).server().score_request(id, victim, start, shot.hit_locations[0], shot.hit_time)?,
    }
    Ok(game.expect_hit(shooter, id, victim))
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut rules = Rules::default();
    // The gun's `MuzzleFlash` socket, and `MaxRecordTime`.
    rules.muzzle = Some([70.0, 15.0, 140.0].into());
    rules.history.max_record_time = Window::Seconds(4.0);
    let mut game = Harness::new(rules, 1)?;
    game.server().set_mode(Teams);

    let link = Link::with_ping_ms(120.0).jitter_ms(20.0).loss_percent(5.0);
    let red = game.join(link.clone(), [0.0, 0.0, 0.0]);
    let blue = game.join(link.clone(), [600.0, 0.0, 0.0]);
    let also_red = game.join(link, [0.0, 600.0, 0.0]);
    game.run(1.0);
    println!("The blue player joins:");
    show(&mut game, blue)?;

    println!("A shot at a teammate is overruled.");
    game.aim_at(red, also_red, "head");
    let shot = game.fire(red, "pistol")?;
    game.expect_refusal(red, shot.id, Reason::Overruled);

    game.aim_at(red, blue, "spine_03");
    game.controls(red).claim_by_hand = true;
    for weapon in ["pistol", "rifle"] {
        println!("The {weapon} takes {} health:", fire(&mut game, red, blue, weapon)?);
        show(&mut game, blue)?;
    }
    println!("The blue player recharges:");
    ServerRpc(game.client(blue)).server_recharge(25.0)?;
    show(&mut game, blue)?;
    while game.server().health(blue) > Some(0.0) {
        println!("The shotgun takes {} health:", fire(&mut game, red, blue, "shotgun")?);
        show(&mut game, blue)?;
    }

    ServerRpc(game.client(also_red)).server_recharge(1000.0)?;
    game.run_until(|game| game.client(also_red).ending().is_some());
    println!(
        "A call that fails validation ends its client's match: {}.",
        game.client(also_red).ending().ok_or("it has")?
    );
    Ok(())
}
