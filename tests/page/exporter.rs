use std::io::{Cursor, Read};

use lacuna::{
    data,
    model::Model,
    solve::{
        self, Options,
        timeline::{Cells, Change, Edit},
    },
    worker::{
        Service,
        exporter::{Curves, Exporter, Field, Format, MOST_NUMBERS, Numbers, Reply, Request, Run},
    },
};

use crate::{DECAY, PATTERN};

fn export(numbers: Numbers, format: Format) -> Result<Vec<u8>, String> {
    let (mut exporter, mut file, mut outcome) = (Exporter::default(), Vec::new(), None);
    exporter.receive(Request { numbers, format });
    exporter.work(&mut |reply| match reply {
        Reply::Percent(_) => {}
        Reply::Part(part) => file.extend(part),
        Reply::Done(done) => outcome = Some(done),
    });
    outcome.expect("it says when it is done").map(|()| file)
}

fn csv(numbers: Numbers) -> String {
    String::from_utf8(export(numbers, Format::Csv).unwrap()).unwrap()
}

fn run(model: &str, to: f64, every: f64) -> Run {
    Run { model: model.into(), edits: Vec::new(), from: 0.0, to, every }
}

/// An array's header and values, read as NumPy's format lays them out.
fn array(npz: &[u8], name: &str) -> (String, Vec<f64>) {
    let mut bytes = Vec::new();
    zip::ZipArchive::new(Cursor::new(npz))
        .unwrap()
        .by_name(&format!("{name}.npy"))
        .unwrap()
        .read_to_end(&mut bytes)
        .unwrap();
    let start = 10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]]));
    assert_eq!((&bytes[..8], start % 64, bytes[start - 1]), (&b"\x93NUMPY\x01\x00"[..], 0, b'\n'));
    let values = bytes[start..].as_chunks().0.iter().map(|&value| f64::from_le_bytes(value)).collect();
    (String::from_utf8_lossy(&bytes[10..start]).trim().into(), values)
}

#[test]
fn an_untouched_run_is_what_the_solver_gives() {
    let text = PATTERN.replace("end = 10\nlive = true", "end = 1\nsave = 0.4");
    let model = Model::parse(&text).unwrap();
    let solved = solve::simulate(&model, Options::default()).unwrap();
    assert_eq!(csv(Numbers::Run(run(&text, 1.0, 0.4))), data::write_csv(&model, &solved.times, &solved.frames));

    let npz = export(Numbers::Run(run(&text, 1.0, 0.4)), Format::Npz).unwrap();
    let (header, values) = array(&npz, "V");
    assert_eq!(header, "{'descr': '<f8', 'fortran_order': False, 'shape': (4,24,18,)}");
    assert_eq!(values[3 * model.cells()..], solved.frames[3][model.cells()..]);
    assert_eq!(array(&npz, "t").1, solved.times);
    assert_eq!(array(&npz, "y").1[1], 0.15 / 18.0);
}

#[test]
fn a_moment_follows_the_slider_changes_before_it() {
    let edits = vec![Edit { time: 1.0, change: Change::Set { parameter: 0, value: 2.0 } }];
    let npz = export(Numbers::Run(Run { edits, from: 2.0, ..run(DECAY, 2.0, 0.5) }), Format::Npz).unwrap();
    assert_eq!(array(&npz, "t").1, [2.0]);
    assert!((array(&npz, "u").1[0] - (-3.0f64).exp()).abs() < 1e-6);
}

#[test]
fn a_run_past_its_blow_up_is_refused() {
    assert!(export(Numbers::Run(run(&DECAY.replace("-k*u", "u^2"), 4.0, 0.4)), Format::Csv).is_err());
}

#[test]
fn a_long_run_is_sampled_more_sparsely_to_fit() {
    let model = Model::parse(PATTERN).unwrap();
    assert_eq!(Run::spacing(&model, 10.0), model.time.save);
    let numbers = (1e6 / Run::spacing(&model, 1e6) + 1.0) * (5 * model.cells()) as f64;
    assert!((0.9 * MOST_NUMBERS..=MOST_NUMBERS).contains(&numbers), "{numbers}");
}

#[test]
fn names_stay_text_and_gaps_stay_blank() {
    let curves = || {
        let named = ["=1+1", "a,\"b\"", "=1+1"].map(|name| (name.to_owned(), vec![(-1.5, f64::NAN), (0.0, 2e-9)]));
        Numbers::Curves(Curves { axes: ["@t".into(), " -u".into()], curves: named.into() })
    };
    let table = csv(curves());
    let lines: Vec<&str> = table.lines().collect();
    assert_eq!(lines[..4], ["series,'@t,' -u", "'=1+1,-1.5,", "'=1+1,0,2e-9", "\"a,\"\"b\"\"\",-1.5,"]);
    assert_eq!(array(&export(curves(), Format::Npz).unwrap(), "=1+1 2").1[2..], [0.0, 2e-9]);
}

#[test]
fn a_field_goes_by_x_and_then_y() {
    let axes = [("x".into(), vec![0.0, 1.0]), ("y".into(), vec![5.0, 6.0])];
    let field = Field { axes, name: "x".into(), values: Cells(vec![0.1, 0.2, 0.3, 0.4]) };
    assert_eq!(csv(Numbers::Field(field)), "x,y,x 2\n0,5,0.1\n0,6,0.2\n1,5,0.3\n1,6,0.4\n");
}
