//! The server end.

use std::collections::BTreeMap;
use std::ffi::c_char;
use std::mem::MaybeUninit;

use hitreg::protocol::Reply;
use hitreg::server::Event;
use hitreg::{EndError, PlayerId, ServerEnd};

use crate::arguments::{HitregReserved, bytes, duration, finite, given, items, text};
use crate::c_text::c_text;
use crate::game::{HitregGame, Host};
use crate::layout::HITREG_NAME_SIZE;
use crate::object::{Mut, Object, create, destroy, opaque, write};
use crate::record::RecordFile;
use crate::rulebook::HITREG_MAX_WEAPONS;
use crate::space::{HitregVec3, Origin};
use crate::status::{Error, Fallible, HitregStatus, run};

/// The server's end of one match. Datagrams and time go in, and datagrams and events come out.
///
/// Join each client, pass on what you receive from it, and poll until that gives HITREG_STATUS_NOT_YET. `now` is always
/// the real time, on any steady clock of yours that is not negative.
pub struct HitregServer(Object<Server>);

opaque!(HitregServer, Server, "server");

pub(crate) struct Server {
    end: ServerEnd<Host>,
    host: Host,
    /// The event that holds the bytes that C was shown, until it is answered or the next one comes.
    latest: Option<Event<Vec<u8>>>,
    own: BTreeMap<PlayerId, Vec<u8>>,
    record: Option<RecordFile>,
}

/// What a server asks or tells. A tick has its turns, then its hits, then its snapshot.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum HitregServerEventKind {
    /// Move `player` by the input in `bytes`, and then call hitreg_server_play(). There are up to 256, and none if the
    /// command is late or missing. Move them even so, so that they fall.
    Turn,
    /// A shot of `player` has hurt `victim`. Apply `damage`, which is negative if it heals, and say if they die of it.
    Hit,
    /// Step your world, and call hitreg_server_send().
    Snapshot,
    /// Send `bytes` to the client of `player`. They may be lost, repeated or reordered on their way.
    Datagram,
    /// A shot of `player`, or something that could not be read, was refused with the code in `why`.
    Refused,
    /// The server has dropped `player`, for the reason in `why`. Leave them out of the snapshot from now on.
    Left,
}

/// One event of a server. Its kind says which fields count.
#[repr(C)]
#[derive(Clone, Copy)]
#[expect(missing_docs)]
pub struct HitregServerEvent {
    pub kind: HitregServerEventKind,
    pub player: u32,
    /// The count of their commands before a turn's, or before the one that fired a shot.
    pub command: u32,
    /// They last until the event is answered, or the next poll.
    pub bytes: *const u8,
    pub size: usize,
    /// The unit direction in which they look in a turn.
    pub aim: HitregVec3,
    pub victim: u32,
    pub damage: f64,
    pub weapon: [c_char; HITREG_NAME_SIZE],
    pub hitbox: [c_char; HITREG_NAME_SIZE],
    /// Which pellet, or which victim of a swing, counted from 0.
    pub pellet: u8,
    /// Whether the hit came from a blast.
    pub is_splash: bool,
    /// In the world that the shooter saw.
    pub location: HitregVec3,
    /// The velocity that the weapon adds to the victim's. In a turn, it is what the player's own blast adds to theirs.
    pub push: HitregVec3,
    /// The share of their usual speed that their sights leave them in a turn.
    pub speed: f32,
    pub why: [c_char; HITREG_NAME_SIZE],
    pub reserved: HitregReserved,
}

impl HitregServerEvent {
    /// Returns `None` for an event that C is not told of.
    fn of(event: &Event<Vec<u8>>, origin: Origin) -> Option<Self> {
        use HitregServerEventKind as Kind;
        let new = |kind: Kind, player: PlayerId, bytes: &[u8], why: &str| Self {
            kind,
            player: player.0,
            command: 0,
            bytes: bytes.as_ptr(),
            size: bytes.len(),
            aim: HitregVec3::ZERO,
            victim: 0,
            damage: 0.0,
            weapon: c_text(""),
            hitbox: c_text(""),
            pellet: 0,
            is_splash: false,
            location: HitregVec3::ZERO,
            push: HitregVec3::ZERO,
            speed: 1.0,
            why: c_text(why),
            reserved: HitregReserved::NEW,
        };
        Some(match event {
            Event::Turn(turn) => Self {
                command: turn.command,
                aim: turn.aim().into(),
                push: turn.modifiers.push.into(),
                speed: turn.modifiers.speed,
                ..new(Kind::Turn, turn.player, &turn.input, "")
            },
            Event::Hit(hit) => Self {
                command: hit.shot.0,
                victim: hit.victim.0,
                damage: hit.damage.into(),
                weapon: c_text(&hit.weapon),
                hitbox: c_text(&hit.hitbox),
                pellet: hit.strike.pellet,
                is_splash: hit.strike.is_splash,
                location: origin.host_point(hit.location),
                push: hit.strike.push.into(),
                ..new(Kind::Hit, hit.shooter, &[], "")
            },
            Event::Snapshot(_) => new(Kind::Snapshot, PlayerId(0), &[], ""),
            Event::Datagram(player, datagram) => new(Kind::Datagram, *player, datagram, ""),
            Event::Judged { shooter, shot, reply: Reply::Refused(foul), .. } => {
                Self { command: shot.0, ..new(Kind::Refused, *shooter, &[], foul.code()) }
            }
            Event::Malformed(player, _) | Event::Call(player, ..) => new(Kind::Refused, *player, &[], "malformed"),
            Event::Left(player, why) => new(Kind::Left, *player, &[], why),
            _ => return None,
        })
    }
}

