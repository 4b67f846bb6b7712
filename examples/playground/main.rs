//! Walk and shoot at bots through the real client and server, and feel the lag.
//!
//! ```sh
//! cargo run --example playground [WEAPONS.toml]
//! cargo run --example playground -- --level NAME_OR_FILE [--level-scale CM] [WEAPONS.toml]
//! cargo run --example playground -- --join ADDRESS FINGERPRINT [WEAPONS.toml]
//! ```

mod arsenal;
#[allow(dead_code)]
#[path = "../custom_weapon.rs"]
mod custom_weapon;
mod drawing;
mod effects;
mod game;
mod hud;
mod placing;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use arsenal::Arsenal;
use clap::Parser;
use effects::Effects;
use game::{Game, Options};
use hitreg::record::ShotRecord;
use hitreg::unreal::Rotator;
use hitreg_game::protocol::Reply;
use hitreg_game::{Aim, Arena, ClientEvent, Controls, RewindBy};
use macroquad::prelude::{
    KeyCode, MouseButton, get_frame_time, get_time, is_key_down, is_key_pressed, is_mouse_button_down, next_frame,
};

const METHODS: [RewindBy; 6] =
    [RewindBy::Snapshots, RewindBy::None, RewindBy::SingleTrip, RewindBy::Ping, RewindBy::Tick, RewindBy::Timestamp];

/// Walk and shoot at bots through the real client and server, and feel the lag
#[derive(Parser)]
struct Arguments {
    /// Play on a real server
    #[arg(long, num_args = 2, value_names = ["ADDRESS", "FINGERPRINT"])]
    join: Option<Vec<String>>,
    /// tower, train, a .glb, .gltf or .obj, or a level's TOML
    #[arg(long, value_name = "NAME_OR_FILE")]
    level: Option<String>,
    /// Centimetres to one unit of the level's mesh
    #[arg(long, value_name = "CM")]
    level_scale: Option<f32>,
    /// A weapon file, which is read again whenever it is saved
    #[arg(value_name = "WEAPONS.toml")]
    file: Option<PathBuf>,
}

struct Playground {
    game: Game,
    arsenal: Arsenal,
    options: Options,
    aim: Rotator,
    /// When a hit was last seen, and when one was last confirmed.
    markers: [f64; 2],
    last_shot: Option<Box<ShotRecord>>,
    explanation: Vec<String>,
    effects: Effects,
}

fn main() -> ExitCode {
    let playground = match start() {
        Ok(playground) => playground,
        Err(error) => {
            eprintln!("error: {error}");
            return ExitCode::from(2);
        }
    };
    let window = macroquad::prelude::Conf {
        window_title: "hitreg playground".to_owned(),
        window_width: 1280,
        window_height: 720,
        sample_count: 4,
        ..Default::default()
    };
    macroquad::Window::from_config(window, playground.run());
    ExitCode::SUCCESS
}

fn start() -> Result<Playground, Box<dyn Error>> {
    let Arguments { join, level, level_scale, file } = Arguments::parse();
    let remote = join.map(|join| Ok::<_, Box<dyn Error>>((join[0].parse()?, join[1].parse()?))).transpose()?;
    let level =
        level.map(|level| Arena::named(&level).map_or_else(|| Arena::load(&level, level_scale), Ok)).transpose()?;
    if cfg!(target_os = "linux") && std::env::var_os("DISPLAY").is_none_or(|display| display.is_empty()) {
        return Err(
            "the playground needs a display, and DISPLAY is not set; `hitreg range --report` works without one".into(),
        );
    }
    let arsenal = Arsenal::new(file, remote.is_some());
    let options =
        Options { ping: if remote.is_some() { 0.0 } else { 200.0 }, loss: 0.0, rewind_by: METHODS[0], remote, level };
    let game = Game::new(&options, &arsenal.weapons, None)?;
    Ok(Playground {
        aim: game.first_aim,
        game,
        arsenal,
        options,
        markers: [f64::MIN; 2],
        last_shot: None,
        explanation: Vec::new(),
        effects: Effects::default(),
    })
}

impl Playground {
    async fn run(mut self) {
        let level = drawing::meshes(self.game.rules.arena.triangles(), drawing::LEVEL);
        let mut is_looking = false;
        let mut since_tick = 0.0;
        while !is_key_pressed(KeyCode::Q) {
            let clicks = macroquad::input::is_mouse_button_pressed(MouseButton::Left);
            let was_looking = is_looking;
            is_looking = (is_looking || clicks) && !is_key_pressed(KeyCode::Escape);
            if is_looking != was_looking {
                macroquad::input::set_cursor_grab(is_looking);
                macroquad::input::show_mouse(!is_looking);
            }
            self.change_settings();
            self.turn(was_looking);
            let taps = is_key_pressed(KeyCode::F) || (was_looking && clicks);
            let holds = is_key_down(KeyCode::F) || (was_looking && is_mouse_button_down(MouseButton::Left));
            let controls = self.controls(taps || holds);
            // The input answers the frame that is still on the screen, so it fires before anything moves on.
            self.game.client().pull_trigger(&controls);

            since_tick = (since_tick + get_frame_time()).min(0.25);
            while since_tick >= self.game.tick_seconds() {
                since_tick -= self.game.tick_seconds();
                self.tick(&controls);
            }
            self.game.client().draw_frame(Duration::from_secs_f32(since_tick), &controls);
            self.effects.add(self.game.client().take_marks());
            // The camera follows recoil, so the crosshair stays where the next shot will go.
            let recoil = self.game.client().recoil(self.arsenal.name());
            let camera = Rotator::new((self.aim.pitch + recoil.pitch).min(89.0), self.aim.yaw + recoil.yaw, 0.0);
            drawing::world(&mut self.game, &level, camera, self.last_shot.as_deref(), &self.effects);
            hud::draw_vitals(self.game.client(), self.arsenal.name(), holds);
            hud::draw(&self);
            next_frame().await;
        }
    }

