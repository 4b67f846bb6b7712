//! The level, pieced together from what each shot has kept of it.

use std::collections::HashMap;

use serde_json::{Value, json};

/// Later ones are kept with their own shots.
const MAX_PIECES: usize = 200_000;

/// Walls and triangles, as the page reads them: ten numbers and nine.
#[derive(Debug, Default)]
pub(super) struct Level {
    numbers: HashMap<Vec<i64>, usize>,
    /// For each, whether a second shot has found it in the same place.
    pieces: Vec<(Vec<i64>, bool)>,
}

impl Level {
    /// Returns the piece's number, or the piece itself if there is no more room.
    pub(super) fn add(&mut self, piece: Vec<i64>) -> Value {
        if let Some(&number) = self.numbers.get(&piece) {
            self.pieces[number].1 = true;
            return json!(number);
        }
        if self.pieces.len() == MAX_PIECES {
            return json!(piece);
        }
        self.numbers.insert(piece.clone(), self.pieces.len());
        self.pieces.push((piece, false));
        json!(self.pieces.len() - 1)
    }

    /// One that only a single shot has found may have been moving, so it is drawn for that shot alone.
    pub(super) fn to_json(&self) -> Value {
        let pieces: Vec<&Vec<i64>> = self.pieces.iter().map(|(piece, _)| piece).collect();
        let shared: Vec<usize> = (0..self.pieces.len()).filter(|&number| self.pieces[number].1).collect();
        json!({"pieces": pieces, "shared": shared})
    }
}
