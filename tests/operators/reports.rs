//! Epidemic files.

use chrono::{Days, NaiveDate};
use lacuna::operators::tasks::Corpus;

fn date(day: u64) -> NaiveDate {
    NaiveDate::from_ymd_opt(2020, 4, 12).unwrap() + Days::new(day)
}

/// Two regions whose counts rise in straight lines. Recoveries stop being reported on day 55.
fn counts(day: u64) -> [(&'static str, u32, String); 2] {
    [("Ohio", 39, 3), ("Utah", 49, 5)].map(|(name, code, slope)| {
        let recovered = if day < 55 { format!("{}.0", 50 + day) } else { String::new() };
        (name, code, format!("{},{recovered},{}", 1000 + slope * day, 10 + day))
    })
}

fn tidy() -> String {
    let rows = (0..60).flat_map(|day| counts(day).map(|(name, _, counts)| format!("{},{name},{counts}\n", date(day))));
    "date,state,confirmed,recovered,deaths\n".to_owned() + &rows.collect::<String>()
}

fn read(text: &str) -> Result<Corpus, String> {
    Corpus::from_reports(&[("cases.csv".into(), text.into())]).map_err(|error| error.to_string())
}

#[test]
fn the_split_is_by_date_and_a_straight_line_is_its_slope() {
    let corpus = read(&tidy()).unwrap();
    assert_eq!(corpus.regions, ["Ohio", "Utah"]);
    assert!(corpus.source.contains("up to the last with a count of recovered"), "{}", corpus.source);
    let (windows, training) = (corpus.windows(7), &corpus.training[0]);
    assert_eq!((windows.len(), corpus.frames(training)), (7, 42));
    assert_eq!(windows[0].truth[0], training[training.len() - 6] + 3.0);
    let best = corpus.baselines(7).unwrap().remove(0);
    assert_eq!((best.name.as_str(), best.score.error), ("Last week's slope", 0.0));
}

#[test]
fn daily_reports_give_the_same_as_a_tidy_table() {
    let report = |day: u64| {
        let rows =
            counts(day).map(|(name, code, counts)| format!("{name},US,{} 02:00:00,{counts},{code}.0\n", date(day + 1)));
        let others = "Guam,US,,5,1,0,66\nRecovered,US,,0,9,0,\n";
        let text = format!(
            "Province_State,Country_Region,Last_Update,Confirmed,Recovered,Deaths,FIPS\n{}{others}",
            rows.concat()
        );
        (format!("{}-2020.csv", &date(day).to_string()[5..]), text.into_bytes())
    };
    let files: Vec<_> = (0..60).rev().map(report).collect();
    assert_eq!(Corpus::from_reports(&files).unwrap(), read(&tidy()).unwrap());
}

#[test]
fn a_spreadsheets_version_reads_the_same() {
    let saved = format!(
        "\u{feff}{}",
        tidy().replace(',', ";").replace(".0", ",0").replace('\n', "\r\n").replace("state", "Region")
    );
    assert_eq!(read(&saved), read(&tidy()));
    let spaced = tidy().replace("Ohio", "New York");
    assert_eq!(read(&spaced.replacen(' ', "\u{a0}", 1)), read(&spaced));
}

#[test]
fn a_blank_keeps_the_last_count() {
    let corpus = read(&tidy().replace("Ohio,1003,51.0", "Ohio,1003,")).unwrap();
    assert_eq!(corpus.training[0][6..12], [1003.0, 1005.0, 50.0, 51.0, 11.0, 11.0]);
}

#[test]
fn faults_are_named() {
    let without = |day: &str| tidy().lines().filter(|line| !line.starts_with(day)).collect::<Vec<_>>().join("\n");
    for (text, cause) in [
        (tidy().replace("1003", "many"), "cases.csv: line 4: \"many\" in column \"confirmed\" is not a number"),
        (tidy().replace("1003", "-3"), "not a cumulative count"),
        (tidy().replace("confirmed", "new_cases"), "no column is named `confirmed`"),
        (tidy().replace("Utah", "Ohio"), "line 3: \"Ohio\" in column \"state\" has a second row for 2020-04-12"),
        (tidy().replace("Ohio,1003", "Ohoi,1003"), "\"Ohoi\" has a row only for 2020-04-13"),
        (without("2020-04-20"), "no report between 2020-04-19 and 2020-04-21"),
        (tidy().lines().take(21).collect::<Vec<_>>().join("\n"), "cover 10 of the 42 days"),
    ] {
        let refusal = read(&text).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
}
