//! A file's cells, before they mean anything.

use csv::StringRecord;

use super::error::DataError;
use super::layout;

pub const MAX_ROWS: usize = 1_000_000;
pub const MAX_COLUMNS: usize = 1_000;
pub const MAX_CELLS: usize = 30_000_000;
pub const MAX_BYTES: usize = 256 << 20;

/// Named columns of text.
#[derive(Clone, Debug)]
pub struct Table {
    pub headers: Vec<String>,
    /// A record keeps all its cells in one string, which suits a long column too.
    pub(super) columns: Vec<StringRecord>,
    /// The line of the file on which each row starts.
    pub(super) lines: Vec<u64>,
    pub(super) separator: u8,
}

impl Table {
    /// Reads a file as a spreadsheet, an instrument or a script saved it.
    pub fn parse(bytes: &[u8]) -> Result<Self, DataError> {
        if bytes.len() > MAX_BYTES {
            return Err(DataError::new(format!("the file is larger than {} MB", MAX_BYTES >> 20)));
        }
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        if text.contains('\0') {
            return Err(DataError::new("this is not a text file; save the sheet as CSV"));
        }
        // The csv crate counts lines by their line feeds.
        let mut text = text.replace("\r\n", "\n").replace('\r', "\n");
        let mut separator = layout::separator(&text);
        if separator == b' ' {
            let tabbed = |line: &str| line.replace("# ", "#").split_whitespace().collect::<Vec<_>>().join("\t") + "\n";
            text = text.lines().map(tabbed).collect();
            separator = b'\t';
        }
        let header = layout::header(&text, separator)?;
        if header.names.len() > MAX_COLUMNS {
            return Err(DataError::new(format!("the table has more than {MAX_COLUMNS} columns")));
        }
        let columns = vec![StringRecord::new(); header.names.len()];
        let mut table = Self { headers: header.names, columns, lines: Vec::new(), separator };
        let mut reader = layout::reader(&text, separator);
        let mut record = StringRecord::new();
        let mut preamble = header.preamble;
        while reader.read_record(&mut record).map_err(|error| DataError::new(error.to_string()))? {
            if preamble > 0 {
                preamble -= 1;
            } else if !layout::is_blank(&record) && !layout::is_comment(&record) {
                table.push(&record, first_line(&record, &text))?;
            }
        }
        Ok(table)
    }

    fn push(&mut self, record: &StringRecord, line: u64) -> Result<(), DataError> {
        let width = self.headers.len();
        if self.rows() == MAX_ROWS {
            return Err(DataError::at(line, "the table has more than a million rows; thin or average them"));
        }
        if (self.rows() + 1) * width > MAX_CELLS {
            let cause =
                format!("the table has more than {} million cells; remove unused columns", MAX_CELLS / 1_000_000);
            return Err(DataError::at(line, cause));
        }
        if record.iter().skip(width).any(|cell| !cell.trim().is_empty()) {
            let cause = format!("the row has {} cells, but the header names {width} columns", record.len());
            return Err(DataError::at(line, cause));
        }
        for (index, column) in self.columns.iter_mut().enumerate() {
            column.push_field(record.get(index).unwrap_or("").trim());
        }
        self.lines.push(line);
        Ok(())
    }

    pub fn rows(&self) -> usize {
        self.lines.len()
    }

    /// The cells of the first rows.
    pub fn preview(&self, rows: usize) -> Vec<Vec<String>> {
        let cells = |row: usize| self.columns.iter().map(|column| column[row].to_owned()).collect();
        (0..rows.min(self.rows())).map(cells).collect()
    }
}

/// A record's position is where the last one ended, which is before any empty lines.
fn first_line(record: &StringRecord, text: &str) -> u64 {
    record.position().map_or(0, |position| {
        let ahead = text.as_bytes()[position.byte() as usize..].iter();
        position.line() + ahead.take_while(|&&byte| byte == b'\n').count() as u64
    })
}
