//! The client end.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use hitreg::client::{Controls, Event};
use hitreg::limits::MAX_PELLETS;
use hitreg::protocol::{BulletHit, Reply, ShotId};
use hitreg::weapons::Volley;
use hitreg::{ClientEnd, EndError, PlayerId};

use crate::arguments::{Buffer, HitregReserved, bytes, duration, given, items, text};
use crate::c_text::c_text;
use crate::game::{HitregGame, Host};
use crate::object::{Mut, Object, create, destroy, opaque, read, write};
use crate::space::{HitregVec3, Origin};
use crate::status::{Error, Fallible, HitregStatus, run};
use crate::time::HitregView;
use crate::triggers::direction_of;

/// One player's end of a match. Datagrams and time go in, and datagrams and events come out.
///
/// In each frame, pass on what you receive, and poll until that gives HITREG_STATUS_NOT_YET. Then draw the frame, and
/// fire at it. `now` is always the real time, on any steady clock of yours that is not negative.
pub struct HitregClient(Object<Client>);

opaque!(HitregClient, Client, "client");

pub(crate) struct Client {
    pub(crate) end: ClientEnd<Host>,
    pub(crate) host: Host,
    /// These three hold what C was shown, until the next poll.
    latest: Option<Event>,
    locations: Vec<HitregVec3>,
    hits: Vec<HitregBulletHit>,
}

/// Where a player aims, and which trigger they hold.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HitregControls {
    /// Where a shot would start, as the client predicts it.
    pub muzzle: HitregVec3,
    /// The direction to look and fire in, of any length.
    pub aim: HitregVec3,
    /// The name of the weapon whose trigger is held, or NULL.
    pub trigger: *const c_char,
    /// The name of a weapon to reload before it is empty, or NULL.
    pub reload: *const c_char,
    /// The name of the weapon to hold. With NULL, a trigger that is held switches to its own weapon.
    pub weapon: *const c_char,
    /// Whether to aim down the sights.
    pub aims: bool,
    /// Leaves a shot's hits to your own hit test, and to hitreg_client_claim(). By default hitreg finds and claims them.
    pub claim_by_hand: bool,
    #[expect(missing_docs)]
    pub reserved: HitregReserved,
}

/// One bullet or pellet in one hitbox.
#[repr(C)]
#[derive(Clone, Copy)]
#[expect(missing_docs)]
pub struct HitregBulletHit {
    pub victim: u32,
    pub pellet: u8,
    /// The hitbox's position in the victim's layout.
    pub hitbox_index: u8,
    /// These two are known only once the server has judged it.
    pub is_splash: bool,
    pub damage: f32,
}

/// What a client asks or tells.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum HitregClientEventKind {
    /// A tick is due. Predict one step of the player's input, and then call hitreg_client_command().
    Command,
    /// Send `bytes` to the server. They may be lost, repeated or reordered on their way.
    Datagram,
    /// The player has fired from `muzzle`, through each of `locations` or along `direction`.
    Fired,
    /// A shot has `hits` on the screen.
    Seen,
    /// The server has confirmed the `hits` of a shot, of which there may be none, or has refused it.
    Judged,
    /// These `hits` were seen but did not count, so take their hit markers back.
    Denied,
}

/// One event of a client. Its kind says which fields count. What it points to lasts until the next poll.
#[repr(C)]
#[derive(Clone, Copy)]
#[expect(missing_docs)]
pub struct HitregClientEvent {
    pub kind: HitregClientEventKind,
    /// The count of commands before the one that is due, or before the one that fired a shot.
    pub command: u32,
    pub bytes: *const u8,
    pub size: usize,
    pub muzzle: HitregVec3,
    /// A point on the ray of each bullet or pellet, after scatter.
    pub locations: *const HitregVec3,
    pub location_count: usize,
    /// A projectile's initial velocity, or a swing's unit direction.
    pub direction: HitregVec3,
    pub hits: *const HitregBulletHit,
    pub hit_count: usize,
    /// The code by which the shot was refused, or an empty string.
    pub refusal: [c_char; 32],
    /// For the command that is due, the same two as its turn has on the server. Predict with them.
    pub push: HitregVec3,
    pub speed: f32,
    pub reserved: HitregReserved,
}

