use crossterm::event::{Event, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use lifeplane::{Pattern, Universe};
use ratatui::Terminal;
use ratatui::backend::TestBackend;

use super::screen;
use super::viewer::{KEYS, Viewer};

/// A paused viewer on an 80 by 24 terminal.
fn open(name: &str) -> Viewer {
    let mut viewer =
        Viewer::new(&Pattern::named(name).unwrap(), screen::picture_size(80, 24)).unwrap();
    press(&mut viewer, " ");
    viewer
}

fn press(viewer: &mut Viewer, keys: &str) {
    for key in keys.chars() {
        let event = match key {
            '\n' => KeyCode::Enter.into(),
            '\x15' => crossterm::event::KeyEvent::new(KeyCode::Char('u'), KeyModifiers::CONTROL),
            _ => KeyCode::Char(key).into(),
        };
        viewer.handle(&Event::Key(event));
        viewer.work(|| false);
    }
}

fn shown_on(viewer: &mut Viewer, columns: u16, rows: u16) -> String {
    let mut terminal = Terminal::new(TestBackend::new(columns, rows)).unwrap();
    terminal.draw(|frame| screen::draw(viewer, frame)).unwrap();
    let lines = terminal
        .backend()
        .buffer()
        .content
        .chunks(columns.max(1).into());
    lines
        .map(|line| {
            line.iter()
                .map(|cell| cell.symbol())
                .chain(["\n"])
                .collect::<String>()
        })
        .collect()
}

fn shown(viewer: &mut Viewer) -> String {
    shown_on(viewer, 80, 24)
}

fn state(name: &str, generation: u64) -> Pattern {
    let mut universe = Universe::new(&Pattern::named(name).unwrap()).unwrap();
    universe.advance(generation).unwrap();
    universe.to_pattern()
}

#[test]
fn it_shows_the_cells_and_the_figures_at_each_zoom() {
    let mut viewer = open("glider");
    let text = shown(&mut viewer);
    let middle: Vec<String> = text
        .lines()
        .skip(10)
        .take(3)
        .map(|line| line.chars().skip(38).take(6).collect())
        .collect();
    assert_eq!(middle, ["· ██· ", "· · ██", "██████"]);
    assert!(
        ["gen 0", "pop 5", "at 1,1", "B3/S23", "paused"]
            .iter()
            .all(|part| text.contains(part)),
        "{text}"
    );
    press(&mut viewer, "o");
    assert!(
        shown(&mut viewer).contains(" ▄▄█ "),
        "{}",
        shown(&mut viewer)
    );
    press(&mut viewer, "o");
    let dots = |c: char| {
        if ('\u{2800}'..='\u{28ff}').contains(&c) {
            (c as u8).count_ones()
        } else {
            0
        }
    };
    assert_eq!(shown(&mut viewer).chars().map(dots).sum::<u32>(), 5);
}

#[test]
fn it_steps_on_and_back() {
    let mut viewer = open("acorn");
    press(&mut viewer, "nnnb");
    assert_eq!(viewer.timeline.universe.to_pattern(), state("acorn", 2));
    press(&mut viewer, &"+".repeat(41));
    press(&mut viewer, "NNBb");
    assert_eq!(
        viewer.timeline.universe.to_pattern(),
        state("acorn", (1 << 40) + 1)
    );
    press(&mut viewer, "rb");
    assert_eq!(viewer.timeline.universe.to_pattern(), state("acorn", 0));
}

#[test]
fn going_back_keeps_earlier_edits_and_undoes_later_ones() {
    let mut viewer = open("glider");
    press(&mut viewer, "nnt");
    let edited = viewer.timeline.universe.to_pattern();
    assert_ne!(edited, state("glider", 2));
    press(&mut viewer, "nnnbbb");
    assert_eq!(viewer.timeline.universe.to_pattern(), edited);
    press(&mut viewer, "bn");
    assert_eq!(viewer.timeline.universe.to_pattern(), state("glider", 2));
}

#[test]
fn a_click_toggles_the_cell_under_it() {
    let mut viewer = open("glider");
    let kind = MouseEventKind::Down(MouseButton::Left);
    viewer.handle(&Event::Mouse(MouseEvent {
        kind,
        column: 39,
        row: 10,
        modifiers: KeyModifiers::NONE,
    }));
    assert!(viewer.timeline.universe.get((0, 0)) && shown(&mut viewer).contains("pop 6"));
}

#[test]
fn it_follows_and_fits() {
    let mut viewer = open("glider");
    press(&mut viewer, "+++++++++++N");
    assert!(!shown(&mut viewer).contains("██·"));
    press(&mut viewer, "cN");
    assert!(shown(&mut viewer).contains("██████") && shown(&mut viewer).contains("at 513,513"));
    press(&mut viewer, "l");
    assert!(!viewer.following);

    let mut viewer = open("gosper-glider-gun");
    press(&mut viewer, &("+".repeat(70) + "Nf"));
    let (window, bounds) = (
        viewer.camera.window().unwrap(),
        viewer.timeline.universe.bounds().unwrap(),
    );
    assert!(window.union(bounds) == window && window.height() < 3 * bounds.height());
}

#[test]
fn a_slow_step_gives_way_and_can_be_stopped() {
    let seeds = Pattern::named("acorn")
        .unwrap()
        .with_rule("Seeds".parse().unwrap());
    let mut viewer = Viewer::new(&seeds, (80, 22)).unwrap();
    viewer.timeline.forward(1 << 40);
    viewer.work(|| true);
    assert!(viewer.timeline.is_busy());
    press(&mut viewer, " ");
    assert!(!viewer.timeline.is_busy() && shown(&mut viewer).contains("paused"));
}

#[test]
fn it_saves_and_asks_before_it_replaces_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("state.rle");
    std::fs::write(&path, "precious").unwrap();
    let mut viewer = open("glider");
    press(&mut viewer, &format!("ns\x15{}\n", path.display()));
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "precious");
    press(&mut viewer, "\n");
    assert_eq!(Pattern::load(&path).unwrap(), state("glider", 1));

    let path = folder.path().join("window.csv");
    press(&mut viewer, &format!("w\x15{}\n", path.display()));
    let board: lifeplane::Board = std::fs::read_to_string(&path).unwrap().parse().unwrap();
    assert_eq!((board.width(), board.height()), (40, 22));
}

