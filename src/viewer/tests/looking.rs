use fastrand::Rng;

use super::*;
use crate::viewer::Dots;

#[test]
fn it_goes_on_and_back_by_any_leap() {
    let mut viewer = open("acorn");
    viewer.act(Command::Faster { times: 99 });
    for back in [false, false, true] {
        viewer.act(Command::Step { back, leap: true });
    }
    viewer.act(BACK);
    assert_eq!(viewer.pattern(), later("acorn", (1 << 60) - 1));
    viewer.act(go_to(5206));
    assert_eq!(viewer.frame().curve.last(), Some(&(5206, 633)));
}

#[test]
fn shortcuts_of_another_past_are_not_taken() {
    let mut viewer = open("r-pentomino");
    for generation in [100, 200, 300] {
        viewer.act(go_to(generation));
        viewer.timeline.keep_shortcut();
    }
    viewer.act(go_to(250));
    assert_eq!(viewer.pattern(), later("r-pentomino", 250));
    viewer.act(go_to(150));
    viewer.clear_all();
    viewer.act(go_to(400));
    viewer.act(go_to(350));
    assert!(viewer.live().is_empty());
}

#[test]
fn the_last_generation_stops_a_run() {
    let mut viewer = open("block");
    viewer.act(go_to(u64::MAX));
    viewer.act(Command::Run);
    viewer.work(|| false);
    assert!(!viewer.frame().is_running && viewer.take_notices()[0].contains("last generation"));
}

#[test]
fn every_cell_on_the_screen_shows_and_no_other_dot_does() {
    let mut rng = Rng::with_seed(1);
    let mut viewer = open("acorn");
    viewer.act(go_to(2000));
    for _ in 0..60 {
        viewer.act(Command::Fit);
        let at = Some([rng.f64() * 800.0, rng.f64() * 600.0]);
        viewer.act(Command::Zoom {
            factor: (rng.f64() * 9.0 - 5.0).exp2(),
            at,
        });
        let dots = viewer.frame().dots;
        let (size, rows) = (
            dots.area.width / dots.columns as f64,
            dots.shades.len() / dots.columns,
        );
        let dot_of = |cell| {
            let [x, y] = viewer.pixel(cell)?;
            let [column, row] = [x - dots.area.x, y - dots.area.y].map(|at| (at / size).floor());
            let is_shown =
                (0.0..dots.columns as f64).contains(&column) && (0.0..rows as f64).contains(&row);
            is_shown.then(|| row as usize * dots.columns + column as usize)
        };
        let expected = BTreeSet::from_iter(viewer.live().into_iter().filter_map(dot_of));
        let lit = BTreeSet::from_iter((0..dots.shades.len()).filter(|&dot| dots.shades[dot] > 0));
        assert_eq!(lit, expected);
        assert!(size >= 1.0 && dots.area.x <= 0.0 && dots.area.x + dots.area.width >= 799.9);
    }
}

#[test]
fn denser_dots_are_brighter() {
    let shade = |rows: &str| {
        let mut viewer = open(&format!("#CXRLE Pos=0,1\nx = 4, y = 4\n{rows}!"));
        viewer.act(zoom(0.25 / 14.0));
        viewer.frame().dots.shades.into_iter().max().unwrap()
    };
    let shades = ["o", "4o", "4o$4o", "4o$4o$4o$4o"].map(shade);
    assert!(
        shades[0] > Dots::PREVIEW
            && shades[..3].is_sorted_by(|a, b| a < b)
            && shades[3] == Dots::ALIVE
    );
}

#[test]
fn a_zoom_keeps_the_cell_under_the_pointer_anywhere_on_the_plane() {
    let (mut viewer, at) = (open("glider"), [123.0, 456.0]);
    let (x, y) = ("4e18".into(), "-4,000,000,000,000,000,001".into());
    viewer.act(Command::LookAt { x, y });
    assert_eq!(
        viewer.frame().centre.0,
        Point::new(4e18 as i64, -4e18 as i64 - 1)
    );
    let cell = viewer.view.camera.cell_at(at);
    for factor in [1.7, 0.01, 3.0, 40.0] {
        viewer.act(Command::Zoom {
            factor,
            at: Some(at),
        });
        assert_eq!(viewer.view.camera.cell_at(at), cell);
    }
}

#[test]
fn no_view_and_no_screen_breaks_a_frame() {
    let far = (1i64 << 62) - 1;
    let mut viewer = open(&format!(
        "#Life 1.06\n{far} {far}\n-{far} -{far}\n-{far} {far}\n0 0"
    ));
    assert_eq!(
        viewer
            .frame()
            .dots
            .shades
            .iter()
            .filter(|&&it| it > 0)
            .count(),
        4
    );
    viewer.act(Command::Fates);
    viewer.act(Command::Trails);
    let mut rng = Rng::with_seed(2);
    for _ in 0..3000 {
        let numbers = [0.0, -1.0, 0.5, 2.0, 90.0, 1e-30, 1e30, -1e300, 1e-5, 1e5];
        let [a, b, factor] = [0; 3].map(|_| rng.choice(numbers).unwrap());
        let (at, side) = (Some([a, b]), |it: f64| it.min(300.0) as u32);
        let commands = [
            Command::Pan { by: [a, b] },
            Command::Zoom { factor, at },
            Command::Resize(Screen {
                width: side(a),
                height: side(b),
                is_terminal: rng.bool(),
            }),
            Command::Select { at },
            Command::SelectTo { at },
            Command::Grab { at },
            Command::DragTo { at },
            Command::Nudge { by: [127, -128] },
            Command::Draw { at, alive: None },
            Command::Paste {
                input: "glider".into(),
                at,
            },
            turn("rot90"),
            Command::PutDown,
            Command::MarkBoard,
            Command::Undo,
            Command::Cancel,
            Command::Fit,
        ];
        let _ = viewer.send(rng.choice(commands).unwrap());
        let dots = viewer.frame().dots;
        assert!(!dots.shades.is_empty() && dots.shades.len().is_multiple_of(dots.columns));
        viewer.name_at([a, b]);
    }
}

