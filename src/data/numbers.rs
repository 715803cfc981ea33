//! Numbers and gaps, as spreadsheets in different countries write them.

/// The character between a number's whole part and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    Point,
    Comma,
}

/// Whether a cell says that nothing was measured.
pub(super) fn is_gap(cell: &str) -> bool {
    const GAPS: [&str; 14] =
        ["", "na", "n/a", "#n/a", "<na>", "n.a.", "nan", "null", "none", "missing", "-", "–", "—", "."];
    GAPS.iter().any(|gap| cell.eq_ignore_ascii_case(gap))
}

/// Whether a cell is a number under either mark.
pub(super) fn is_number(cell: &str) -> bool {
    Mark::Point.read(cell).or_else(|| Mark::Comma.read(cell)).is_some()
}

/// Whether a cell, such as `1,234`, is a different number under each mark.
pub(super) fn is_ambiguous(cell: &str) -> bool {
    cell.contains(['.', ',']) && Mark::Point.read(cell).and(Mark::Comma.read(cell)).is_some()
}

impl Mark {
    /// The mark proved by the first cell that can be read in only one way.
    pub(super) fn shown_by<'a>(cells: impl Iterator<Item = &'a str>) -> Option<Self> {
        let mut marked = cells.filter(|cell| cell.contains(['.', ',']));
        marked.find_map(|cell| match (Self::Point.read(cell), Self::Comma.read(cell)) {
            (Some(_), None) => Some(Self::Point),
            (None, Some(_)) => Some(Self::Comma),
            _ => None,
        })
    }

    /// The finite number in a cell. The other mark, spaces and apostrophes may group thousands.
    pub(super) fn read(self, cell: &str) -> Option<f64> {
        let plain = if self == Self::Point { cell.parse().ok() } else { None };
        plain.or_else(|| self.read_formatted(cell)).filter(|value: &f64| value.is_finite())
    }

    fn read_formatted(self, cell: &str) -> Option<f64> {
        let (mark, other) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        let cell = cell.replace('−', "-");
        let digits = cell.trim_start_matches(['-', '+']);
        let sign = &cell[..cell.len() - digits.len()];
        let (whole, fraction) = digits.split_once(mark).map_or((digits, None), |(w, f)| (w, Some(f)));
        let groups: Vec<&str> = whole.split([other, ' ', '\u{a0}', '\u{202f}', '\'', '’']).collect();
        if let [first, rest @ ..] = &groups[..]
            && !rest.is_empty()
        {
            let in_threes = |group: &&str| group.len() == 3 && group.bytes().all(|b| b.is_ascii_digit());
            if !(1..=3).contains(&first.len()) || first.starts_with('0') || !rest.iter().all(in_threes) {
                return None;
            }
        }
        let fraction = fraction.map(|digits| format!(".{digits}")).unwrap_or_default();
        format!("{sign}{}{fraction}", groups.concat()).parse().ok()
    }
}
