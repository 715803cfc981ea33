//! Files as people save them.

use lacuna::data::{self, MAX_ROWS, Table};
use proptest::prelude::*;

use crate::{model, read, refusal};

#[test]
fn every_spelling_of_a_table_reads_alike() {
    let spellings = [
        "t,hare\n0,1234.5\n0.5,-2\n",
        "\u{feff}t,hare\r\n0,1234.5\r\n0.5,-2",
        "t,hare\r0,1234.5\r0.5,-2\r",
        "t;hare\n0;1234,5\n0,5;-2\n",
        "sep=;\nt;hare;\n0;1.234,5;\n0,5;−2;\n;;\n",
        "t\thare\n0\t1 234,5\n0,5\t-2\n",
        "\"t\",\"hare\"\n\"0\",\"1,234.5\"\n\"0.5\",\"-2\"\n",
        "t , hare\n\n 0 , 1.2345e3\n,\n0.5 , -2\n\n",
        "Winter census, north plot\nt,hare\n0,1234.5\n0.5,-2\n",
        "Site,north\nVisits,2\n\nt,hare\nyears,animals\n0,1234.5\n# a storm\n0.5,-2\nTotal,1232.5\n",
        "# t hare\n0.0   1234.5\n0.5  -2.0\n",
        "note,hare,t\n\"a, b\",-2,0.5\n,1234.5,0\n",
    ];
    for text in spellings {
        let run = &read(text).runs[0];
        assert_eq!((&run.times[..], &run.values[0][..]), (&[0.0, 0.5][..], &[1234.5, -2.0][..]), "{text:?}");
    }
}

#[test]
fn a_spreadsheets_unicode_text_reads_too() {
    let bytes: Vec<u8> = "\u{feff}t\thare\r\n0\t1.5\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(data::read(&bytes, &model("")).unwrap().runs[0].values, [[1.5]]);
}

#[test]
fn blanks_are_gaps_and_repeated_times_are_replicates() {
    let dataset = read("t,hare,v\n1,NA,5\n0,1,\n1,3,#N/A\n2,,\n");
    let run = &dataset.runs[0];
    assert_eq!(run.frames().collect::<Vec<_>>(), [(0.0, 0..1), (1.0, 1..3)]);
    let column = |state| (0..3).map(|row| run.value(state, row)).collect::<Vec<_>>();
    assert_eq!(column(0), [Some(1.0), None, Some(3.0)]);
    assert_eq!(column(1), [None, Some(5.0), None]);
}

#[test]
fn dates_become_days_since_the_first() {
    let spellings = [
        ["2024-02-28", "2024-03-01"],
        ["28.02.2024", "01.03.2024"],
        ["2/28/24", "3/1/24"],
        ["28/02/2024", "01/03/2024"],
        ["28-Feb-2024", "1-Mar-2024"],
        ["February 28, 2024", "March 1, 2024"],
        ["2024-02-28T12:00:00Z", "2024-03-01T14:00:00+02:00"],
        ["2/28/2024 1:30 PM", "3/1/2024 13:30"],
    ];
    for [first, second] in spellings {
        let dataset = read(&format!("date,hare\n\"{second}\",2\n\"{first}\",1\n"));
        assert_eq!(dataset.runs[0].times, [0.0, 2.0], "{first}");
        assert!(dataset.notes.contains(&format!("t is in days since {first}.")));
    }
    assert_eq!(read("month,hare\n2024-01,1\n2024-02,2\n").runs[0].times, [0.0, 31.0]);
}

#[test]
fn a_fault_is_named_with_its_line() {
    let faults = [
        ("", "the table is empty"),
        ("t,hare\n", "the table has no rows of numbers"),
        ("0,1\n1,2\n", "line 1: the columns have no names"),
        ("t,hare\n0,1\n\n\n1,12 kg\n", "line 5: \"12 kg\" in column \"hare\" is not a number"),
        ("t,hare\n0,inf\n", "line 2: \"inf\" in column \"hare\" is not a number"),
        ("t,hare\n0,1\n,2\n", "line 3: the row has values, but none in column \"t\""),
        ("t,hare\n0,1\n0,5,2\n", "line 3: the row has 3 cells, but the header names 2"),
        ("t,hare\n0,\"1,234\"\n", "line 2: \"1,234\" in column \"hare\" could be a decimal or thousands"),
        ("t;hare\n0;1.5\n1;2,5\n", "line 3: \"2,5\" in column \"hare\" has another decimal mark"),
        ("t,hare\n01/02/2024,1\n01/03/2024,2\n", "line 2: \"01/02/2024\" could be 2024-02-01 or 2024-01-02"),
        ("t,hare\n2024-02-28,1\n2024-02-30,2\n", "line 3: \"2024-02-30\" is not a date"),
        ("t,hare\n12:30,1\n", "line 2: \"12:30\" in column \"t\" is a time of day"),
        ("t,hare\n0,NA\n", "the columns of the states hold no values"),
        ("PK\u{3}\u{4}\0\0", "this is not a text file"),
    ];
    for (text, expected) in faults {
        let message = refusal(text, "");
        assert!(message.starts_with(expected), "{text:?}: {message}");
    }
}

#[test]
fn a_million_rows_are_read_and_one_more_is_refused() {
    let text = "t,hare\n".to_owned() + &"1,2\n".repeat(MAX_ROWS);
    assert_eq!(read(&text).rows(), MAX_ROWS);
    assert!(refusal(&(text + "1,2\n"), "").starts_with("line 1000002: the table has more than a million rows"));
}

#[test]
fn the_preview_shows_cells_as_written() {
    let table = Table::parse(b"Title\nt;hare\n0;1,5\n1\n2;3\n").unwrap();
    assert_eq!((&table.headers[..], table.rows()), (&["t".to_owned(), "hare".to_owned()][..], 3));
    assert_eq!(table.preview(2), [["0", "1,5"], ["1", ""]]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_text_gives_ordered_finite_data_or_an_error(body in "[-0-9,;.\"\n\t eéNA#/:]{0,60}", header in "(t[,;\t ]hare\n)?") {
        if let Ok(dataset) = data::read((header + &body).as_bytes(), &model("")) {
            let run = &dataset.runs[0];
            prop_assert!(run.times.is_sorted() && run.times.iter().chain(&run.values[0]).all(|value| value.is_finite()));
        }
    }

    #[test]
    fn decimal_commas_read_as_the_same_numbers(values in prop::collection::vec(-1e6..1e6_f64, 1..20)) {
        let rows: String = values.iter().enumerate().flat_map(|(t, value)| [format!("{t};{value}\n")]).collect();
        prop_assert_eq!(&read(&format!("t;hare\n{}", rows.replace('.', ","))).runs[0].values[0], &values);
    }
}
