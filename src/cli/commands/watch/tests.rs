use crossterm::event::{Event, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use lifeplane::{Pattern, Universe};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::keys::{Controls, KEYS};
use super::screen;
use crate::cli::drawings::Folder;

fn on_80_by_24(pattern: Pattern) -> Controls {
    // Nothing is stored unless a test asks for it.
    let nowhere = Folder::at("Cargo.toml/drawings".into());
    Controls::new(&pattern.into(), screen::picture_size(80, 24), nowhere).unwrap()
}

/// A paused viewer.
fn open(name: &str) -> Controls {
    let mut watch = on_80_by_24(Pattern::named(name).unwrap());
    press(&mut watch, " ");
    watch
}

/// No step is run between the keys.
fn type_ahead(watch: &mut Controls, keys: &str) {
    for key in keys.chars() {
        let event = match key {
            '\n' => KeyCode::Enter.into(),
            '\x1b' => KeyCode::Esc.into(),
            '\x15' => crossterm::event::KeyEvent::new(KeyCode::Char('u'), KeyModifiers::CONTROL),
            _ => KeyCode::Char(key).into(),
        };
        watch.handle(&Event::Key(event));
    }
}

fn finish_steps(watch: &mut Controls) {
    while watch.viewer.idle_time().is_zero() {
        watch.viewer.work(|| false);
    }
}

fn press(watch: &mut Controls, keys: &str) {
    for key in keys.chars() {
        type_ahead(watch, &key.to_string());
        finish_steps(watch);
    }
}

fn mouse(watch: &mut Controls, kind: MouseEventKind, column: u16, row: u16) {
    let modifiers = KeyModifiers::NONE;
    watch.handle(&Event::Mouse(MouseEvent {
        kind,
        column,
        row,
        modifiers,
    }));
}

fn shown_on(watch: &mut Controls, columns: u16, rows: u16) -> String {
    let mut buffer = Buffer::empty(Rect::new(0, 0, columns, rows));
    screen::draw(watch, &mut buffer);
    let lines = buffer.content.chunks(columns.max(1).into());
    lines
        .flat_map(|line| line.iter().map(|cell| cell.symbol()).chain(["\n"]))
        .collect()
}

fn shown(watch: &mut Controls) -> String {
    shown_on(watch, 80, 24)
}

fn cells(watch: &Controls) -> Pattern {
    watch.viewer.universe().to_pattern()
}

fn state(name: &str, generation: u64) -> Pattern {
    let mut universe = Universe::new(&Pattern::named(name).unwrap()).unwrap();
    universe.advance(generation).unwrap();
    universe.to_pattern()
}

#[test]
fn it_shows_the_cells_and_the_figures_at_each_zoom() {
    let mut watch = open("glider");
    let text = shown(&mut watch);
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
    press(&mut watch, "o");
    assert!(shown(&mut watch).contains(" ▄▄█ "), "{}", shown(&mut watch));
    press(&mut watch, "o");
    let dots = |c: char| {
        if ('\u{2800}'..='\u{28ff}').contains(&c) {
            (c as u8).count_ones()
        } else {
            0
        }
    };
    assert_eq!(shown(&mut watch).chars().map(dots).sum::<u32>(), 5);
}

#[test]
fn it_steps_on_and_back() {
    let mut watch = open("acorn");
    press(&mut watch, "nnnb");
    assert_eq!(cells(&watch), state("acorn", 2));
    press(&mut watch, &"+".repeat(41));
    press(&mut watch, "NNBb");
    assert_eq!(cells(&watch), state("acorn", (1 << 40) + 1));
    press(&mut watch, "rb");
    assert_eq!(cells(&watch), state("acorn", 0));
}

#[test]
fn going_back_keeps_earlier_edits_and_undoes_later_ones() {
    let mut watch = open("glider");
    press(&mut watch, "nnt");
    let edited = cells(&watch);
    assert_ne!(edited, state("glider", 2));
    press(&mut watch, "nnnbbb");
    assert_eq!(cells(&watch), edited);
    press(&mut watch, "bn");
    assert_eq!(cells(&watch), state("glider", 2));
}

#[test]
fn a_click_toggles_the_cell_under_it() {
    let mut watch = open("glider");
    mouse(&mut watch, MouseEventKind::Down(MouseButton::Left), 39, 10);
    assert!(watch.viewer.universe().get((0, 0)) && shown(&mut watch).contains("pop 6"));
}

#[test]
fn it_follows_and_fits() {
    let mut watch = open("glider");
    press(&mut watch, "+++++++++++N");
    assert!(!shown(&mut watch).contains("██·"));
    press(&mut watch, "cN");
    assert!(shown(&mut watch).contains("██████") && shown(&mut watch).contains("at 513,513"));
    press(&mut watch, "l");
    assert!(!shown(&mut watch).contains("following"));

    let mut watch = open("gosper-glider-gun");
    press(&mut watch, &("+".repeat(70) + "Nf"));
    let (window, bounds) = (
        watch.viewer.visible(),
        watch.viewer.universe().bounds().unwrap(),
    );
    assert!(window.union(bounds) == window && window.height() < 3 * bounds.height());
}

#[test]
fn a_slow_step_gives_way_and_can_be_stopped() {
    let seeds = Pattern::named("acorn")
        .unwrap()
        .with_rule("Seeds".parse().unwrap());
    let mut watch = on_80_by_24(seeds);
    type_ahead(&mut watch, &("+".repeat(41) + "N"));
    watch.viewer.work(|| true);
    assert!(shown(&mut watch).contains("working"));
    press(&mut watch, " ");
    assert!(shown(&mut watch).contains("paused"));
}

#[test]
fn keys_that_come_at_once_take_effect_in_their_order() {
    let (mut hasty, mut patient) = (open("glider"), open("glider"));
    type_ahead(&mut hasty, "ntLntn");
    finish_steps(&mut hasty);
    press(&mut patient, "ntLntn");
    assert_eq!(cells(&hasty), cells(&patient));
}

#[test]
fn an_empty_plane_is_paused_and_a_drag_draws_what_reset_keeps() {
    let mut watch = on_80_by_24(Pattern::default());
    assert!(shown(&mut watch).contains("paused"));
    mouse(&mut watch, MouseEventKind::Down(MouseButton::Left), 40, 11);
    mouse(&mut watch, MouseEventKind::Drag(MouseButton::Left), 46, 11);
    let line = Pattern::from_cells((0..4).map(|x| (x, 0))).unwrap();
    for keys in ["r", "nnr", "uuU"] {
        press(&mut watch, keys);
        assert_eq!(cells(&watch), line, "{keys}");
    }
}

#[test]
fn a_paste_is_a_pattern_and_no_keys() {
    let mut watch = on_80_by_24(Pattern::default());
    watch.handle(&Event::Paste("#C q r t\rx = 3, y = 1\r3o!".into()));
    assert!(shown(&mut watch).contains("██████") && shown(&mut watch).contains("pop 0"));
    press(&mut watch, ">L\n");
    assert!(cells(&watch).same_cells(&Pattern::from_cells([(1, -1), (1, 0), (1, 1)]).unwrap()));

    watch.handle(&Event::Paste("quit".into()));
    assert!(watch.message.is_some());
    watch.handle(&Event::Paste("glider".into()));
    press(&mut watch, "\x1b");
    assert!(!watch.quitting && cells(&watch).population() == 3);
}

#[test]
fn a_grid_has_a_wall_around_it() {
    let block = Pattern::from_cells([(0, 0), (-1, 0), (0, -1), (-1, -1)]).unwrap();
    let text = shown(&mut on_80_by_24(
        block.with_rule("B3/S23:T4,4".parse().unwrap()),
    ));
    let middle = text
        .lines()
        .skip(8)
        .take(3)
        .map(|line| line.chars().skip(34).take(12));
    let middle: Vec<String> = middle.map(String::from_iter).collect();
    assert_eq!(middle, ["░░░░░░░░░░░░", "░░· · · · ░░", "░░· ████· ░░"]);
}

#[test]
fn it_saves_and_asks_before_it_replaces_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("state.rle");
    std::fs::write(&path, "precious").unwrap();
    let mut watch = open("glider");
    press(&mut watch, &format!("ns\x15{}\n", path.display()));
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "precious");
    press(&mut watch, "\n");
    assert_eq!(Pattern::load(&path).unwrap(), state("glider", 1));

    let path = folder.path().join("window.csv");
    press(&mut watch, &format!("w\x15{}\n", path.display()));
    let board: lifeplane::Board = std::fs::read_to_string(&path).unwrap().parse().unwrap();
    assert_eq!((board.width(), board.height()), (40, 22));
}

