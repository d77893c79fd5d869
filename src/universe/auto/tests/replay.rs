//! Runs that were recorded with `LIFEPLANE_LOG=auto`.

use std::str::FromStr;
use std::time::Duration;

use crate::engine::Workload;
use crate::support::engine_name::Engine::{self, HashLife, Tiles};
use crate::universe::auto::{EngineSelector, Event, Order, Survey};

struct LogLine<'a>(&'a str);

impl LogLine<'_> {
    fn get<T: FromStr>(&self, name: &str) -> Option<T> {
        let mut fields = self.0.split(' ').filter_map(|field| field.split_once('='));
        fields.find(|field| field.0 == name)?.1.parse().ok()
    }

    fn time(&self, name: &str) -> Option<Duration> {
        self.get(name).map(Duration::from_nanos)
    }

    fn workload(&self) -> Option<Workload> {
        Some(if let Some(cells) = self.get("cells") {
            Workload::Sparse { cells }
        } else if let Some(tiles) = self.get("tiles") {
            Workload::Tiles { tiles }
        } else {
            Workload::HashLife {
                jump: self.get("jump")?,
            }
        })
    }

    fn event(&self) -> Option<Event> {
        let time = self.time("ns").unwrap_or_default();
        Some(match self.0.split(' ').next()? {
            "series" => Event::Series {
                generations: self.get("generations")?,
            },
            "edit" => Event::Edit,
            "call" => Event::Call {
                generations: self.get("generations")?,
                frames: time,
                on_grid: self.get("on_grid")?,
                memory: self.get("memory")?,
                workload: self.workload(),
            },
            "slice" => Event::Slice {
                generations: self.get("generations")?,
                time,
                workload: self.workload()?,
            },
            "survey" => {
                let survey = Survey {
                    cells: self.get("cells")?,
                    squares: self.get("squares"),
                    repeats: self.get("repeats"),
                };
                Event::Survey { survey, time }
            }
            "move" => Event::Move {
                to: self.get("to")?,
                time,
            },
            "out-of-memory" => Event::OutOfMemory(self.get("engine")?),
            _ => return None,
        })
    }
}

/// Feeds the events of `log` to a new selector, and checks that it makes the logged decisions. Returns the engines in
/// the order of their use, and the share of the time that went into slices on the last engine.
pub(super) fn replay(log: &str) -> (Vec<Engine>, f64) {
    let (mut selector, mut engines) = (EngineSelector::default(), Vec::new());
    let (mut on_last, mut in_all) = (Duration::ZERO, Duration::ZERO);
    for (number, line) in (1..).zip(
        log.lines()
            .filter(|line| !line.starts_with('#'))
            .map(LogLine),
    ) {
        in_all += line.time("ns").unwrap_or_default();
        if line.0.starts_with("decide") {
            let order: Order = selector.decide(line.get("on"));
            assert_eq!(
                Some(order.to_string()),
                line.get("order"),
                "event {number}: {}",
                line.0
            );
            continue;
        }
        let event = line
            .event()
            .unwrap_or_else(|| panic!("no event: {}", line.0));
        assert_eq!(event.to_string(), line.0);
        selector.note(event);
        match event {
            Event::Move { to, .. } => {
                engines.push(to);
                on_last = Duration::ZERO;
            }
            Event::Slice { time, .. } => on_last += time,
            _ => {}
        }
    }
    (engines, on_last.div_duration_f64(in_all))
}

/// Checks that the run recorded as `name` goes through `engines`, and spends more than the share `least` of its time on
/// the last engine.
fn check(name: &str, engines: &[Engine], least: f64) {
    let path = format!("{}/tests/data/runs/{name}.log", env!("CARGO_MANIFEST_DIR"));
    let (route, share) = replay(&std::fs::read_to_string(path).unwrap());
    assert_eq!(route, engines);
    assert!(share > least, "{share}");
}

#[test]
fn a_soup_burns_down_on_tiles() {
    check("soup", &[Tiles], 0.8);
}

#[test]
fn a_circuit_wins_its_bet() {
    check("turing-machine", &[Tiles, HashLife], 0.8);
}

#[test]
fn a_stream_of_gliders_loses_its_bet_once() {
    check("demonoid", &[Tiles, HashLife, Tiles], 0.8);
}

#[test]
fn metapixels_are_never_unfolded() {
    check("metapixels", &[HashLife], 0.8);
}

#[test]
fn a_series_of_short_calls_makes_one_bet() {
    check("breeder-series", &[Tiles, HashLife], 0.4);
}
