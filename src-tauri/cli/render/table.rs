//! Columns that line up, with wide characters too.

use std::fmt;

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::width::{NARROWEST, columns, wrapped_to};
use super::{DIM, one_line};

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
    /// The last column holds sentences, which wrap or go under their row in a narrow terminal.
    has_remarks: bool,
}

impl Table {
    pub fn indented(indent: usize) -> Self {
        Self { indent, ..Self::default() }
    }

    pub fn with_remarks() -> Self {
        Self { has_remarks: true, ..Self::default() }
    }

    /// A label and its value, unless that is empty.
    pub fn fact(&mut self, label: &str, value: String) {
        if !value.is_empty() {
            self.row([Cell::styled(label, DIM), Cell::plain(value)]);
        }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = Cell>) {
        self.rows.push(cells.into_iter().collect());
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, columns())
    }
}

impl Table {
    fn write(&self, f: &mut impl fmt::Write, columns: Option<usize>) -> fmt::Result {
        let width = |column| {
            let widths = self.rows.iter().filter_map(|row| row.get(column)).map(|cell: &Cell| cell.text.width());
            widths.filter(|width| *width <= WIDEST_COLUMN).max().unwrap_or_default()
        };
        let widths: Vec<_> = (0..self.rows.iter().map(Vec::len).max().unwrap_or_default()).map(width).collect();
        let last_start = self.indent + widths.iter().rev().skip(1).map(|width| width + 2).sum::<usize>();
        for row in &self.rows {
            let overflows = |cell: &&Cell| columns.is_some_and(|columns| last_start + cell.text.width() > columns);
            let remark = row.last().filter(|cell| self.has_remarks && !cell.text.is_empty()).filter(overflows);
            let (mut line, mut padding) = (String::new(), self.indent);
            for (cell, width) in row[..row.len() - usize::from(remark.is_some())].iter().zip(&widths) {
                if !cell.text.is_empty() {
                    line += &format!("{:padding$}{cell}", "");
                    padding = 0;
                }
                padding += width.saturating_sub(cell.text.width()) + 2;
            }
            match remark.map(ToString::to_string) {
                None => writeln!(f, "{line}"),
                Some(remark) if columns >= Some(last_start + NARROWEST) => {
                    writeln!(f, "{}", wrapped_to(columns, &format!("{line}{:padding$}", ""), &remark))
                }
                Some(remark) => writeln!(f, "{line}\n{}", wrapped_to(columns, "    ", &remark)),
            }?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_remark_wraps_in_its_column_or_goes_under_its_row() {
        let shown = |columns| {
            let (mut table, mut text) = (Table::with_remarks(), String::new());
            table.row(["サーバー", "`list_directory` started the inner program"].map(Cell::plain));
            table.row(["b", "short"].map(Cell::plain));
            table.write(&mut text, columns).unwrap();
            text
        };
        assert_eq!(shown(None), "サーバー  `list_directory` started the inner program\nb         short\n");
        assert_eq!(
            shown(Some(40)),
            "サーバー  `list_directory` started the\n          inner program\nb         short\n"
        );
        assert_eq!(shown(Some(30)), "サーバー\n    `list_directory` started\n    the inner program\nb         short\n");
    }
}
