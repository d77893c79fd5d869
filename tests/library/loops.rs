//! Films that track a pattern or make a loop.

use lifeplane::{Board, Film, Form, Format, Pattern, Recorder, Rect, Universe};

use crate::support::*;

fn start(name: &str) -> Universe {
    Universe::new(&Pattern::named(name).unwrap()).unwrap()
}

fn frames(film: Film, universe: &mut Universe) -> Vec<Board> {
    let film = film
        .fitted(
            universe,
            |_| std::ops::ControlFlow::Continue(()),
            |_| Ok::<_, lifeplane::Error>(()),
        )
        .unwrap();
    let mut boards = Vec::new();
    let take = |now: &Universe, window: Option<Rect>| {
        now.snapshot(window.unwrap()).map(|it| boards.push(it))
    };
    film.play(universe, |_| std::ops::ControlFlow::Continue(()), take)
        .unwrap();
    boards
}

#[test]
fn a_tracked_ship_repeats_in_its_window() {
    for (name, period) in [("lwss", 4), ("loafer", 7), ("copperhead", 10)] {
        let mut universe = start(name);
        let film = Film::new(100, 1)
            .unwrap()
            .tracking(&universe, go_on)
            .unwrap();
        let boards = frames(film, &mut universe);
        assert!(
            boards[period..] == boards[..101 - period] && boards[0].width() < 16,
            "{name}"
        );
    }
}

#[test]
fn a_tracked_rake_stays_in_its_window() {
    let mut universe = start("space-rake");
    let film = Film::new(2000, 1000)
        .unwrap()
        .with_window(universe.bounds().unwrap());
    let boards = frames(film.tracking(&universe, go_on).unwrap(), &mut universe);
    assert!(boards[1] == boards[2] && boards[2].population() > 50);
}

#[test]
fn the_first_frame_of_a_loop_follows_its_last() {
    let names = [
        ("block", 1),
        ("pulsar", 3),
        ("glider", 4),
        ("gosper-glider-gun", 30),
        ("simkin-glider-gun", 120),
        ("space-rake", 20),
        ("puffer-train", 140),
        ("pi-heptomino", 2),
    ];
    for (name, period) in names {
        let mut universe = start(name);
        let film = Film::with_stride(0, None)
            .unwrap()
            .looping(&mut universe, go_on)
            .unwrap();
        let boards = frames(film, &mut universe);
        universe.advance(1).unwrap();
        let next = universe
            .snapshot(film.window_on(&universe).unwrap().unwrap())
            .unwrap();
        assert_eq!((boards.len(), &next), (period, &boards[0]), "{name}");
        assert!(next.population() >= start(name).population() as _, "{name}");
    }
}

#[test]
fn a_loop_waits_for_the_stream_to_reach_a_far_window() {
    let mut universe = start("gosper-glider-gun");
    let film = Film::new(0, 4)
        .unwrap()
        .with_window(Rect::new((1000, 980), 40, 40).unwrap());
    let boards = frames(film.looping(&mut universe, go_on).unwrap(), &mut universe);
    assert!(boards.len() == 15 && boards.iter().all(|board| board.population() >= 15));
}

#[test]
fn a_loop_may_begin_in_the_far_future() {
    let (mut near, mut far) = (start("gosper-glider-gun"), start("gosper-glider-gun"));
    let boards = [(7, &mut near), (7 + (30 << 50), &mut far)].map(|(generations, universe)| {
        let film = Film::new(generations, 1).unwrap().looping(universe, go_on);
        frames(film.unwrap(), universe)
    });
    assert!(boards[0] == boards[1]);
}

#[test]
fn an_array_has_the_box_of_the_live_cells_whatever_the_marks() {
    let mut universe = Universe::new(&Pattern::named("glider").unwrap().with_history()).unwrap();
    let recorder = Recorder::new(
        Vec::new(),
        Form::Cells(Format::Json),
        Film::with_stride(4 << 30, None).unwrap(),
    );
    assert_eq!(
        recorder.record(&mut universe, go_on).unwrap(),
        b"[[0,1,0],[0,0,1],[1,1,1]]\n"
    );
}

#[test]
fn what_does_not_repeat_as_a_whole_is_refused() {
    for (name, reason) in [("diehard", "dies"), ("r-pentomino", "different ways")] {
        let film = Film::new(0, 1).unwrap();
        assert!(
            film.looping(&mut start(name), go_on)
                .unwrap_err()
                .to_string()
                .contains(reason)
        );
        assert!(film.tracking(&start(name), go_on).is_err());
    }
}

#[test]
fn a_margin_goes_around_a_given_window_and_a_found_one() {
    let csv = |film: Film| {
        let recorder = Recorder::new(
            Vec::new(),
            Form::Cells(Format::Json),
            film.with_margin(1).unwrap(),
        );
        String::from_utf8(recorder.record(&mut start("block"), go_on).unwrap()).unwrap()
    };
    let (once, framed) = (
        Film::with_stride(0, None).unwrap(),
        "[[0,0,0,0],[0,1,1,0],[0,1,1,0],[0,0,0,0]]\n",
    );
    assert_eq!(csv(once), framed);
    assert_eq!(csv(Film::new(1, 1).unwrap()), framed.repeat(2));
    assert_eq!(
        csv(once.with_window(Rect::new((0, 0), 1, 1).unwrap())),
        "[[0,0,0],[0,1,1],[0,1,1]]\n"
    );
}

#[test]
fn a_tracked_recording_goes_on_with_the_same_windows() {
    let recorder = |out, universe: &Universe, window| {
        let film = Film::new(30, 1)
            .unwrap()
            .with_window(window)
            .tracking(universe, go_on)
            .unwrap();
        Recorder::new(out, Form::Cells(Format::Json), film)
    };
    let (mut universe, window) = (start("loafer"), Rect::new((-2, -2), 14, 14).unwrap());
    let whole = recorder(Vec::new(), &universe, window)
        .record(&mut universe.clone(), go_on)
        .unwrap();
    let mut first = recorder(Vec::new(), &universe, window);
    for _ in 0..12 {
        first.advance(&mut universe, go_on).unwrap();
        first.write(&universe).unwrap();
    }
    // The checkpoint has the velocity.
    let film = Film::new(0, 1).unwrap().with_window(window);
    let mut second = Recorder::new(Vec::new(), Form::Cells(Format::Json), film);
    second
        .resume(&first.checkpoint().unwrap(), &mut universe, &whole[..])
        .unwrap();
    assert_eq!(second.record(&mut universe, go_on).unwrap(), whole);
}

#[test]
fn a_stride_that_makes_no_loop_in_all_of_time_is_refused() {
    let film = Film::new(0, u64::MAX).unwrap();
    let error = film.looping(&mut start("blinker"), go_on).unwrap_err();
    assert!(error.to_string().contains("makes no loop"), "{error}");
}
