//! A model's solution as a table.

use lacuna::data::{self, Dataset};
use lacuna::model::Model;

fn field(boundary: &str) -> Model {
    let text = format!(
        "format = 1\n[space]\nsize = [2, 3]\npoints = [4, 6]\nboundary = \"{boundary}\"\n\
         [equations]\nU = \"0\"\nV = \"0\"\n[initial]\nU = 0\nV = 0\n[time]\nend = 1\nsave = 1"
    );
    Model::parse(&text).unwrap()
}

#[test]
fn a_written_solution_reads_back_exactly() {
    let model = field("periodic");
    let frames: Vec<Vec<f64>> =
        (0..2).map(|frame| (0..48).map(|index| f64::from(48 * frame + index) / 7e6).collect()).collect();
    let times = [0.0, 0.1 + 0.2];
    let csv = data::write_csv(&model, &times, &frames);
    let places: Vec<_> = csv.lines().map(|line| line.split(',').take(3).collect::<Vec<_>>().join(",")).collect();
    assert!(csv.starts_with("t,x,y,U,V\n"));
    assert_eq!([&places[2], &places[7], &places[48]], ["0,0,0.5", "0,0.5,0", "0.3,1.5,2.5"]);
    let (read, made) = (data::read(csv.as_bytes(), &model).unwrap(), Dataset::from_solution(&model, &times, &frames));
    assert_eq!((&read.runs[0].values, &read.runs[0].positions), (&made.runs[0].values, &made.runs[0].positions));
    assert!(made.simulated && !read.simulated);
}

#[test]
fn a_position_beyond_a_wall_is_refused() {
    let text = b"t,x,y,U\n0,2,3,1\n0,2.5,1,1\n";
    assert!(data::read(text, &field("periodic")).is_ok());
    let message = data::read(text, &field("neumann")).unwrap_err().to_string();
    assert_eq!(message, "line 3: \"2.5\" in column \"x\" is outside the model's walls at 0 and 2");
}