/// Bytes of your own.
#[repr(C)]
#[derive(Clone, Copy)]
#[expect(missing_docs)]
pub struct HitregBytes {
    pub bytes: *const u8,
    pub size: usize,
}

/// What to draw: two snapshots, and how far to blend between them. The bytes last until the next receive, poll or frame.
#[repr(C)]
#[derive(Clone, Copy)]
#[expect(missing_docs)]
pub struct HitregFrame {
    /// Who the client is.
    pub player: u32,
    pub view: HitregView,
    pub older: HitregBytes,
    pub newer: HitregBytes,
    /// The newest snapshot, and what came with it for this client alone.
    pub newest: HitregBytes,
    pub own: HitregBytes,
    /// How many commands the server had run by the newest. To correct a prediction, replay the later ones.
    pub commands_run: u32,
    pub reserved: HitregReserved,
}

impl HitregControls {
    fn convert(controls: Option<&Self>, origin: Origin) -> Fallible<Controls<'_>> {
        let controls = given(controls, "controls")?;
        controls.reserved.check("controls")?;
        // SAFETY: controls come only from C, where the header has the caller put strings or NULL in them.
        let name =
            |name: *const c_char, field: &str| (!name.is_null()).then(|| unsafe { text(name, field) }).transpose();
        Ok(Controls {
            muzzle: origin.checked_point(controls.muzzle, "muzzle")?,
            aim: controls.aim.vector(),
            trigger: name(controls.trigger, "trigger")?,
            reload: name(controls.reload, "reload")?,
            claim_by_hand: controls.claim_by_hand,
            weapon: name(controls.weapon, "weapon")?,
            aims: controls.aims,
            ..Controls::default()
        })
    }
}

impl From<&BulletHit> for HitregBulletHit {
    fn from(hit: &BulletHit) -> Self {
        Self { victim: hit.victim.0, pellet: hit.pellet, hitbox_index: hit.hitbox, is_splash: false, damage: 0.0 }
    }
}

impl Client {
    /// Returns `None` for an event that C is not told of.
    fn show(&mut self, event: Event) -> Option<HitregClientEvent> {
        use HitregClientEventKind as Kind;
        let origin = self.host.origin;
        let modifiers = self.end.modifiers(None);
        let (mut datagram, mut refusal): (&[u8], &str) = (&[], "");
        let (mut muzzle, mut direction) = (HitregVec3::ZERO, HitregVec3::ZERO);
        self.locations.clear();
        self.hits.clear();
        let (kind, command) = match &*self.latest.insert(event) {
            Event::Command(due) => (Kind::Command, due.number),
            Event::Datagram(bytes) => {
                datagram = bytes;
                (Kind::Datagram, 0)
            }
            Event::Fired(shot) => {
                (muzzle, direction) = (origin.host_point(shot.muzzle), direction_of(&shot.volley).into());
                if let Volley::Rays(locations) = &shot.volley {
                    self.locations.extend(locations.iter().map(|&location| origin.host_point(location)));
                }
                (Kind::Fired, shot.id.0)
            }
            event @ (Event::Seen(shot, hits) | Event::Denied { shot, hits, .. }) => {
                self.hits.extend(hits.iter().map(HitregBulletHit::from));
                (if matches!(event, Event::Seen(..)) { Kind::Seen } else { Kind::Denied }, shot.0)
            }
            Event::Judged(shot, reply) => {
                match reply {
                    Reply::Refused(foul) => refusal = foul.code(),
                    Reply::Hit(all) => self.hits.extend(all.iter().map(|dealt| HitregBulletHit {
                        is_splash: dealt.splash,
                        damage: dealt.amount,
                        ..(&dealt.hit).into()
                    })),
                    _ => {}
                }
                (Kind::Judged, shot.0)
            }
            _ => return None,
        };
        Some(HitregClientEvent {
            kind,
            command,
            bytes: datagram.as_ptr(),
            size: datagram.len(),
            muzzle,
            locations: self.locations.as_ptr(),
            location_count: self.locations.len(),
            direction,
            hits: self.hits.as_ptr(),
            hit_count: self.hits.len(),
            refusal: c_text(refusal),
            push: modifiers.push.into(),
            speed: modifiers.speed,
            reserved: HitregReserved::NEW,
        })
    }
}

