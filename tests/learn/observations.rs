//! Data of every shape, and what is reported of a fit to them.

use lacuna::learn::synthetic::{self, Recipe};
use lacuna::learn::{self, Finish, Settings, StartRule, Trainer};
use lacuna::model::Model;

use crate::{UPTAKE, assert_near, parse, preset, read, seeded, simulated, train};

fn decay(learn: &str) -> Model {
    parse(&format!(
        "[parameters]\nk = 1\nfeed = 0\n[equations]\nu = 'feed - k*u'\n[initial]\nu = 1\n[time]\nend = 5\nsave = 1\n\
         [learn]\nparameters = ['k']\n{learn}"
    ))
}

fn fit(model: &Model, table: &str) -> learn::Fit {
    learn::fit(model, &read(table, model), &Settings::default()).unwrap()
}

#[test]
fn a_straight_line_has_the_textbook_estimates_and_errors() {
    let points = [(0.0, 1.2), (0.4, 1.7), (0.4, 2.0), (1.5, 4.1), (2.2, 5.2), (3.9, 9.0)];
    let count = points.len() as f64;
    let sum = |part: &dyn Fn(f64, f64) -> f64| points.iter().map(|&(t, u)| part(t, u)).sum::<f64>();
    let (mean_t, mean_u) = (sum(&|t, _| t) / count, sum(&|_, u| u) / count);
    let spread = sum(&|t, _| (t - mean_t).powi(2));
    let slope = sum(&|t, u| (t - mean_t) * u) / spread;
    let squares = sum(&|t, u| (u - mean_u - slope * (t - mean_t)).powi(2));
    let table = format!("t,u\n{}", points.map(|(t, u)| format!("{t},{u}\n")).concat());

    // The intercept is a parameter in one model, and a fitted first value in the other.
    for learn in ["parameters = ['v', 'c']", "parameters = ['v']\ninitial = 'data'"] {
        let text = format!(
            "[parameters]\nv = 1e-3\nc = 0\n[equations]\nu = 'v'\n[initial]\nu = 'c'\n[time]\nend = 1\nsave = 1\n[learn]\n{learn}"
        );
        let fit = fit(&parse(&text), &table);
        assert_near(fit.parameters["v"], slope, 1e-6);
        assert_near(fit.loss, squares / count, 1e-9);
        assert_near(fit.standard_errors["v"], (squares / (count - 2.0) / spread).sqrt(), 1e-6);
    }
}

#[test]
fn parameters_that_the_data_do_not_fix_have_no_finite_error() {
    let model = parse(
        "[parameters]\na = 1\nb = 2\nc = 1\nidle = 1\n[equations]\nu = '-a*b*u'\n[initial]\nu = 'c'\n[time]\nend = 5\nsave = 1\n\
         [learn]\nparameters = ['a', 'b', 'c', 'idle']",
    );
    let fit = fit(&model, "t,u\n0,2\n1,1.2\n2,0.75\n3,0.44\n4,0.27\n");
    assert_eq!(
        fit.standard_errors.values().map(|error| error.is_finite()).collect::<Vec<_>>(),
        [false, false, true, false]
    );
    assert_near(fit.parameters["a"] * fit.parameters["b"], 0.5, 0.01);
}

#[test]
fn parameters_are_found_from_starts_that_are_far_off() {
    for (name, factors) in [("lotka-volterra", [1.0, 40.0, 0.05, 30.0]), ("sir", [20.0, 0.03, 1.0, 1.0])] {
        let mut model = preset(name);
        let data = synthetic::make(&model, &Recipe { samples: Some(40), noise: 0.02, ..Recipe::default() }).unwrap();
        model.learn.networks.clear();
        model.learn.parameters = model.parameters.iter().take(4).map(|parameter| parameter.name.clone()).collect();
        model.parameters.iter_mut().zip(factors).for_each(|(parameter, factor)| parameter.value *= factor);
        let fit = learn::fit(&model, &data, &Settings::default()).unwrap();
        assert!(fit.scaled_loss < 6e-4, "{name} ends at {}", fit.scaled_loss);
    }
}

#[test]
fn each_run_has_its_own_start_and_parameters() {
    let runs = [(1900.0, 5.0, 0.0), (1910.0, 0.5, 2.0), (1905.0, 3.0, 0.4)];
    let mut table = "run,t,u,supply\n".to_owned();
    for (run, (start, first, feed)) in runs.into_iter().enumerate() {
        for elapsed in [0.0_f64, 0.3, 1.0, 2.7, 6.0] {
            let value = feed / 0.4 + (first - feed / 0.4) * (-0.4 * elapsed).exp();
            let shown = if run == 0 && elapsed == 1.0 { String::new() } else { value.to_string() };
            table += &format!("{run},{},{shown},{feed}\n", start + elapsed);
        }
    }
    let model = decay("columns = { feed = 'supply' }");
    let fit = fit(&model, &table);
    assert_eq!(fit.start_rule, StartRule::Data);
    assert_near(fit.parameters["k"], 0.4, 1e-6);
    assert_near(fit.starts[0][0], 5.0, 1e-5);
    let far = fit.predict(&read(&table, &model), 1, &[1900.0, 1990.0]).unwrap();
    assert_eq!(far.times, [1990.0]);
    assert_near(far.frames[0][0], 5.0, 1e-4);
}

