//! The binary on a pseudo-terminal.
#![cfg(target_os = "linux")]

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use lifeplane::Pattern;
use lifeplane::viewer::Viewer;
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{Winsize, tcsetwinsize};

use crate::BINARY;
use crate::waiting::{PATIENCE, processor_time, wait_for_end, wait_for_work};

const RESTORED: &str = "\x1b[?1049l";

struct Terminal {
    child: Child,
    keyboard: File,
    output: Receiver<Vec<u8>>,
}

impl Terminal {
    fn open(arguments: &str, environment: &[(&str, &str)]) -> Self {
        Self::open_in(Path::new("."), arguments, environment)
    }

    fn open_in(folder: &Path, arguments: &str, environment: &[(&str, &str)]) -> Self {
        let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
        let keyboard = File::from(pty::openpt(flags).unwrap());
        pty::unlockpt(&keyboard).unwrap();
        let size = Winsize {
            ws_row: 24,
            ws_col: 80,
            ws_xpixel: 0,
            ws_ypixel: 0,
        };
        tcsetwinsize(&keyboard, size).unwrap();
        let name = pty::ptsname(&keyboard, Vec::new()).unwrap();
        let theirs = rustix::fs::open(name, flags.into(), rustix::fs::Mode::empty()).unwrap();
        let child = Command::new(BINARY)
            .args(arguments.split(' '))
            .current_dir(folder)
            .env_clear()
            .env("TERM", "xterm")
            .env("XDG_DATA_HOME", folder.canonicalize().unwrap())
            .envs(environment.iter().copied())
            .stdin(theirs.try_clone().unwrap())
            .stdout(theirs.try_clone().unwrap())
            .stderr(theirs)
            .spawn()
            .unwrap();
        let (mut screen, (sender, output)) = (keyboard.try_clone().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = screen.read(&mut bytes)
                && sender.send(bytes[..count].to_vec()).is_ok()
            {}
        });
        Self {
            child,
            keyboard,
            output,
        }
    }

    fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    /// What is written from now until `text` has come.
    fn wait_for(&self, text: &str) -> String {
        let (end, mut bytes): (Instant, Vec<u8>) = (Instant::now() + PATIENCE, Vec::new());
        loop {
            let shown = String::from_utf8_lossy(&bytes);
            if shown.contains(text) {
                return shown.into_owned();
            }
            match self
                .output
                .recv_timeout(end.saturating_duration_since(Instant::now()))
            {
                Ok(more) if Instant::now() < end => bytes.extend(more),
                _ => panic!("no {text:?} in {shown:?}"),
            }
        }
    }

    fn status(&mut self) -> Option<i32> {
        wait_for_end(&mut self.child)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
    }
}

#[test]
fn the_viewer_hears_keys_during_a_step_that_never_ends() {
    for key in ["q", "\x03"] {
        let mut terminal = Terminal::open("watch acorn --rule Seeds", &[]);
        terminal.wait_for("running");
        terminal.press(&"+".repeat(41));
        let enough = processor_time(&terminal.child) + Duration::from_millis(500);
        wait_for_work(&mut terminal.child, enough);
        terminal.press(key);
        terminal.wait_for(RESTORED);
        assert_eq!(terminal.status(), Some(0));
    }
}

/// The populations of the drawings that are kept under `folder`.
fn drawings(folder: &Path) -> Vec<u128> {
    let files = folder
        .join("lifeplane/drawings")
        .read_dir()
        .into_iter()
        .flatten()
        .flatten();
    let records = files.filter(|file| file.path().extension().is_some_and(|it| it == "drawing"));
    let population = |file: std::fs::DirEntry| {
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o077, 0);
        let (input, empty) = (
            std::fs::read(file.path()).unwrap(),
            Pattern::default().into(),
        );
        let mut viewer = Viewer::new(&empty, false, Default::default(), 0).unwrap();
        viewer
            .send(lifeplane::viewer::Command::OpenDrawing { input })
            .unwrap();
        viewer.universe().population()
    };
    records.map(population).collect()
}

