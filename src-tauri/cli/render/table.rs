//! Columns that line up, with wide characters too.

use std::fmt;

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::one_line;

/// One long name must not push every row's other columns off the screen.
const WIDEST_COLUMN: usize = 36;

pub struct Cell {
    text: String,
    style: Style,
}

impl Cell {
    pub fn styled(text: &str, style: Style) -> Self {
        Self { text: one_line(text), style }
    }

    pub fn plain(text: impl AsRef<str>) -> Self {
        Self::styled(text.as_ref(), Style::new())
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{0}{1}{0:#}", self.style, self.text)
    }
}

#[derive(Default)]
pub struct Table {
    indent: usize,
    rows: Vec<Vec<Cell>>,
}

impl Table {
    pub fn indented(indent: usize) -> Self {
        Self { indent, rows: Vec::new() }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = Cell>) {
        self.rows.push(cells.into_iter().collect());
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = |column| {
            let widths = self.rows.iter().filter_map(|row| row.get(column)).map(|cell: &Cell| cell.text.width());
            widths.filter(|width| *width <= WIDEST_COLUMN).max().unwrap_or_default()
        };
        let widths: Vec<_> = (0..self.rows.iter().map(Vec::len).max().unwrap_or_default()).map(width).collect();
        for row in &self.rows {
            let mut padding = self.indent;
            for (cell, width) in row.iter().zip(&widths) {
                if !cell.text.is_empty() {
                    write!(f, "{:padding$}{cell}", "")?;
                    padding = 0;
                }
                padding += width.saturating_sub(cell.text.width()) + 2;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
