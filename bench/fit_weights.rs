//! Fits the weights of the failure report's signals to labelled logs, and prints them for `weights.rs`.
//!
//!     cargo run --release -p bounded-failure --example fit_weights FOLDER
//!
//! FOLDER holds CASE.log, and CASE.json with the lines that explain it under `evidence`. `bread`
//! must be on the PATH, to clean the logs. The fit maximizes the likelihood of the labelled lines
//! under a softmax over each log's lines, with a quadratic penalty for leaving today's weights.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::process::Command;

use bounded_failure::{Digest, Signal};

const STEPS: usize = 60;
const STEP_SIZE: f32 = 0.3;
const PENALTY: f32 = 0.05;
/// Lines that score this far below the best of their log hardly move the fit, and are dropped.
const NEGLIGIBLE: f32 = 10.0;

type Weights = BTreeMap<Signal, f32>;

#[derive(Default)]
struct Line {
    is_evidence: bool,
    signals: Vec<(Signal, f32)>,
}

impl Line {
    fn score(&self, weight: impl Fn(Signal) -> f32) -> f32 {
        self.signals.iter().map(|&(signal, strength)| weight(signal) * strength).sum()
    }
}

fn read(labels: &Path) -> Result<Vec<Line>, Box<dyn Error>> {
    let case: serde_json::Value = serde_json::from_slice(&std::fs::read(labels)?)?;
    let labelled = case["evidence"].as_array().ok_or("no evidence")?;
    let log = labels.with_extension("log");
    let mut digest = Digest::new(1);
    digest.push(&Command::new("bread").args(["--plain", "--no-limit"]).arg(log).output()?.stdout);
    let mut lines = BTreeMap::<usize, Line>::new();
    digest.finish().measure(|index, text, signal, strength| {
        let line = lines.entry(index).or_insert_with(|| {
            let mut labels = labelled.iter().filter_map(|label| label.as_str());
            let is_evidence = labels.any(|label| text.trim_ascii().ends_with(label.as_bytes()));
            Line { is_evidence, ..Line::default() }
        });
        line.signals.push((signal, strength));
    });
    let best = lines.values().map(|line| line.score(Signal::weight)).fold(f32::MIN, f32::max);
    let matters = |line: &Line| line.is_evidence || line.score(Signal::weight) > best - NEGLIGIBLE;
    Ok(lines.into_values().filter(matters).collect())
}

/// Adds the gradient of one log's mean log-likelihood, times `share`.
fn add_gradient(log: &[Line], weights: &Weights, share: f32, gradient: &mut Weights) {
    let odds: Vec<f32> =
        log.iter().map(|line| line.score(|signal| weights[&signal]).exp()).collect();
    let total: f32 = odds.iter().sum();
    let labelled = log.iter().filter(|line| line.is_evidence).count() as f32;
    for (line, odds) in log.iter().zip(odds) {
        let error = f32::from(line.is_evidence) / labelled - odds / total;
        for &(signal, strength) in &line.signals {
            *gradient.entry(signal).or_default() += share * error * strength;
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = std::env::args_os().nth(1).ok_or("usage: fit_weights FOLDER")?;
    let mut paths = std::fs::read_dir(folder)?
        .map(|file| Ok(file?.path()))
        .collect::<std::io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
    paths.sort();
    let mut logs = paths.iter().map(|path| read(path)).collect::<Result<Vec<_>, _>>()?;
    logs.retain(|log| log.iter().any(|line| line.is_evidence));

    let signals = logs.iter().flatten().flat_map(|line| &line.signals);
    let mut weights: Weights = signals.map(|&(signal, _)| (signal, signal.weight())).collect();
    for _ in 0..STEPS {
        let mut gradient = Weights::new();
        for log in &logs {
            add_gradient(log, &weights, 1.0 / logs.len() as f32, &mut gradient);
        }
        for (signal, weight) in &mut weights {
            *weight += STEP_SIZE * (gradient[signal] - PENALTY * (*weight - signal.weight()));
        }
    }
    for (signal, weight) in weights {
        println!("Self::{signal:?} => {weight:.1},");
    }
    Ok(())
}
