#![cfg(feature = "pictures")]

use std::io::Cursor;

use lifeplane::{Animation, Engine, Pattern, Picture, Rect, Universe};

use crate::support::*;

/// The width, and whether each pixel is bright.
fn png(picture: Picture, universe: &Universe) -> (usize, Vec<bool>) {
    let mut bytes = Vec::new();
    picture.write_png(universe, &mut bytes).unwrap();
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut pixels).unwrap();
    assert_eq!(
        (info.width, info.height),
        (picture.width(), picture.height())
    );
    (
        info.width as usize,
        pixels.chunks(3).map(|rgb| rgb[1] > 100).collect(),
    )
}

#[test]
fn a_png_shows_each_cell_at_its_place() {
    let universe = Universe::new(&Pattern::named("glider").unwrap()).unwrap();
    for scale in [1, 3, 10] {
        let (width, bright) = png(
            Picture::with_scale(Rect::new((-1, 0), 5, 3).unwrap(), scale).unwrap(),
            &universe,
        );
        let scale = scale as usize;
        for (x, y) in (0..15).map(|n| (n % 5, n / 5)) {
            assert_eq!(
                bright[(y * scale + scale / 2) * width + x * scale + scale / 2],
                universe.get((x as i64 - 1, y as i64))
            );
        }
    }
}

#[test]
fn a_large_pattern_is_zoomed_out_and_its_gliders_still_show() {
    let universe = run(
        &Pattern::named("gosper-glider-gun").unwrap(),
        Engine::Auto,
        10u64.pow(18),
    );
    let (width, bright) = png(Picture::fit(universe.bounds().unwrap()), &universe);
    assert!((800..=1600).contains(&width));
    assert!((0..width - 1).all(|n| bright[n * width + n]) && !bright[width - 1]);
    assert!(Picture::with_scale(universe.bounds().unwrap(), 1).is_err());
}

#[test]
fn a_gif_has_each_frame() {
    let mut universe = Universe::new(&Pattern::named("blinker").unwrap()).unwrap();
    let picture = Picture::with_scale(Rect::new((0, -1), 3, 3).unwrap(), 1).unwrap();
    let mut animation = Animation::new(Vec::new(), picture).unwrap();
    for _ in 0..3 {
        animation.push(&universe).unwrap();
        universe.advance(1).unwrap();
    }
    let decoder = gif::Decoder::new(Cursor::new(animation.finish().unwrap())).unwrap();
    let lit = |frame: gif::Frame| {
        frame
            .buffer
            .iter()
            .map(|&index| if index == 0 { '.' } else { 'O' })
            .collect::<String>()
    };
    assert_eq!(
        Vec::from_iter(decoder.into_iter().map(|frame| lit(frame.unwrap()))),
        ["...OOO...", ".O..O..O.", "...OOO..."]
    );
}
