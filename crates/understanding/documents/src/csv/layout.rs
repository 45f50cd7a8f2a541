//! Works out from a table's first rows what separates its cells, and which row is its header.

use std::cmp::Reverse;

use bounded_base::Sort;
use bstr::ByteSlice;

use super::columns::Columns;
use super::rows::{Dialect, Record, Rows, Span};
use super::times::TimeColumns;
use crate::format::Format;
use crate::number::{Number, is_integer};

pub const SAMPLE_BYTES: usize = 64 << 10;
const SAMPLE_ROWS: usize = 100;
const MOST_TITLE_ROWS: usize = 20;
const DELIMITERS: [u8; 4] = *b",\t;|";

/// What stands above the rows of a table.
pub struct Heading {
    pub(super) last_line: u64,
    /// The header as it is written, on one line.
    pub text: Vec<u8>,
    pub names: Vec<String>,
    pub times: TimeColumns,
    pub is_followed_by_a_row: bool,
    pub(super) dialect: Dialect,
}

impl Heading {
    /// From the start of an input, if its format is a table's.
    pub fn of(start: &[u8], format: Format) -> Option<Self> {
        let layout = match format {
            Format::Csv => Layout::of(start, b','),
            Format::Tsv => Layout::of(start, b'\t'),
            _ => return None,
        };
        let mut rows = Reading::new(start, layout.dialect.delimiter).rows;
        rows.retain(|row| row.span.line >= layout.header_line);
        let (header, body) = rows.split_first()?;
        let Span { start: offset, line, end_line } = header.span;
        let lines = start[offset..].split(|&byte| byte == layout.dialect.line_end);
        let lines = lines
            .take((end_line - line) as usize + 1)
            .map(|line| line.trim_end_with(|c| c == '\r'));
        let names = Columns::of(header).names;
        Some(Self {
            last_line: end_line,
            text: bstr::join("\\n", lines).replace("\n", "\\n"),
            times: TimeColumns::of(&names, body),
            names,
            is_followed_by_a_row: !body.is_empty(),
            dialect: Dialect { columns: header.cells().len(), ..layout.dialect },
        })
    }
}

pub struct Layout {
    pub dialect: Dialect,
    /// Another delimiter that fits just as well.
    pub rival: Option<u8>,
    /// Rows before this line are titles, or Excel's `sep=` line.
    pub header_line: u64,
    pub first_title_line: Option<u64>,
}

/// The sample as one delimiter splits it.
struct Reading {
    delimiter: u8,
    /// The rows that are not blank.
    rows: Vec<Record>,
}

impl Layout {
    /// `expected` is the delimiter that the file's name suggests.
    pub fn of(sample: &[u8], expected: u8) -> Self {
        let (declared, line_end) = (declared_delimiter(sample), line_end(sample));
        let mut readings: Vec<Reading> = match declared {
            Some(delimiter) => vec![Reading::new(sample, delimiter)],
            None => DELIMITERS.iter().map(|&delimiter| Reading::new(sample, delimiter)).collect(),
        };
        readings.order_by_key(|reading| (Reverse(reading.fit()), reading.delimiter != expected));
        let best = &readings[0];
        let rival =
            readings.get(1).filter(|other| best.fit().0 > 0 && other.fit().0 == best.fit().0);
        let rows = &best.rows[usize::from(declared.is_some()).min(best.rows.len())..];
        let titles = title_rows(rows);
        Self {
            dialect: Dialect { delimiter: best.delimiter, line_end, columns: 0 },
            rival: rival.map(|other| other.delimiter),
            header_line: rows
                .get(titles)
                .map_or(1 + u64::from(declared.is_some()), |row| row.span.line),
            first_title_line: rows[..titles].first().map(|row| row.span.line),
        }
    }
}

fn line_end(sample: &[u8]) -> u8 {
    // A file with CR between its rows may still have LF inside its cells.
    let first_break = sample.find_byteset(b"\r\n").map(|at| &sample[at..]);
    if matches!(first_break, Some([b'\r', next, ..]) if *next != b'\n' && !sample.contains_str("\r\n"))
    {
        b'\r'
    } else {
        b'\n'
    }
}

fn declared_delimiter(sample: &[u8]) -> Option<u8> {
    match sample.strip_prefix(b"\"").unwrap_or(sample) {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', delimiter, b'"' | b'\r' | b'\n', ..] => {
            Some(*delimiter).filter(|byte| byte.is_ascii() && !b"\"\r\n".contains(byte))
        }
        _ => None,
    }
}

impl Reading {
    fn new(sample: &[u8], delimiter: u8) -> Self {
        let dialect = Dialect { delimiter, line_end: line_end(sample), columns: 0 };
        let mut reader = Rows::new(sample, true, dialect, 1);
        let (mut rows, mut record) = (Vec::new(), Record::default());
        while rows.len() <= SAMPLE_ROWS && reader.next(&mut record) {
            if record.width() > 1 && reader.dialect.columns == 0 {
                reader.dialect.columns = record.cells().len();
            }
            if record.width() > 0 {
                rows.push(std::mem::take(&mut record));
            }
        }
        if rows.len() > 1 && sample.len() >= SAMPLE_BYTES {
            // The sample may have ended inside the last row.
            rows.pop();
        }
        Self { delimiter, rows }
    }

