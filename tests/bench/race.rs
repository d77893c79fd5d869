//! Races the binary against Golly and lifelib, where they are installed:
//! `cargo bench --bench race [-- giants | series | rules | search | PART_OF_A_NAME]`.
//! docs/performance.md gives the method.

mod soups;

use std::collections::HashMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use lifeplane::{Board, Pattern};

/// lifelib reports populations modulo this prime.
const MODULUS: u128 = 1_000_000_007;
const PATIENCE: Duration = Duration::from_secs(30);
const ROUNDS: usize = 5;
const LIFE: &str = "B3/S23";

/// A program, and where the population stands in the last line that it prints.
struct Runner {
    name: String,
    command: Command,
    population: fn(&str) -> Option<&str>,
}

impl Runner {
    /// The seconds and the population, unless it fails or takes longer than `patience`.
    fn time(&mut self, patience: Duration) -> Option<(f64, u128)> {
        let started = Instant::now();
        let mut child = self
            .command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .ok()?;
        let (out, (sender, receiver)) = (child.stdout.take()?, mpsc::channel());
        std::thread::spawn(move || sender.send(std::io::read_to_string(out)));
        let text = receiver
            .recv_timeout(patience)
            .inspect_err(|_| _ = child.kill());
        let (status, seconds) = (child.wait().ok()?, started.elapsed().as_secs_f64());
        let text = text.ok()?.ok().filter(|_| status.success())?;
        let population: u128 = (self.population)(text.lines().last()?)?
            .replace(',', "")
            .parse()
            .ok()?;
        Some((seconds, population % MODULUS))
    }
}

fn command(program: impl AsRef<std::ffi::OsStr>, options: &str, file: &Path) -> Command {
    let mut command = Command::new(program);
    command.args(options.split(' ')).arg(file);
    command
}

fn find(folder: &Path, name: &str) -> Option<PathBuf> {
    let mut paths = folder.read_dir().ok()?.flatten().map(|entry| entry.path());
    paths.find_map(|path| {
        if path.ends_with(name) {
            Some(path)
        } else {
            find(&path, name)
        }
    })
}

/// `soup-SIDE-SEED` is a square of cells alive with probability 1/2. Other names are Golly's files.
fn workload(name: &str, rule: &str, scratch: &Path) -> Option<PathBuf> {
    let Some((side, seed)) = name
        .strip_prefix("soup-")
        .and_then(|rest| rest.split_once('-'))
    else {
        return find(
            env::var("GOLLY_PATTERNS")
                .as_deref()
                .unwrap_or("/usr/share/golly/Patterns")
                .as_ref(),
            name,
        );
    };
    let (side, mut rng): (i64, _) = (
        side.parse().ok()?,
        fastrand::Rng::with_seed(seed.parse().ok()?),
    );
    let rows: Vec<Vec<bool>> = (0..side)
        .map(|_| (0..side).map(|_| rng.bool()).collect())
        .collect();
    let soup = Pattern::from_board(&Board::from_rows(&rows).ok()?)
        .translated(-side / 2, -side / 2)
        .ok()?;
    let path = scratch.join("soup.rle");
    soup.with_rule(rule.parse().ok()?)
        .save(&path)
        .ok()
        .map(|()| path)
}

/// The headers in `LIFELIB`. lifelib writes the code of any other rule than Life into its own folder,
/// and so into a copy. It has tiles only for totalistic rules on the plane.
fn lifelib_headers(rule: &str, scratch: &Path) -> Option<PathBuf> {
    let headers = PathBuf::from(env::var_os("LIFELIB")?);
    if rule == LIFE {
        return Some(headers);
    } else if !rule.chars().all(|letter| "BS/012345678".contains(letter)) {
        return None;
    }
    let name = rule.to_lowercase().replace('/', "");
    let script = format!("from lifelib.autocompile import set_rules; set_rules('{name}')");
    command("cp", "-r", &headers).arg(scratch).output().ok()?;
    let mut python = Command::new("python3");
    let written = python.args(["-c", &script]).current_dir(scratch).output();
    (written.ok()?.status.success()).then(|| scratch.join("lifelib"))
}

/// Compiles a program against lifelib, for the instruction set that we use.
fn build_lifelib(name: &str, rule: &str, scratch: &Path) -> Option<PathBuf> {
    let headers = lifelib_headers(rule, scratch)?;
    let runner = scratch.join(format!("{name}-{}", rule.replace('/', "")));
    // Its tiles for AVX-512 step only Life.
    let target = if rule != LIFE || env::var("LIFEPLANE_SIMD").is_ok_and(|name| name == "avx2") {
        "haswell"
    } else {
        "native"
    };
    let source = format!("{}/tests/bench/{name}.cpp", env!("CARGO_MANIFEST_DIR"));
    let mut compiler = command(
        "c++",
        &format!("-O3 -march={target} -std=c++17 -w -o"),
        &runner,
    );
    compiler
        .arg("-I")
        .arg(headers)
        .arg(source)
        .status()
        .ok()?
        .success()
        .then_some(runner)
}