fn nothing_to_draw() -> Error {
    Error::new(HitregStatus::NotYet, "there is nothing to draw yet")
}

/// No trigger and no aim.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_default_controls() -> HitregControls {
    HitregControls {
        muzzle: HitregVec3::ZERO,
        aim: HitregVec3::ZERO,
        trigger: std::ptr::null(),
        reload: std::ptr::null(),
        weapon: std::ptr::null(),
        aims: false,
        claim_by_hand: false,
        reserved: HitregReserved::NEW,
    }
}

/// A client of a server that has the same game.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_client_create(
    game: Option<&HitregGame>,
    client: Option<&mut MaybeUninit<*mut HitregClient>>,
) -> HitregStatus {
    create(client, || {
        let (host, rulebook) = Host::new(game)?;
        Ok(Client { end: ClientEnd::new(&rulebook)?, host, latest: None, locations: Vec::new(), hits: Vec::new() })
    })
}

#[expect(missing_docs)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_client_destroy(client: *mut HitregClient) -> HitregStatus {
    // SAFETY: the header has the caller pass what a create call gave, once.
    unsafe { destroy(client) }
}

/// Takes in a datagram from the server.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_client_receive(
    client: Mut<HitregClient>,
    datagram: *const u8,
    size: usize,
    now: f64,
) -> HitregStatus {
    run(|| {
        // SAFETY: the header has the caller pass that many bytes.
        let datagram = unsafe { bytes(datagram, size, "datagram") }?;
        write(client)?.end.receive(datagram, duration(now)?);
        Ok(())
    })
}

/// Gives the next event, and starts the ticks that are due by `now`. When there is none it gives HITREG_STATUS_NOT_YET, or
/// HITREG_STATUS_ENDED if the client is no longer in the match.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_client_poll(
    client: Mut<HitregClient>,
    now: f64,
    event: Option<&mut MaybeUninit<HitregClientEvent>>,
) -> HitregStatus {
    run(|| {
        let (event, now) = (given(event, "event")?, duration(now)?);
        let client = &mut *write(client)?;
        client.latest = None;
        while let Some(next) = client.end.poll(now)? {
            if let Some(shown) = client.show(next) {
                event.write(shown);
                return Ok(());
            }
        }
        Err(match client.end.ending() {
            Some(ending) => Error::new(HitregStatus::Ended, ending),
            None => Error::new(HitregStatus::NotYet, "no tick is due"),
        })
    })
}

/// Answers a command event, with up to 250 bytes of your own input. `controls` have the muzzle as that input leaves it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_client_command(
    client: Mut<HitregClient>,
    input: *const u8,
    size: usize,
    controls: Option<&HitregControls>,
) -> HitregStatus {
    run(|| {
        // SAFETY: the header has the caller pass that many bytes.
        let input = unsafe { bytes(input, size, "input") }?.to_vec();
        let Client { end, host, latest, .. } = &mut *write(client)?;
        let controls = HitregControls::convert(controls, host.origin)?;
        let Some(Event::Command(due)) = latest.take_if(|event| matches!(event, Event::Command(_))) else {
            return Err(EndError::Stale("command").into());
        };
        Ok(end.command(due, &input, &controls, host)?)
    })
}

/// Moves the view on to a frame that is drawn `now`. While a command is due, it gives that command's own view.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_client_frame(
    client: Mut<HitregClient>,
    now: f64,
    frame: Option<&mut MaybeUninit<HitregFrame>>,
) -> HitregStatus {
    run(|| {
        let frame = given(frame, "frame")?;
        let end = &mut write(client)?.end;
        let (player, drawn) = end.player().zip(end.frame(duration(now)?)).ok_or_else(nothing_to_draw)?;
        let lend = |bytes: &[u8]| HitregBytes { bytes: bytes.as_ptr(), size: bytes.len() };
        frame.write(HitregFrame {
            player: player.0,
            view: drawn.view.into(),
            older: lend(&drawn.older.snapshot),
            newer: lend(&drawn.newer.snapshot),
            newest: lend(&drawn.newest.snapshot),
            own: lend(&drawn.newest.own),
            commands_run: drawn.newest.commands_run,
            reserved: HitregReserved::NEW,
        });
        Ok(())
    })
}