    fn change_settings(&mut self) {
        let step =
            |less: KeyCode, more: KeyCode| f64::from(i8::from(is_key_pressed(more)) - i8::from(is_key_pressed(less)));
        let ping = step(KeyCode::Key1, KeyCode::Key2) * 50.0;
        let loss = step(KeyCode::Key3, KeyCode::Key4) * 5.0;
        if ping != 0.0 || loss != 0.0 {
            (self.options.ping, self.options.loss) =
                ((self.options.ping + ping).clamp(0.0, 1000.0), (self.options.loss + loss).clamp(0.0, 50.0));
            self.game.set_link(&self.options);
        }
        if is_key_pressed(KeyCode::H) {
            self.game.restore();
        }
        if is_key_pressed(KeyCode::N) {
            self.game.spawn_monster();
        }
        if is_key_pressed(KeyCode::T) {
            self.game.swap_teams();
        }
        self.arsenal.chosen += usize::from(is_key_pressed(KeyCode::Tab));
        let changes_method = is_key_pressed(KeyCode::M) && self.options.remote.is_none();
        if changes_method {
            let mut later = METHODS.into_iter().cycle().skip_while(|&method| method != self.options.rewind_by);
            self.options.rewind_by = later.nth(1).unwrap_or_default();
        }
        // Both ends must agree on the rules, so a change starts a new match, where the player stood.
        let mut restart =
            |weapons: &_| Game::new(&self.options, weapons, self.game.client().position()).map(|game| self.game = game);
        if changes_method {
            self.arsenal.error = restart(&self.arsenal.weapons).err().map(|error| error.to_string());
        }
        self.arsenal.reload_if_saved(restart);
    }

    fn turn(&mut self, by_mouse: bool) {
        let keys = |less: KeyCode, more: KeyCode| axis(less, more) * 90.0 * get_frame_time();
        let mouse = macroquad::input::mouse_delta_position() * if by_mouse { 70.0 } else { 0.0 };
        self.aim.yaw += keys(KeyCode::Left, KeyCode::Right) - mouse.x;
        self.aim.pitch = (self.aim.pitch + keys(KeyCode::Down, KeyCode::Up) + mouse.y * 0.56).clamp(-89.0, 89.0);
    }

    fn controls(&self, fires: bool) -> Controls {
        let [ahead, right] = [0.0, 90.0].map(|turn| Rotator::new(0.0, self.aim.yaw + turn, 0.0).forward().xy());
        let mut controls = Controls::default();
        controls.walk = ahead * axis(KeyCode::S, KeyCode::W) + right * axis(KeyCode::A, KeyCode::D);
        (controls.aim, controls.jump, controls.crouch) =
            (Aim::Along(self.aim), is_key_down(KeyCode::Space), is_key_down(KeyCode::C));
        controls.prone = is_key_down(KeyCode::Z);
        controls.lean = axis(KeyCode::X, KeyCode::V) as i8;
        controls.ability = is_key_down(KeyCode::LeftShift).then(|| "dash".to_owned());
        controls.aims = is_key_down(KeyCode::E) || is_mouse_button_down(MouseButton::Right);
        controls.weapon = Some(self.arsenal.name().to_owned());
        let quick = self.arsenal.weapons.iter().find(|weapon| weapon.is_quick && is_key_down(KeyCode::G));
        controls.trigger = quick.map(|weapon| weapon.name.clone()).or(fires.then(|| self.arsenal.name().to_owned()));
        controls.reload = is_key_down(KeyCode::R).then(|| self.arsenal.name().to_owned());
        controls
    }

    fn tick(&mut self, controls: &Controls) {
        let (events, record) = self.game.tick(controls);
        for event in events {
            match event {
                ClientEvent::Sighted(sighted) => self.effects.add(sighted.marks),
                ClientEvent::Seen(..) => self.markers[0] = get_time(),
                ClientEvent::Judged(_, reply) => {
                    self.markers[1] = if matches!(reply, Reply::Hit(_)) { get_time() } else { self.markers[1] };
                    if self.options.remote.is_some() {
                        self.explanation =
                            vec![hud::reply(&reply), "For the rest, use serve --record and hitreg explain.".to_owned()];
                    }
                }
                _ => {}
            }
        }
        if let Some(record) = record {
            self.explanation = record.explain();
            println!("{}\n", self.explanation.join(" ").replace(char::is_control, " "));
            self.last_shot = Some(record);
        }
    }
}

fn axis(less: KeyCode, more: KeyCode) -> f32 {
    f32::from(i8::from(is_key_down(more)) - i8::from(is_key_down(less)))
}
