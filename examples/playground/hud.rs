//! Text and markers over the world.

use hitreg_game::protocol::Reply;
use hitreg_game::{Client, FireError};
use macroquad::prelude::{
    Color, GRAY, WHITE, draw_circle, draw_line, draw_rectangle, draw_text, get_time, screen_height, screen_width,
};

use crate::Playground;
use crate::drawing::{ARRIVAL, REWOUND, SEEN};

/// The built-in font is sharp at this size, and each character is 7 pixels wide.
const FONT: f32 = 16.0;
const LINE: f32 = 20.0;
const MARKER_SECONDS: f64 = 0.3;

pub(crate) fn reply(reply: &Reply) -> String {
    match reply {
        Reply::Hit(damage) => {
            format!("The server confirmed {} damage.", damage.iter().map(|damage| damage.amount).sum::<f32>())
        }
        Reply::Refused(reason) => format!("The server refused the shot: {reason}."),
        Reply::Blocked => "The server found the shot blocked.".to_owned(),
        _ => "The server found a miss.".to_owned(),
    }
}

pub(crate) fn draw(Playground { game, arsenal, options, markers, explanation, .. }: &Playground) {
    let (x, y) = (screen_width() / 2.0, screen_height() / 2.0);
    draw_circle(x, y, 3.5, Color::new(0.0, 0.0, 0.0, 0.7));
    draw_circle(x, y, 2.0, WHITE);
    for (at, (from, to, colour)) in markers.iter().zip([(5.0, 11.0, SEEN), (13.0, 22.0, REWOUND)]) {
        if get_time() - at >= MARKER_SECONDS {
            continue;
        }
        for (across, down) in [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)] {
            draw_line(x + across * from, y + down * from, x + across * to, y + down * to, 3.0, colour);
        }
    }
    let settings = [
        format!("Tab  weapon     {}", arsenal.name()),
        format!("1 2  ping       {} ms", options.ping),
        format!("3 4  loss       {}%", options.loss),
        format!("M    rewind by  {}", options.rewind_by),
    ];
    let keys = [
        "WASD walk, Space jump, C crouch, R reload",
        "Z lie down, X V lean, Shift dash",
        "Click or arrows look, click or F fire",
        "Right click or E aim, G quick weapon",
        "N monster, T team up with the nearest bot",
        "H restores, Esc frees the mouse, Q quits",
    ];
    let mut lines: Vec<(&str, Color)> =
        settings.iter().map(|line| (line.as_str(), WHITE)).chain(keys.map(|line| (line, GRAY))).collect();
    let problem =
        game.failure().or_else(|| arsenal.error.as_ref().map(|error| format!("{error} (the old weapons stay)")));
    lines.extend(problem.as_deref().map(|problem| (problem, ARRIVAL)));
    panel(&lines, true);

    let legend = [
        ("blue: on your screen (marker, and boxes if they differ)", SEEN),
        ("green: confirmed (marker), as rewound (boxes)", REWOUND),
        ("red: on arrival", ARRIVAL),
    ];
    if !explanation.is_empty() {
        panel(&explanation.iter().map(|line| (line.as_str(), WHITE)).chain(legend).collect::<Vec<_>>(), false);
    }
}

pub(crate) fn draw_vitals(client: &Client, weapon: &str, is_held: bool) {
    let ammunition = match (client.can_fire(weapon), client.ammunition(weapon), client.reserve(weapon)) {
        (Err(FireError::NotRaised), ..) => "switching".to_owned(),
        (Err(FireError::Reloading), ..) => "reloading".to_owned(),
        (_, Some(loaded), Some(reserve)) => format!("{loaded} + {reserve}"),
        (_, Some(loaded), None) => loaded.to_string(),
        (_, None, _) => "endless".to_owned(),
    };
    let lines = [
        format!("health  {:.0}", client.health().unwrap_or(0.0)),
        format!("ammo    {ammunition}"),
        format!("held    {:.1} s", if is_held { client.held(weapon) } else { 0.0 }),
        format!("dash    {:.1} s", client.cooldown("dash").unwrap_or(0.0)),
    ];
    let left = screen_width() - 172.0;
    draw_rectangle(left, 12.0, 160.0, 4.0 * LINE + 16.0, Color::new(0.0, 0.0, 0.0, 0.65));
    for (index, line) in lines.iter().enumerate() {
        draw_text(line, left + 12.0, 34.0 + index as f32 * LINE, FONT, WHITE);
    }
}

fn panel(lines: &[(&str, Color)], is_on_top: bool) {
    let columns = ((screen_width() - 48.0) / 7.0).max(20.0) as usize;
    let wrapped = lines.iter().flat_map(|&(line, colour)| {
        line.chars()
            .collect::<Vec<_>>()
            .chunks(columns)
            .map(|part| (String::from_iter(part), colour))
            .collect::<Vec<_>>()
    });
    let wrapped: Vec<(String, Color)> = wrapped.collect();
    let width = wrapped.iter().map(|(line, _)| line.chars().count()).max().unwrap_or(0) as f32 * 7.0;
    let height = wrapped.len() as f32 * LINE;
    let top = if is_on_top { 12.0 } else { screen_height() - height - 28.0 };
    draw_rectangle(12.0, top, width + 24.0, height + 16.0, Color::new(0.0, 0.0, 0.0, 0.65));
    for (index, (line, colour)) in wrapped.iter().enumerate() {
        draw_text(line, 24.0, top + 22.0 + index as f32 * LINE, FONT, *colour);
    }
}