/// Says how far to blend one character in the latest frame, which is 0 across a teleport or a respawn, and whether they
/// are dead there.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_client_drawn_character(
    client: Option<&HitregClient>,
    character: u32,
    fraction: Option<&mut MaybeUninit<f32>>,
    is_dead: Option<&mut MaybeUninit<bool>>,
) -> HitregStatus {
    run(|| {
        let (fraction, is_dead, client) = (given(fraction, "fraction")?, given(is_dead, "is_dead")?, read(client)?);
        let drawn = client.end.drawn().ok_or_else(nothing_to_draw)?;
        fraction.write(drawn.fraction_of(PlayerId(character)));
        is_dead.write(drawn.older.is_dead(PlayerId(character)));
        Ok(())
    })
}

/// Fires at the latest frame, if `controls` hold a trigger whose weapon is ready. Call it once for each frame, as soon as
/// you have read the input. `has_fired` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_client_fire(
    client: Mut<HitregClient>,
    controls: Option<&HitregControls>,
    has_fired: Option<&mut MaybeUninit<bool>>,
) -> HitregStatus {
    run(|| {
        let Client { end, host, .. } = &mut *write(client)?;
        let answer = end.fire(&HitregControls::convert(controls, host.origin)?, host)?;
        has_fired.into_iter().for_each(|has_fired| _ = has_fired.write(answer));
        Ok(())
    })
}

/// Claims that the shot of `command`, which was left to your own hit test, has hit `victims`. For a projectile, that is
/// in the step that the latest command flew.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_client_claim(
    client: Mut<HitregClient>,
    command: u32,
    victims: *const u32,
    count: usize,
) -> HitregStatus {
    run(|| {
        // SAFETY: the header has the caller pass an array of that count.
        let victims = unsafe { items(victims, count, MAX_PELLETS, "victims") }?;
        let victims: Vec<PlayerId> = victims.iter().copied().map(PlayerId).collect();
        Ok(write(client)?.end.claim(ShotId(command), &victims)?)
    })
}

/// As hitreg_client_claim(), with the `victim`, `pellet` and `hitbox_index` of each hit. The game's `leeway` then
/// applies to that hitbox, and the record has it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_client_claim_hits(
    client: Mut<HitregClient>,
    command: u32,
    hits: *const HitregBulletHit,
    count: usize,
) -> HitregStatus {
    run(|| {
        // SAFETY: the header has the caller pass an array of that count.
        let hits = unsafe { items(hits, count, MAX_PELLETS, "hits") }?;
        let convert = |hit: &HitregBulletHit| BulletHit {
            pellet: hit.pellet,
            victim: PlayerId(hit.victim),
            hitbox: hit.hitbox_index,
        };
        let hits: Vec<BulletHit> = hits.iter().map(convert).collect();
        Ok(write(client)?.end.claim_hits(ShotId(command), &hits)?)
    })
}

/// Gives the shots that a weapon has in its magazine and in reserve. Either is UINT32_MAX if it is endless.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_client_ammunition(
    client: Option<&HitregClient>,
    weapon: *const c_char,
    magazine: Option<&mut MaybeUninit<u32>>,
    reserve: Option<&mut MaybeUninit<u32>>,
) -> HitregStatus {
    run(|| {
        let (magazine, reserve) = (given(magazine, "magazine")?, given(reserve, "reserve")?);
        // SAFETY: the header has the caller pass a string.
        let name = unsafe { text(weapon, "weapon") }?;
        let state = read(client)?.end.weapon(name).ok_or_else(|| EndError::UnknownWeapon(name.to_owned()))?;
        magazine.write(state.ammunition.unwrap_or(u32::MAX));
        reserve.write(state.reserve.unwrap_or(u32::MAX));
        Ok(())
    })
}

/// Gives where to draw each projectile: the player's own, and those of others that the server flies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_client_projectiles(
    client: Option<&HitregClient>,
    locations: *mut HitregVec3,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> HitregStatus {
    run(|| {
        // SAFETY: the header has the caller pass room for that many.
        let locations = unsafe { Buffer::new(locations, capacity, count, "locations") }?;
        let client = read(client)?;
        locations
            .fill(client.end.projectiles().into_iter().map(|(_, location)| client.host.origin.host_point(location)))
    })
}
