//! Which column each cell of a table is in, when cells above it span several rows.

use crate::elements::Tag;

const MOST_COLUMNS_SPANNED: i64 = 100;
const MOST_COLUMNS: usize = 1000;

/// One section of a table: its head, a body or its foot. No cell reaches past its section.
#[derive(Default)]
pub struct Grid {
    /// For each column, how many rows from this one on are taken.
    taken: Vec<u32>,
    column: usize,
}

impl Grid {
    pub fn next_row(&mut self) {
        self.taken.iter_mut().for_each(|rows| *rows = rows.saturating_sub(1));
        self.column = 0;
    }

    /// Gives how many taken columns the cell passes, and how many it spans.
    pub fn place(&mut self, cell: &Tag) -> (usize, usize) {
        let passed = self.taken.iter().skip(self.column).take_while(|&&rows| rows > 0).count();
        let columns = cell.number.unwrap_or(1).clamp(1, MOST_COLUMNS_SPANNED) as usize;
        self.column += passed + columns;
        let rows = match cell.rowspan {
            Some(0) => u32::MAX,
            rows => rows.unwrap_or(1).clamp(1, u32::MAX.into()) as u32,
        };
        if rows > 1 && self.column <= MOST_COLUMNS {
            self.taken.resize(self.taken.len().max(self.column), 0);
            self.taken[self.column - columns..self.column].fill(rows);
        }
        (passed, columns)
    }
}
