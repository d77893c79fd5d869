//! Options that `step` and `analyze` share, and those that say when `step` takes its frames.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use lifeplane::{Edges, ErrorKind, Times};

use super::numbers;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::print::shell;

pub fn edges() -> impl TypedValueParser<Value = Edges> {
    let names = [
        PossibleValue::new("dead").help("Cells that are always dead"),
        PossibleValue::new("wrap")
            .aliases(["torus", "toroidal", "periodic"])
            .help("The other side of the board, as on a torus"),
        PossibleValue::new("infinite")
            .help("The rest of the plane, of which the board is a window"),
    ];
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Edges>())
}

#[derive(clap::Args)]
pub struct TimesArgs {
    /// How many generations to run: 1000, 1,000,000, 1e6, 10^6, 2^20
    #[arg(short, long, value_name = "N", default_value = "1", value_parser = numbers::count, allow_negative_numbers = true)]
    pub generations: u64,
    /// Write a frame after 0, K, 2K, ... generations, and the last
    #[arg(long, value_name = "K", value_parser = numbers::positive_count)]
    pub every: Option<u64>,
    /// Write a frame after each of these numbers of generations
    #[arg(long, value_name = "A,B,...", value_delimiter = ',', value_parser = numbers::count)]
    #[arg(conflicts_with_all = ["generations", "every", "explain", "check"])]
    times: Vec<u64>,
    /// Run each board for its own number of generations. FILE has one on each line
    #[arg(long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["generations", "every", "times", "explain"])]
    deltas: Option<PathBuf>,
}

impl TimesArgs {
    pub fn is_series(&self) -> bool {
        self.every.is_some() || !self.times.is_empty()
    }

    /// The numbers in the file of `--deltas`.
    pub fn read_deltas(&self) -> Outcome<Option<Vec<u64>>> {
        self.deltas.as_deref().map(read_counts).transpose()
    }

    pub fn times<'a>(&'a self, deltas: Option<&'a [u64]>) -> Times<'a> {
        match deltas {
            Some(each) => Times::PerBoard(each),
            None if !self.times.is_empty() => Times::At(&self.times),
            None => Times::with_stride(self.generations, self.every),
        }
    }
}

pub fn read_counts(path: &Path) -> Outcome<Vec<u64>> {
    let fault = |cause: String| {
        let message = format!("{}: {cause}", shell::path(path));
        Failure::new(ErrorKind::InvalidInput, message)
    };
    let text = std::fs::read_to_string(path).map_err(|error| fault(error.to_string()))?;
    let lines = text.trim_start_matches('\u{feff}').trim_end().lines();
    let count = |(line, number): (&str, usize)| {
        numbers::count(line.trim()).map_err(|cause| fault(format!("line {number}: {cause}")))
    };
    lines.zip(1..).map(count).collect()
}