fn tell(server: Mut<HitregServer>, news: impl FnOnce(&mut ServerEnd<Host>) -> Result<(), EndError>) -> HitregStatus {
    run(|| Ok(news(&mut write(server)?.end)?))
}

fn declare(server: Mut<HitregServer>, character: u32, change: fn(&mut ServerEnd<Host>, PlayerId)) -> HitregStatus {
    run(|| write(server).map(|mut server| change(&mut server.end, PlayerId(character))))
}

/// A match with no players, whose first tick is due `now`. `seed` decides the scatter, so keep it from the clients.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_server_create(
    game: Option<&HitregGame>,
    seed: u64,
    now: f64,
    server: Option<&mut MaybeUninit<*mut HitregServer>>,
) -> HitregStatus {
    create(server, || {
        let (host, rulebook) = Host::new(game)?;
        let end = ServerEnd::new(&rulebook, seed, duration(now)?)?;
        Ok(Server { end, host, latest: None, own: BTreeMap::new(), record: None })
    })
}

#[expect(missing_docs)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_server_destroy(server: *mut HitregServer) -> HitregStatus {
    // SAFETY: the header has the caller pass what a create call gave, once.
    unsafe { destroy(server) }
}

/// Takes in a datagram from a player's client. One from a player who has left is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_server_receive(
    server: Mut<HitregServer>,
    player: u32,
    datagram: *const u8,
    size: usize,
    now: f64,
) -> HitregStatus {
    run(|| {
        // SAFETY: the header has the caller pass that many bytes.
        let datagram = unsafe { bytes(datagram, size, "datagram") }?;
        write(server)?.end.receive(PlayerId(player), datagram, duration(now)?);
        Ok(())
    })
}

/// Gives the next event of the ticks that are due by `now`, or HITREG_STATUS_NOT_YET until the next tick. After any other
/// failure the match goes on, without the answer or the record that was missing.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_server_poll(
    server: Mut<HitregServer>,
    now: f64,
    event: Option<&mut MaybeUninit<HitregServerEvent>>,
) -> HitregStatus {
    run(|| {
        let (event, now) = (given(event, "event")?, duration(now)?);
        let Server { end, host, latest, own, record } = &mut *write(server)?;
        *latest = None;
        while let Some(next) = end.poll(now, host)? {
            match (&next, &mut *record) {
                (Event::Recorded(shot), Some(record)) => record.write(shot)?,
                (Event::Left(player, _), _) => _ = own.remove(player),
                _ => {}
            }
            if let Some(shown) = HitregServerEvent::of(latest.insert(next), host.origin) {
                event.write(shown);
                return Ok(());
            }
        }
        Err(Error::new(HitregStatus::NotYet, "no tick is due"))
    })
}

/// Answers a turn, whose movement has left the player's muzzle at `muzzle`. A shot must start within 10 cm of the way
/// that this has gone in the last two turns, with no wall between.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_server_play(server: Mut<HitregServer>, muzzle: HitregVec3) -> HitregStatus {
    run(|| {
        let Server { end, host, latest, .. } = &mut *write(server)?;
        let muzzle = host.origin.checked_point(muzzle, "muzzle")?;
        let Some(Event::Turn(turn)) = latest.take_if(|event| matches!(event, Event::Turn(_))) else {
            return Err(EndError::Stale("play").into());
        };
        Ok(end.play(turn, muzzle, host)?)
    })
}

/// May answer a hit, with what it has really cost or that your rules do not let it count. The shooter's reply and the
/// record then say so.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_server_rule_on(server: Mut<HitregServer>, counts: bool, damage: f64) -> HitregStatus {
    run(|| {
        let Server { end, latest, .. } = &mut *write(server)?;
        let damage = finite(damage, "damage")? as f32;
        let Some(Event::Hit(hit)) = latest.take_if(|event| matches!(event, Event::Hit(_))) else {
            return Err(EndError::Stale("rule_on").into());
        };
        Ok(end.rule_on(hit, counts.then_some(damage))?)
    })
}

