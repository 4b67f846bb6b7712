//! Switches for the server's checks.

/// Which of the server's checks are on. Turn one off only to see what it stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Checks {
    /// A command that is ahead of the server's clock waits. A game may budget its movement by this too.
    pub speed: bool,
    /// A view is one that its client could have drawn, and a claim names the view of its own command.
    pub view: bool,
    /// A shot starts at its shooter's muzzle.
    pub muzzle: bool,
    /// The level blocks claims.
    pub walls: bool,
    /// A shot needs ammunition, and waits for the weapon's delay.
    pub rate_of_fire: bool,
    /// A shot is claimed once.
    pub once: bool,
    /// A claim is of the kind that its shot's weapon makes.
    pub weapon: bool,
    /// A claim's bullets are those that the server's seed gives: as many, as scattered, and no longer.
    pub scatter: bool,
    /// A projectile's velocity is its shot's, and its flight has had the time.
    pub projectile: bool,
    /// A shooter cannot hit itself.
    pub self_hit: bool,
    /// A shot is no older than the history window, however its moment is chosen.
    pub age: bool,
    /// A projectile is not claimed beyond what stopped it.
    pub flight: bool,
    /// The movement that one client can make the server simulate in a tick is bounded. A game reads this itself.
    pub cost: bool,
}

impl Default for Checks {
    fn default() -> Self {
        Self {
            speed: true,
            view: true,
            muzzle: true,
            walls: true,
            rate_of_fire: true,
            once: true,
            weapon: true,
            scatter: true,
            projectile: true,
            self_hit: true,
            age: true,
            flight: true,
            cost: true,
        }
    }
}
