//! A table of numbers in few bits. Each column is sent as its least value, and each cell as what it adds to that.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Table {
    rows: u16,
    columns: Vec<Column>,
    /// Column by column, from the lowest bit of each byte.
    cells: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Column {
    least: i32,
    /// The bits of a cell. It is negative if most cells add nothing: each then starts with a bit that says if it does.
    width: i8,
}

impl Column {
    fn of(cells: impl ExactSizeIterator<Item = i32> + Clone) -> Self {
        let least = cells.clone().min().unwrap_or(0);
        let most = cells.clone().max().unwrap_or(0);
        let width = (u32::BITS - most.abs_diff(least).leading_zeros()) as i8;
        let at_least = cells.clone().filter(|&cell| cell == least).count();
        let is_sparse = at_least * width as usize > cells.len();
        Self { least, width: if is_sparse { -width } else { width } }
    }

    fn write(self, cell: i32, bits: &mut Writer) {
        let added = cell.abs_diff(self.least);
        if self.width < 0 {
            bits.write((added != 0).into(), 1);
        }
        if self.width > 0 || added != 0 {
            bits.write(added, self.width.unsigned_abs());
        }
    }

    fn read(self, bits: &mut Reader) -> Option<i32> {
        let adds = self.width >= 0 || bits.read(1)? == 1;
        let added = if adds { bits.read(self.width.unsigned_abs())? } else { 0 };
        Some(self.least.wrapping_add_unsigned(added))
    }
}

impl Table {
    pub(crate) fn of<const N: usize>(rows: &[[i32; N]]) -> Self {
        let mut bits = Writer { bytes: Vec::with_capacity(rows.len() * N), pending: 0, pending_bits: 0 };
        let pack = |index: usize| {
            let cells = rows.iter().map(|row| row[index]);
            let column = Column::of(cells.clone());
            cells.for_each(|cell| column.write(cell, &mut bits));
            column
        };
        let columns = (0..N).map(pack).collect();
        Self { rows: rows.len() as u16, columns, cells: bits.finish() }
    }

    /// Returns `None` unless it has `N` columns and at most `max_rows`.
    pub(crate) fn rows<const N: usize>(&self, max_rows: usize) -> Option<Vec<[i32; N]>> {
        let count = Some(usize::from(self.rows)).filter(|&count| count <= max_rows)?;
        let columns: [Column; N] = self.columns[..].try_into().ok()?;
        let mut bits = Reader { bytes: &self.cells, pending: 0, pending_bits: 0 };
        let mut rows = vec![[0; N]; count];
        for (index, column) in columns.into_iter().enumerate() {
            for row in &mut rows {
                row[index] = column.read(&mut bits)?;
            }
        }
        Some(rows)
    }
}

struct Writer {
    bytes: Vec<u8>,
    pending: u64,
    pending_bits: u8,
}

impl Writer {
    fn write(&mut self, value: u32, width: u8) {
        self.pending |= u64::from(value) << self.pending_bits;
        self.pending_bits += width;
        if self.pending_bits >= 32 {
            self.bytes.extend((self.pending as u32).to_le_bytes());
            self.pending >>= 32;
            self.pending_bits -= 32;
        }
    }

    fn finish(mut self) -> Vec<u8> {
        self.bytes.extend(&self.pending.to_le_bytes()[..self.pending_bits.div_ceil(8).into()]);
        self.bytes
    }
}

struct Reader<'a> {
    bytes: &'a [u8],
    pending: u64,
    pending_bits: u8,
}

impl Reader<'_> {
    fn read(&mut self, width: u8) -> Option<u32> {
        let mask = u32::MAX.unbounded_shr(u32::BITS.checked_sub(width.into())?);
        while self.pending_bits < width {
            self.pending |= u64::from(*self.bytes.split_off_first()?) << self.pending_bits;
            self.pending_bits += 8;
        }
        let value = self.pending as u32 & mask;
        self.pending >>= width;
        self.pending_bits -= width;
        Some(value)
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn a_cell_takes_the_bits_of_its_columns_spread_and_a_rare_one_little_more() {
        let rows: Vec<[i32; 3]> = (0..64).map(|row| [7, row - 1000, if row == 9 { 255 } else { 0 }]).collect();
        assert_eq!(Table::of(&rows).cells.len(), (64 * 6 + 64 + 8) / 8);
    }

    #[test]
    fn any_rows_come_back() {
        let mut dice = rand_pcg::Pcg64Mcg::seed_from_u64(1);
        for count in [0, 1, 2, 64, 255, 256, 512].repeat(20) {
            let columns = [(); 12].map(|()| (dice.random_range(0..32), dice.random::<f64>()));
            let mut cell =
                |(shift, share)| if dice.random_bool(share) { dice.random::<i32>() >> shift } else { i32::MIN };
            let rows: Vec<[i32; 12]> = (0..count).map(|_| columns.map(&mut cell)).collect();
            assert_eq!(Table::of(&rows).rows(512), Some(rows));
        }
    }

    #[test]
    fn a_table_that_is_cut_short_too_wide_or_too_long_has_no_rows() {
        let table = |width| Table { rows: 2, columns: vec![Column { least: 5, width }], cells: vec![0x21; 7] };
        assert_eq!(table(4).rows(2), Some(vec![[6], [7]]));
        assert_eq!([32, 33, i8::MAX, i8::MIN].map(|width| table(width).rows::<1>(2)), [const { None }; 4]);
        assert_eq!((table(4).rows::<2>(2), table(4).rows::<1>(1)), (None, None));
    }
}
