//! The recorder. A run that is stopped and resumed must give the bytes of an unbroken one.

use std::cell::RefCell;
use std::io::{self, Write};
use std::ops::ControlFlow;

use lifeplane::{ErrorKind, Film, Form, Format, Pattern, Progress, Recorder, Rect, Universe};

fn go_on(_: Progress) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

fn glider() -> Universe {
    Universe::new(&Pattern::named("glider").unwrap().with_generation(7)).unwrap()
}

/// A writer whose bytes outlive a recorder that is dropped.
struct Shared<'a>(&'a RefCell<Vec<u8>>);

impl Write for Shared<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Each form that holds a series or a sum, with its zoom and whether it sums.
fn styles() -> Vec<(Form, Option<u64>, bool)> {
    let text = Form::Text(|universe, _, out| Ok(writeln!(out, "{}", universe.generation())?));
    let [json, npy, csv, rle] =
        [Format::Json, Format::Npy, Format::Csv, Format::Rle].map(Form::Cells);
    let mut styles = vec![
        (npy, Some(2), false),
        (csv, Some(2), true),
        (npy, None, true),
    ];
    styles.extend([json, npy, rle, text, Form::Stats].map(|form| (form, None, false)));
    #[cfg(feature = "pictures")]
    styles.extend([(Form::Gif, None, false), (Form::Png, None, true)]);
    styles
}

fn recorder<W: Write>(
    out: W,
    film: Film,
    (form, zoom, is_sum): (Form, Option<u64>, bool),
) -> Recorder<W> {
    let recorder = Recorder::new(out, form, film).zoomed(zoom, None);
    if is_sum { recorder.summed() } else { recorder }
}

#[test]
fn a_glider_is_recorded_where_it_is_known_to_be() {
    let record = |form, film| {
        let bytes = Recorder::new(Vec::new(), form, film).record(&mut glider(), go_on);
        String::from_utf8(bytes.unwrap()).unwrap()
    };
    let (series, last) = (
        Film::new(12, 8).unwrap(),
        Film::with_stride(12, None).unwrap(),
    );
    let rows = "7,5,0,0,3,3\n15,5,2,2,3,3\n19,5,3,3,3,3\n";
    assert_eq!(
        record(Form::Stats, series).split_once('\n').unwrap().1,
        rows
    );
    let array = "[[0,1,0],[0,0,1],[1,1,1]]\n";
    assert_eq!(record(Form::Cells(Format::Json), last), array);
    assert_eq!(
        record(Form::Cells(Format::Json), series.following(&glider())),
        array.repeat(3)
    );

    let nowhere = last.with_window(Rect::new((-9, -9), 1, 1).unwrap());
    for (film, x) in [
        (last, serde_json::json!(3)),
        (nowhere, serde_json::json!(null)),
    ] {
        let line: serde_json::Value = serde_json::from_str(&record(Form::StatsJson, film)).unwrap();
        assert_eq!((&line["x"], line["rule"].as_str()), (&x, Some("B3/S23")));
    }
}

#[test]
fn a_recording_goes_on_from_any_frame_and_from_between_two() {
    let plain = Film::new(22, 5).unwrap();
    for film in [plain, plain.following(&glider())] {
        for style in styles() {
            let whole = recorder(Vec::new(), film, style)
                .record(&mut glider(), go_on)
                .unwrap();
            for frames in 1..=film.frames() {
                let (bytes, mut universe) = (RefCell::default(), glider());
                let mut first = recorder(Shared(&bytes), film, style);
                for _ in 0..frames {
                    assert!(first.advance(&mut universe, go_on).unwrap());
                    first.write(&universe).unwrap();
                }
                universe.advance(u64::from(frames % 2 == 1)).unwrap();
                let checkpoint = first.checkpoint().unwrap();
                let mut made =
                    (checkpoint.sum()).map_or(bytes.take(), |sum| sum.as_bytes().to_vec());
                let rest = Film::new(0, 5).unwrap();
                let rest = first
                    .window()
                    .map_or(rest, |window| rest.with_window(window));

                let mut second = recorder(Vec::new(), rest, style);
                let cut_short = [&made[..], b"half a frame"].concat();
                second
                    .resume(&checkpoint, &mut universe.clone(), &cut_short[..])
                    .unwrap();
                let resumed = second.record(&mut universe.clone(), go_on).unwrap();
                assert!(resumed == whole, "{style:?} after {frames} frames");

                made[0] ^= 1;
                let damaged =
                    recorder(Vec::new(), rest, style).resume(&checkpoint, &mut universe, &made[..]);
                assert!(damaged.unwrap_err().to_string().contains("has changed"));
            }
        }
    }
}

#[test]
fn what_a_form_cannot_hold_is_refused_before_the_run() {
    let film = Film::new(u64::MAX / 2, 1).unwrap();
    let vast = film.with_window(Rect::new((0, 0), 1 << 20, 1 << 20).unwrap());
    for (film, style, kind) in [
        (
            film,
            (Form::Cells(Format::Csv), None, false),
            ErrorKind::InvalidInput,
        ),
        (film, (Form::Stats, Some(2), false), ErrorKind::InvalidInput),
        (film, (Form::Stats, None, true), ErrorKind::InvalidInput),
        (
            vast,
            (Form::Cells(Format::Npy), None, false),
            ErrorKind::TooLarge,
        ),
    ] {
        let outcome = recorder(io::sink(), film, style).record(&mut glider(), go_on);
        assert_eq!(outcome.unwrap_err().kind(), kind, "{style:?}");
    }
    assert!(
        Recorder::new(io::sink(), Form::Stats, film)
            .finish()
            .is_err()
    );
}