    /// How well the delimiter explains the rows, and how many cells it usually gives them.
    fn fit(&self) -> (usize, usize) {
        let widths = || self.rows.iter().map(|row| row.cells().len()).filter(|&width| width > 1);
        let (usual, agreeing) = most_common(widths());
        // Where it splits neither the first row nor most of those after the first that it does
        // split, it is text in a table of one column.
        let (split, unsplit) = (widths().count(), |row: &&Record| row.cells().len() == 1);
        let above = self.rows.iter().take_while(unsplit).count();
        if above > 0
            && (above > MOST_TITLE_ROWS || split < 2 || 4 * split < 3 * (self.rows.len() - above))
        {
            return (0, 1);
        }
        // Numbers such as `1,5` under a single name have a decimal comma.
        let is_decimal = |row: &Record| {
            row.cells().len() <= 2 && row.cells().all(|cell| is_integer(cell.trim_ascii()))
        };
        if self.delimiter == b',' && above == 1 && self.rows[1..].iter().all(is_decimal) {
            return (0, 0);
        }
        (split + agreeing, usual)
    }
}

/// The value that is most common, the larger on a tie, and how often it occurs.
fn most_common(values: impl Iterator<Item = usize>) -> (usize, usize) {
    let mut values: Vec<usize> = values.collect();
    values.order_by(Ord::cmp);
    let runs = values.chunk_by(usize::eq).map(|run| (run[0], run.len()));
    runs.max_by_key(|&(_, count)| count).unwrap_or((1, 0))
}

fn has_number(row: &Record) -> bool {
    row.cells().any(|cell| Number::of(&cell.trim_ascii().replace(",", ".")).is_some())
}

/// Whether every cell but the first, which is often an unnamed index, could name a column.
fn looks_like_names(row: &Record) -> bool {
    !has_number(row)
        && row.cells().take(row.width()).skip(1).all(|cell| !cell.trim_ascii().is_empty())
}

/// How many of `rows` come before the header.
fn title_rows(rows: &[Record]) -> usize {
    let (usual, _) = most_common(rows.iter().map(Record::width).filter(|&width| width > 1));
    let is_remark =
        |row: &Record| row.width() == 1 || (row.cell(0).starts_with(b"#") && row.width() != usual);
    let start = &rows[..rows.len().min(MOST_TITLE_ROWS + 1)];
    let Some(first) = start.iter().position(|row| !is_remark(row)) else { return 0 };
    // A title may hold a delimiter. It takes a clearly better header to rule out ragged rows.
    let Some(full) = start.iter().position(|row| !is_remark(row) && row.width() >= usual) else {
        return first;
    };
    let is_wordy = rows[first].cells().any(|cell| cell.find_byteset(" :").is_some());
    let is_better = looks_like_names(&rows[full])
        && ((2 * rows[first].width() <= usual && is_wordy)
            || !looks_like_names(&rows[first])
            || rows.get(full + 1).is_some_and(has_number));
    if is_better { full } else { first }
}

/// The delimiter of an input with no name, if it is plainly a table: a header of short names, and
/// rows that nearly all have as many cells.
pub fn delimiter_of(sample: &[u8]) -> Option<u8> {
    if matches!(sample.trim_ascii_start(), [b'{' | b'[' | b'<', ..]) {
        return None;
    }
    let layout = Layout::of(sample, b',');
    let rows = Reading::new(sample, layout.dialect.delimiter).rows;
    let above = rows.iter().filter(|row| row.span.line < layout.header_line).count();
    let (header, body) = rows[above..].split_first()?;
    let is_name = |cell: &[u8]| {
        let has_clock = cell.windows(3).any(|w| matches!(w, [b'0'..=b'9', b':', b'0'..=b'9']));
        cell.len() <= 60
            && cell.trim_ascii().find_iter(" ").count() < 5
            && !has_clock
            && !cell.ends_with(b".")
            && cell.find_byteset("={};").is_none()
            && cell.find_iter("(").count() == cell.find_iter(")").count()
    };
    let columns = header.cells().len();
    let agreeing = body.iter().filter(|row| row.cells().len() == columns).count();
    // Each line of a log starts like the one before, and a header is unlike its rows.
    let first_word = |row: &Record| row.cell(0).split_str(" ").next().map(<[u8]>::to_vec);
    let is_table = header.width() > 1
        && above <= 3
        && !rows[0].cell(0).starts_with(b"# ")
        && header.cells().take(header.width()).skip(1).all(|cell| !cell.is_empty())
        && 10 * agreeing >= 8 * body.len()
        && header.cells().all(is_name)
        && !header.cells().all(|cell| Number::of(cell.trim_ascii()).is_some())
        && body.iter().filter(|row| first_word(row) == first_word(header)).count() * 2 < body.len();
    is_table.then_some(layout.dialect.delimiter)
}

pub fn delimiter_name(delimiter: u8) -> String {
    match delimiter {
        b',' => "commas".into(),
        b'\t' => "tabs".into(),
        b';' => "semicolons".into(),
        other => format!("`{}`", other.escape_ascii()),
    }
}