#[test]
fn a_viewer_that_is_killed_loses_at_most_the_last_second() {
    let kill_after = |time: Duration| {
        // The folder lies in memory if it can, since a busy disk may take seconds for one write.
        let folder = (tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir())).unwrap();
        let mut terminal = Terminal::open_in(folder.path(), "watch", &[]);
        terminal.wait_for("paused");
        // Each stroke follows as soon as the screen has answered the last.
        let mut times: Vec<Instant> = Vec::new();
        while times.first().is_none_or(|first| first.elapsed() < time) {
            terminal.output.try_iter().for_each(drop);
            terminal.press("tL");
            terminal.wait_for("\x1b");
            times.push(Instant::now());
        }
        let strokes = times.len();
        let old = times
            .iter()
            .filter(|time| time.elapsed().as_secs() >= 1)
            .count();
        terminal.child.kill().unwrap();
        terminal.status();
        let kept = drawings(folder.path()).into_iter().max().unwrap_or(0);
        assert!(
            (old..=strokes).contains(&(kept as usize)),
            "{kept} of {strokes}"
        );
    };
    let mut rng = fastrand::Rng::with_seed(1);
    (0..3).for_each(|_| kill_after(Duration::from_millis(rng.u64(1100..2200))));
}

#[test]
fn a_drawing_is_saved_however_the_viewer_ends() {
    for key in ["q", "\x1b", "\x03", ""] {
        let folder = tempfile::tempdir().unwrap();
        let mut terminal = Terminal::open_in(folder.path(), "watch", &[]);
        terminal.wait_for("paused");
        terminal.press("\x1b[200~2o$2o!\x1b[201~\rLLLLt?");
        terminal.wait_for("Keys");
        terminal.press(&format!("?{key}"));
        if key.is_empty() {
            crate::interruptions::send("TERM", &terminal.child);
        }
        terminal.wait_for("your drawings are kept");
        assert_eq!(drawings(folder.path()), [5]);
    }
}

#[test]
fn a_drawing_is_saved_when_the_terminal_goes() {
    let folder = tempfile::tempdir().unwrap();
    let mut terminal = Terminal::open_in(folder.path(), "watch", &[]);
    terminal.wait_for("paused");
    terminal.press("t?");
    terminal.wait_for("Keys");
    // The reader lets go of the terminal at the next output.
    terminal.output = mpsc::channel().1;
    terminal.press("?");
    terminal.keyboard = tempfile::tempfile().unwrap();
    terminal.status();
    assert_eq!(drawings(folder.path()), [1]);
}

#[test]
fn a_search_saves_when_its_terminal_hangs_up() {
    let folder = tempfile::tempdir().unwrap();
    let mut terminal = Terminal::open(
        &format!("search -o {}/a.json", folder.path().display()),
        &[],
    );
    terminal.wait_for("soups a second");
    crate::interruptions::send("HUP", &terminal.child);
    // A test that runs under `nohup` passes its deafness on.
    crate::interruptions::send("TERM", &terminal.child);
    terminal.wait_for("saved in");
    assert_eq!(terminal.status(), Some(130));
}

#[test]
fn the_cursor_shows_without_colours() {
    let mut terminal = Terminal::open("watch block", &[("NO_COLOR", "1")]);
    terminal.wait_for("running");
    terminal.press(" ");
    terminal.wait_for("\x1b[7m▒▒");
}

#[test]
fn a_dumb_terminal_is_told_what_to_use() {
    let mut terminal = Terminal::open("watch block", &[("TERM", "dumb")]);
    assert!(!terminal.wait_for("lifeplane run").contains('\x1b'));
    assert_eq!(terminal.status(), Some(1));
}

#[test]
fn escape_codes_stay_text_in_usage_errors() {
    for arguments in [
        "\x1b[2J",
        "run a -g \x1b[2J",
        "run a --to=\x1b[2J",
        "run a --\x1b[2J",
        "step a b\x1b[2J",
    ] {
        let mut terminal = Terminal::open(arguments, &[]);
        let shown = terminal.wait_for("--help");
        assert!(
            shown.contains("\\u{1b}[2J") && !shown.contains("\x1b[2J"),
            "{shown:?}"
        );
        assert_eq!(terminal.status(), Some(2));
    }
}