/// Answers a snapshot event: records what these bytes pose, and sends them to each client that is due a snapshot. They
/// may be up to 60 kB. The tick ends even if they cannot be posed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_server_send(
    server: Mut<HitregServer>,
    snapshot: *const u8,
    size: usize,
) -> HitregStatus {
    run(|| {
        // SAFETY: the header has the caller pass that many bytes.
        let snapshot = unsafe { bytes(snapshot, size, "snapshot") }?.to_vec();
        let Server { end, host, latest, own, .. } = &mut *write(server)?;
        let Some(Event::Snapshot(due)) = latest.take_if(|event| matches!(event, Event::Snapshot(_))) else {
            return Err(EndError::Stale("send").into());
        };
        Ok(end.send(due, &snapshot, |player| own.get(&player).cloned().unwrap_or_default(), host)?)
    })
}

/// Sets what one player alone is told with each snapshot from now on, such as their health.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_server_set_own(
    server: Mut<HitregServer>,
    player: u32,
    own: *const u8,
    size: usize,
) -> HitregStatus {
    run(|| {
        // SAFETY: the header has the caller pass that many bytes.
        let own = unsafe { bytes(own, size, "own") }?;
        let (server, player) = (&mut *write(server)?, PlayerId(player));
        server.end.channel(player).ok_or(EndError::UnknownPlayer(player))?;
        server.own.insert(player, own.to_vec());
        Ok(())
    })
}

/// Adds a living player under an id that no other player has. Pose them in every snapshot from now on.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_server_join(server: Mut<HitregServer>, player: u32) -> HitregStatus {
    tell(server, |end| end.join(PlayerId(player)))
}

/// Removes a player whose connection has closed. Their projectiles fly on.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_server_leave(server: Mut<HitregServer>, player: u32) -> HitregStatus {
    run(|| {
        let server = &mut *write(server)?;
        server.own.remove(&PlayerId(player));
        Ok(server.end.leave(PlayerId(player))?)
    })
}

/// Runs no more of a player's calls, and tells them so. They have left in the next tick.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_server_kick(server: Mut<HitregServer>, player: u32) -> HitregStatus {
    tell(server, |end| end.kick(PlayerId(player)))
}

/// Ends a character's life. They take no more hits, and fire no more but for a trade. Their projectiles fly on.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_server_die(server: Mut<HitregServer>, character: u32) -> HitregStatus {
    declare(server, character, ServerEnd::die)
}

/// Starts a character's next life with full magazines, wherever the next snapshot puts them.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_server_respawn(server: Mut<HitregServer>, character: u32) -> HitregStatus {
    declare(server, character, ServerEnd::respawn)
}

/// Declares that a character's next pose does not follow from the last, so that the two are never blended.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_server_teleport(server: Mut<HitregServer>, character: u32) -> HitregStatus {
    declare(server, character, ServerEnd::teleport)
}

/// Declares that something moves a player which their client cannot predict, such as a platform or a bump. Call it before
/// each turn that is so moved is played. Until their client has heard, they may fire from where it has them.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_server_shove(server: Mut<HitregServer>, player: u32) -> HitregStatus {
    declare(server, player, ServerEnd::shove)
}

/// Fills each of a player's weapons that has a reserve, as a pickup would.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_server_resupply(server: Mut<HitregServer>, player: u32) -> HitregStatus {
    tell(server, |end| end.resupply(PlayerId(player)))
}

/// Names the weapons that a player has from now on. Until you do, they have every one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_server_set_loadout(
    server: Mut<HitregServer>,
    player: u32,
    weapons: *const *const c_char,
    count: usize,
) -> HitregStatus {
    run(|| {
        // SAFETY: the header has the caller pass an array of that many strings.
        let names =
            unsafe { items(weapons, count, HITREG_MAX_WEAPONS, "weapons")?.iter().map(|&name| text(name, "weapons")) };
        let names = names.collect::<Fallible<Vec<&str>>>()?;
        Ok(write(server)?.end.set_loadout(PlayerId(player), &names)?)
    })
}

/// Has every shot from now on written to a new file, which the command `hitreg explain` reads. A poll then waits for
/// the disk. With NULL it stops.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_server_keep_records(server: Mut<HitregServer>, path: *const c_char) -> HitregStatus {
    run(|| {
        let server = &mut *write(server)?;
        // SAFETY: the header has the caller pass a string.
        server.record = if path.is_null() { None } else { Some(RecordFile::create(unsafe { text(path, "path") }?)?) };
        server.end.keep_records(server.record.is_some());
        Ok(())
    })
}