#[test]
fn any_keys_on_any_terminal() {
    let mut viewer = open("blinker");
    press(&mut viewer, "?");
    let text = shown(&mut viewer);
    assert!(KEYS.iter().all(|(_, action)| text.contains(action)));

    let mut rng = fastrand::Rng::with_seed(1);
    press(&mut viewer, &"o".repeat(70));
    for _ in 0..2000 {
        press(
            &mut viewer,
            &rng.choice("hjklHJKLiioooofcnb?".chars().collect::<Vec<_>>())
                .unwrap()
                .to_string()
                .repeat(rng.usize(1..9)),
        );
        let (columns, rows) = (
            rng.choice([0, 1, 2, 9, 80]).unwrap(),
            rng.choice([0, 1, 2, 3, 24]).unwrap(),
        );
        assert_eq!(
            shown_on(&mut viewer, columns, rows)
                .chars()
                .filter(|&c| c != '\n')
                .count(),
            usize::from(columns * rows)
        );
    }
    press(&mut viewer, "q");
    assert!(viewer.quitting);
}

#[test]
fn characters_typed_with_alt_gr_arrive() {
    let mut viewer = open("glider");
    press(&mut viewer, "s\x15");
    for c in ['@', 'c', '€'] {
        let alt_gr = KeyModifiers::CONTROL | KeyModifiers::ALT;
        viewer.handle(&Event::Key(crossterm::event::KeyEvent::new(
            KeyCode::Char(c),
            alt_gr,
        )));
    }
    assert!(!viewer.quitting && shown(&mut viewer).contains("as: @c€"));
}