#[test]
fn a_ship_that_is_followed_moves_the_view_evenly_and_never_drifts() {
    for (name, period, shift) in [
        ("glider", 4, (1, 1)),
        ("loafer", 7, (-1, 0)),
        ("copperhead", 10, (0, -1)),
    ] {
        let mut viewer = open(name);
        viewer.act(Command::Follow);
        let origin = |viewer: &Viewer| viewer.pixel((0, 0)).unwrap();
        let first = viewer.frame().dots;
        for _ in 0..period {
            let before = origin(&viewer);
            viewer.act(STEP);
            for (axis, cells) in [shift.0, shift.1].into_iter().enumerate() {
                let moved = (before[axis] - origin(&viewer)[axis]).abs();
                assert!(
                    (moved - 14.0 * f64::from(cells).abs() / period as f64).abs() < 0.01,
                    "{name}"
                );
            }
        }
        viewer.act(go_to(period << 50));
        viewer.act(go_to(period << 40));
        assert_eq!(viewer.frame().dots, first, "{name}");
    }
}

#[test]
fn one_glider_of_a_gun_can_be_followed_and_the_whole_gun_stays_in_view() {
    let mut viewer = open("gosper-glider-gun");
    viewer.act(go_to(60));
    viewer.select((28, 15), (40, 25));
    viewer.act(Command::Follow);
    let centre = viewer.frame().centre.0;
    viewer.act(go_to(4060));
    assert_eq!(viewer.frame().centre.0, centre.offset(1000, 1000));
    viewer.act(Command::Follow);
    viewer.act(Command::Follow);
    viewer.act(go_to(1 << 30));
    assert!(
        viewer
            .visible()
            .encloses(viewer.universe().bounds().unwrap())
    );
}

#[test]
fn trails_hold_every_cell_that_has_lived() {
    let mut viewer = open("r-pentomino");
    viewer.act(Command::Trails);
    viewer.act(go_to(40));
    let lived: Cells = (0..40)
        .flat_map(|age| Vec::from_iter(later("r-pentomino", age).cells()))
        .map(Into::into)
        .collect();
    let dots = viewer.frame().dots;
    let trails = &lived - &viewer.live();
    assert!(
        trails
            .iter()
            .all(|&cell| dots.at(viewer.pixel(cell).unwrap()) == Some(Dots::TRAIL))
    );
    assert_eq!(
        dots.shades.iter().filter(|&&it| it == Dots::TRAIL).count(),
        trails.len()
    );
    viewer.act(Command::Reset);
    assert!(!viewer.frame().dots.shades.contains(&Dots::TRAIL));
}

#[test]
fn pointing_names_an_object_in_every_phase() {
    for (name, phases, words) in [
        (
            "glider",
            4,
            "glider: spaceship, c/4 diagonal, going south-east",
        ),
        ("beehive", 1, "beehive: still life"),
        ("pulsar", 3, "pulsar: oscillator with period 3"),
        (
            "pentadecathlon",
            15,
            "pentadecathlon: oscillator with period 15",
        ),
        ("gosper-glider-gun", 1, "Gosper glider gun"),
    ] {
        let mut viewer = open(name);
        for _ in 0..phases {
            let at = viewer.pixel(*viewer.live().first().unwrap()).unwrap();
            let found = viewer.name_at(at).unwrap();
            assert_eq!(
                found,
                (
                    viewer
                        .view
                        .camera
                        .area_of(viewer.universe().bounds().unwrap()),
                    words.into()
                )
            );
            viewer.act(STEP);
        }
        assert_eq!(viewer.name_at([1.0, 1.0]), None);
    }
}

#[test]
fn an_explosion_is_followed_by_its_bounds() {
    let mut viewer = open("x = 3, y = 2, rule = B2/S\nobo$2o!");
    viewer.act(Command::Follow);
    viewer.act(go_to(200));
    assert!(
        viewer
            .visible()
            .encloses(viewer.universe().bounds().unwrap())
    );
}

#[test]
fn following_does_not_fly_off_without_the_ship() {
    for change in [
        set_rule("B/S012345678"),
        set_rule("B3/S23:T20,20"),
        turn("rot180"),
    ] {
        let mut viewer = open("glider");
        for command in [Command::Follow, go_to(8), change, go_to(4000)] {
            viewer.act(command);
        }
        assert!(viewer.universe().bounds_in(viewer.visible()).is_some());
    }
}

#[test]
fn a_step_that_gives_way_again_and_again_still_ends() {
    let far_apart = (0..30_000).flat_map(|n| [0, 1, 2].map(|x| (n % 200 * 500 + x, n / 200 * 500)));
    let blinkers = Pattern::from_cells(far_apart).unwrap();
    for engine in [
        crate::Engine::Sparse,
        crate::Engine::Tiles,
        crate::Engine::HashLife,
    ] {
        let mut universe = Universe::new(&blinkers).unwrap();
        universe.set_engine(engine).unwrap();
        for _ in 0..10_000 {
            let mut polls = 0..1;
            let poll = |_| {
                polls.next().map_or(std::ops::ControlFlow::Break(()), |_| {
                    std::ops::ControlFlow::Continue(())
                })
            };
            if universe.advance_with(1, poll).is_ok() {
                break;
            }
        }
        assert_eq!(
            (universe.population(), universe.get((1, 1))),
            (90_000, true),
            "{engine}"
        );
    }
}