#[test]
fn any_keys_on_any_terminal() {
    let mut watch = open("blinker");
    press(&mut watch, "?");
    let text = shown(&mut watch);
    assert!(KEYS.iter().all(|(_, action)| text.contains(action)));

    let mut rng = fastrand::Rng::with_seed(1);
    press(&mut watch, &"o".repeat(70));
    for _ in 0..2000 {
        press(
            &mut watch,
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
            shown_on(&mut watch, columns, rows)
                .chars()
                .filter(|&c| c != '\n')
                .count(),
            usize::from(columns * rows)
        );
    }
    press(&mut watch, "q");
    assert!(watch.quitting);
}

#[test]
fn characters_typed_with_alt_gr_arrive() {
    let mut watch = open("glider");
    press(&mut watch, "s\x15");
    for c in ['@', 'c', '€'] {
        let alt_gr = KeyModifiers::CONTROL | KeyModifiers::ALT;
        watch.handle(&Event::Key(crossterm::event::KeyEvent::new(
            KeyCode::Char(c),
            alt_gr,
        )));
    }
    assert!(!watch.quitting && shown(&mut watch).contains("as: @c€"));
}

#[test]
fn drawings_are_listed_renamed_opened_and_deleted() {
    let (folder, mut watch) = (tempfile::tempdir().unwrap(), open("glider"));
    watch.keeper.folder = Folder::at(folder.path().into());
    let mut type_and_store = |keys: &str| {
        press(&mut watch, keys);
        watch.keeper.finish(&mut watch.viewer).unwrap();
        shown(&mut watch)
    };
    type_and_store("tnn");
    assert!(type_and_store("d").contains("Glider: 6 cells, B3/S23"));
    assert!(type_and_store("rMine\n").contains("Mine: 6 cells"));
    assert!(type_and_store("\n").contains("gen 0  pop 6"));
    assert!(type_and_store("dxn").contains("Mine") && type_and_store("xy").contains("None yet"));
}

#[test]
fn a_store_that_fails_shows_for_as_long_as_it_does() {
    let mut watch = open("glider");
    press(&mut watch, "t");
    while watch.viewer.storage().fault.is_none() {
        watch.keeper.tend(&mut watch.viewer);
    }
    press(&mut watch, "nn");
    assert!(shown(&mut watch).contains("not stored yet"));
    assert!(watch.keeper.finish(&mut watch.viewer).is_err());
}