#[test]
fn a_saved_fit_to_dated_rows_reproduces_its_loss() {
    let table = "t,u\n1900,8.1\n1901,3.9\n1902,2.1\n1904,0.4\n";
    let first = fit(&decay(""), table);
    let saved = Model::parse(&first.model.to_toml()).unwrap();
    let solved = lacuna::solve::simulate(&saved, Default::default()).unwrap();
    assert_eq!((solved.times[0], solved.frames[0][0]), (1900.0, first.starts[0][0]));
    assert_near(fit(&saved, table).loss, first.loss, 1e-9);
}

#[test]
fn many_rows_and_many_runs_all_count() {
    let mut model = decay("start = { k = 3 }");
    model.time.save = 0.5;
    for (runs, samples) in [(1, Some(50_000)), (1000, None)] {
        let data = synthetic::make(&model, &Recipe { runs, samples, noise: 0.05, ..Recipe::default() }).unwrap();
        let fit = learn::fit(&model, &data, &Settings::default()).unwrap();
        assert_eq!(fit.values, data.rows());
        assert!(fit.standard_errors["k"] < 3e-3 && fit.scaled_loss < 0.05 * 0.052);
        assert_near(fit.parameters["k"], 1.0, 4.0 * fit.standard_errors["k"]);
    }
}

#[test]
fn sensors_between_the_nodes_fix_a_diffusivity() {
    let model = parse(
        "[parameters]\nD = 0.3\n[space]\nsize = [1]\npoints = [64]\nboundary = 'dirichlet'\n[equations]\nu = 'D*lap(u)'\n\
         [initial]\nu = 'sin(pi*x)'\n[time]\nend = 1\nsave = 1\n[learn]\nparameters = ['D']",
    );
    let exact = |t: f64, x: f64| (-0.1 * std::f64::consts::PI.powi(2) * t).exp() * (std::f64::consts::PI * x).sin();
    let places = [0.2, 0.7, 1.3].into_iter().flat_map(|t| [0.003, 0.31, 0.777, 1.0].map(|x| (t, x)));
    let table = format!("t,x,u\n{}", places.map(|(t, x)| format!("{t},{x},{}\n", exact(t, x))).collect::<String>());
    let fit = fit(&model, &table);
    assert_near(fit.parameters["D"], 0.1, 1e-4);
    assert!(fit.loss < 1e-7);
}

#[test]
fn held_out_rows_have_no_say_in_training() {
    let model = parse(UPTAKE);
    for runs in [1, 4] {
        let data = synthetic::make(&model, &Recipe { runs, noise: 0.02, held_out: 0.25, ..Recipe::default() }).unwrap();
        let mut spoiled = data.clone();
        for run in &mut spoiled.runs {
            let rows = run.held_out_rows();
            run.values[1][rows].iter_mut().skip(1).for_each(|value| *value += 500.0);
        }
        let [fit, other] = [&data, &spoiled].map(|data| learn::fit(&model, data, &seeded(0)).unwrap());
        assert_eq!((fit.loss, &fit.model), (other.loss, &other.model));
        assert!(other.held_out_loss.unwrap() > 10.0 * fit.held_out_loss.unwrap());
    }
}

#[test]
fn training_stops_before_it_fits_the_noise() {
    let model = preset("lotka-volterra");
    let (samples, clean) = (Some(30), simulated(&model));
    let data = synthetic::make(&model, &Recipe { samples, noise: 0.1, ..Recipe::default() }).unwrap();
    let error_on_clean_data = |trainer: &Trainer| {
        let predicted = trainer.fit().predict(&data, 0, &clean.runs[0].times).unwrap();
        let misses =
            predicted.frames.iter().zip(&clean.runs[0].values[0]).map(|(frame, value)| (frame[0] - value).powi(2));
        misses.sum::<f64>() / predicted.frames.len() as f64
    };
    let [careful, greedy] = [true, false].map(|regularise| train(&model, &data, &Settings { regularise, ..seeded(0) }));
    assert_eq!(careful.finish(), Some(&Finish::Noise));
    assert!(greedy.fit().loss < careful.fit().loss);
    assert!(error_on_clean_data(&careful) < 0.7 * error_on_clean_data(&greedy));
    assert!(error_on_clean_data(&careful) < 0.005 * careful.baseline_loss());
}

#[test]
fn a_term_is_learned_behind_a_state_that_is_never_observed() {
    let model = parse(
        "[terms]\ng = 'sin(x)'\n[equations]\nx = 'v'\nv = '-g - 0.1*v'\n[initial]\nx = 2.8\nv = 0\n[time]\nend = 30\nsave = 0.25\n\
         [learn]\nobserve = ['x']\n[[learn.networks]]\ninputs = ['x']\noutputs = ['g']",
    );
    let data = simulated(&model);
    let footprint = &learn::fit(&model, &data, &seeded(0)).unwrap().footprint(&data, 50).unwrap()[0];
    assert!(footprint.inputs[0].len() > 40);
    footprint.inputs[0].iter().zip(&footprint.outputs[0]).for_each(|(x, g)| assert_near(*g, x.sin(), 0.01));
}

#[test]
fn data_that_do_not_suit_the_model_are_refused() {
    let refusal = |learn: &str, table: &str| {
        let model = decay(learn);
        Trainer::new(&model, &read(table, &model), &Settings::default()).err().unwrap().to_string()
    };
    assert!(refusal("initial = 'model'", "t,u\n-1,2\n0,1\n").contains("before the model's start"));
    assert!(refusal("columns = { k = 'rate' }", "t,u,rate\n0,2,1\n1,1,1\n").contains("`k` cannot be fitted"));
}
