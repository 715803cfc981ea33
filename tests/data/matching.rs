//! Matching columns to a model, and splitting rows into runs.

use lacuna::data::{self, Matching, Role, Table};

use crate::{model, read, refusal};

fn guess(header: &str, learn: &str) -> Vec<String> {
    let row = vec!["1"; header.split(',').count()].join(",");
    let table = Table::parse(format!("{header}\n{row}\n").as_bytes()).unwrap();
    Matching::guess(&table, &model(learn)).roles.iter().map(|role| role.name().to_owned()).collect()
}

#[test]
fn headers_match_when_they_can_mean_only_one_thing() {
    assert_eq!(guess("year,lynx_thousands,hare_thousands", ""), ["t", "", "hare"]);
    assert_eq!(guess("Snowshoe hares,V (m/s),Elapsed time,day", ""), ["hare", "v", "t", ""]);
    assert_eq!(guess("T,V,v,dose", ""), ["t", "", "v", ""]);
    assert_eq!(guess("t,hare_sd,hare_mean,probe_v", ""), ["t", "", "hare", ""]);
    assert_eq!(guess("year,month,hare_north,hare_south", ""), ["", "", "", ""]);
}

#[test]
fn the_model_file_decides_first() {
    assert_eq!(guess("t,age,hare,n", "columns = { t = \"age\", hare = \"N\" }"), ["", "t", "", "hare"]);
    assert_eq!(guess("t,hare,v", "observe = [\"v\"]"), ["t", "", "v"]);
}

#[test]
fn a_correction_can_be_saved_in_the_model() {
    let table = Table::parse(b"t,hare,count\n0,1,2\n").unwrap();
    let matching = Matching { roles: vec![Role::Time, Role::Ignored, Role::State("hare".into())] };
    let mut model = model("");
    assert_eq!(table.dataset(&matching, &model).unwrap().runs[0].values, [[2.0]]);
    model.learn.columns = matching.columns(&table);
    assert_eq!(Matching::guess(&table, &model), matching);
}

#[test]
fn a_missing_or_doubled_column_is_refused() {
    assert!(
        refusal("a,hare\n0,1\n", "").starts_with("no column clearly holds the time t: the columns are \"a\", \"hare\"")
    );
    assert!(refusal("t,fox\n0,1\n", "").starts_with("no column clearly holds any of the states (hare, v)"));
    assert!(refusal("t,hare\n0,1\n", "observe = [\"hare\", \"v\"]").contains("the observed state v"));
    assert!(refusal("t,hare\n0,1\n", "columns = { dose = \"mg\" }").contains("takes dose from \"mg\""));
    assert!(refusal("t,hare,hare\n0,1,2\n", "").starts_with("columns 2 and 3 both hold the state hare"));
}

#[test]
fn runs_have_their_own_rows_and_parameters() {
    let learn = "columns = { run = \"subject\", dose = \"mg\" }";
    let text = "subject,mg,t,v\nb,,1,10\na,4,0,20\nb,2.5,0,30\n";
    let dataset = data::read(text.as_bytes(), &model(learn)).unwrap();
    let [b, a] = &dataset.runs[..] else { panic!("two runs") };
    assert_eq!((b.name.as_str(), &b.values[0][..], b.parameters[0].1), ("b", &[30.0, 10.0][..], 2.5));
    assert_eq!((a.name.as_str(), &a.values[0][..], a.parameters[0].1), ("a", &[20.0][..], 4.0));
    assert!(refusal(&format!("{text}a,5,1,0\n"), learn).starts_with("line 5: \"5\" in column \"mg\" differs from 4"));
}

#[test]
fn whole_runs_are_held_out_if_the_share_allows_and_else_final_times() {
    let rows = (0..4).flat_map(|run| (0..10).map(move |t| format!("{run},{t},1\n")));
    let mut dataset = read(&("run,t,v\n".to_owned() + &rows.collect::<String>()));
    let mut held_out = |share| {
        dataset.hold_out(share);
        dataset.runs.iter().map(|run| run.held_out).collect::<Vec<_>>()
    };
    assert_eq!(held_out(0.3), [0, 0, 0, 10]);
    assert_eq!(held_out(0.2), [2; 4]);
    assert_eq!(held_out(1.0), [0, 10, 10, 10]);
    assert_eq!(held_out(0.0), [0; 4]);
}