/// Each peer algorithm, with the engine of ours that it is like. Golly gives the population `every`
/// so many generations.
fn peers(
    file: &Path,
    (generations, every): (&str, Option<&str>),
    lifelib: Option<&PathBuf>,
    scratch: &Path,
) -> Vec<(&'static str, Runner)> {
    let mut peers = Vec::new();
    let copy = scratch.join("copy.mc");
    if let Some(runner) = lifelib.filter(|_| {
        Pattern::load(file)
            .and_then(|pattern| pattern.save(&copy))
            .is_ok()
    }) {
        for (like, algorithm) in [
            ("hashlife", "hashlife"),
            ("tiles", "tiles"),
            ("hashlife", "streamlife"),
        ] {
            let mut command = command(runner, algorithm, &copy);
            command.arg(generations);
            peers.push((
                like,
                Runner {
                    name: format!("lifelib {algorithm}"),
                    command,
                    population: |line| line.split(' ').next(),
                },
            ));
        }
    }
    for (like, algorithm, stride) in [
        ("hashlife", "HashLife", every),
        ("tiles", "QuickLife", every.or(Some(generations))),
    ] {
        let stride = stride.map_or(String::new(), |stride| format!(" -i {stride}"));
        let command = command(
            "bgolly",
            &format!("-a {algorithm} -M 4000 -m {generations}{stride}"),
            file,
        );
        peers.push((
            like,
            Runner {
                name: format!("Golly {algorithm}"),
                command,
                population: |line| line.rsplit(' ').next(),
            },
        ));
    }
    peers
}

fn median(mut seconds: Vec<f64>) -> f64 {
    seconds.sort_by(f64::total_cmp);
    seconds[seconds.len() / 2]
}

/// Prints one row, and returns the ratio if there is a peer.
fn race(label: &str, ours: &mut Runner, peers: Vec<&mut Runner>) -> Option<f64> {
    let (mut patience, mut fastest) = (PATIENCE, None);
    for peer in peers {
        if let Some((seconds, _)) = peer.time(patience) {
            (patience, fastest) = (Duration::from_secs_f64(seconds), Some(peer));
        }
    }
    let (mut our_times, mut their_times) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let (seconds, population) = ours.time(PATIENCE).expect("lifeplane finishes");
        our_times.push(seconds);
        if let Some((seconds, theirs)) = fastest.as_mut().and_then(|peer| peer.time(PATIENCE)) {
            assert_eq!(population, theirs, "the populations of {label}");
            their_times.push(seconds);
        }
    }
    let ours = median(our_times);
    let Some((peer, theirs)) = fastest.zip((!their_times.is_empty()).then(|| median(their_times)))
    else {
        println!("| {label} | none | | {ours:.3} | |");
        return None;
    };
    println!(
        "| {label} | {} | {theirs:.3} | {ours:.3} | {:.1} |",
        peer.name,
        theirs / ours
    );
    Some(theirs / ours)
}

fn main() {
    // `cargo test --benches` runs this too, without the flag.
    if !env::args().any(|argument| argument == "--bench") {
        return;
    }
    let only = env::args()
        .skip(1)
        .find(|argument| !argument.starts_with('-'))
        .unwrap_or_default();
    let folder = tempfile::tempdir().expect("a scratch folder");
    let scratch = folder.path();
    if only.is_empty() || only == "search" {
        soups::race(scratch);
    }
    let (workloads, only) = match only.as_str() {
        "search" => return,
        "giants" => (include_str!("giants.tsv"), ""),
        "series" => (include_str!("series.tsv"), ""),
        "rules" => (include_str!("rules.tsv"), ""),
        only => (include_str!("workloads.tsv"), only),
    };
    let mut lifelibs: HashMap<&str, Option<PathBuf>> = HashMap::new();

    for engine in ["auto", "tiles", "hashlife"] {
        println!(
            "\n{engine}\n\n| Pattern | Generations | Fastest peer | Peer (s) | lifeplane (s) | Ratio |\n|---|--:|---|--:|--:|--:|"
        );
        let mut ratios: Vec<f64> = Vec::new();
        for line in workloads.lines().skip(1) {
            let fields: Vec<&str> = line.split('\t').collect();
            let [name, rule, generations, engines, ..] = fields[..] else {
                continue;
            };
            let every = fields.get(4).copied();
            let frames = every.map_or(String::new(), |every| format!(" --every {every}"));
            let is_wanted =
                engines.contains(engine) && format!("{name} {rule} {engine}").contains(only);
            let Some(file) = is_wanted.then(|| workload(name, rule, scratch)).flatten() else {
                continue;
            };
            let is_life = rule == LIFE;
            let lifelib = lifelibs
                .entry(rule)
                .or_insert_with(|| build_lifelib("lifelib_runner", rule, scratch));
            let options = format!(
                "run -g {generations}{frames} --to stats --engine {engine} --threads {}",
                u8::from(engine != "auto")
            );
            let command = command(env!("CARGO_BIN_EXE_lifeplane"), &options, &file);
            let mut ours = Runner {
                name: engine.into(),
                command,
                population: |line| line.split(',').nth(1),
            };
            let mut peers = peers(
                &file,
                (generations, every),
                lifelib.as_ref().filter(|_| every.is_none()),
                scratch,
            );
            let rivals = peers
                .iter_mut()
                .filter(|(like, _)| engine == "auto" || *like == engine)
                .map(|(_, peer)| peer);
            let label = format!(
                "{name}{} | {generations}{frames}",
                if is_life {
                    String::new()
                } else {
                    format!(", {rule}")
                }
            );
            ratios.extend(race(&label, &mut ours, rivals.collect()).filter(|_| is_life));
        }
        if let Some(worst) = ratios.iter().copied().reduce(f64::min) {
            let mean = ratios
                .iter()
                .product::<f64>()
                .powf(1.0 / ratios.len() as f64);
            println!("\nB3/S23 on the plane: geometric mean {mean:.1}, worst {worst:.1}");
        }
    }
}
