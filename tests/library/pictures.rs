#![cfg(feature = "pictures")]

use std::io::Cursor;

use fastrand::Rng;
use lifeplane::{Animation, Engine, Film, Pattern, Picture, Rect, Universe};

use crate::support::*;

/// The width, and whether each pixel is bright.
fn png(picture: Picture, universe: &Universe) -> (usize, Vec<bool>) {
    let mut bytes = Vec::new();
    picture.write_png(universe, &mut bytes).unwrap();
    let (width, greens) = decode(picture, bytes);
    (width, greens.iter().map(|&green| green > 100).collect())
}

/// The width, and the green of each pixel.
fn decode(picture: Picture, bytes: Vec<u8>) -> (usize, Vec<u8>) {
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
        pixels.chunks(3).map(|rgb| rgb[1]).collect(),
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

#[test]
fn zoomed_out_the_denser_is_the_brighter() {
    // Squares of 64 by 64: empty, with a lone cell, and then ever fuller. The last is cut short.
    let mut rng = Rng::with_seed(3);
    let mut live = Cells::from([(70, 9)]);
    for (square, percent) in (2..).zip([2, 10, 50, 95, 95]) {
        let all = (0..64 * 64).map(|n| (64 * square + n % 64, n / 64));
        live.extend(all.filter(|_| rng.u8(..100) < percent));
    }
    let picture =
        Picture::zoomed(Rect::new((0, 0), 6 * 64 + 20, 64).unwrap(), 64, Some(1)).unwrap();
    let mut bytes = Vec::new();
    let universe = Universe::new(&pattern(&live, "Life")).unwrap();
    picture.write_png(&universe, &mut bytes).unwrap();
    let (_, greens) = decode(picture, bytes);
    assert!(greens[..6].is_sorted_by(|a, b| a < b), "{greens:?}");
    assert!(
        greens[1] > greens[0] + 60 && greens[5] > greens[2] + 60,
        "{greens:?}"
    );
    assert_eq!(greens[5], greens[6]);
}

#[test]
fn a_field_too_full_for_64_bits_has_one_shade() {
    let field: Pattern = field_of_blinkers(60).parse().unwrap();
    let picture = Picture::zoomed(
        Rect::new((5, 5), 1 << 58, 1 << 58).unwrap(),
        1 << 55,
        Some(1),
    )
    .unwrap();
    let (_, bright) = png(picture, &Universe::new(&field).unwrap());
    assert_eq!(bright, [true; 64]);
}

#[test]
fn a_tall_picture_has_no_seams() {
    let diagonal: Cells = (0..2100).map(|n| (n, n)).collect();
    let picture = Picture::with_scale(bounds(&diagonal).unwrap(), 1).unwrap();
    let (width, bright) = png(
        picture,
        &Universe::new(&pattern(&diagonal, "Life")).unwrap(),
    );
    assert!((0..bright.len()).all(|n| bright[n] == (n % width == n / width)));
}

#[test]
fn a_heat_map_is_brightest_where_cells_live_longest() {
    let mut blinker = Universe::new(&Pattern::named("blinker").unwrap()).unwrap();
    let sum = Film::new(2, 1)
        .unwrap()
        .sum(&mut blinker, 1, |_| std::ops::ControlFlow::Continue(()))
        .unwrap();
    let picture = |side| Picture::with_scale(Rect::new((0, -1), side, side).unwrap(), 1).unwrap();
    let mut bytes = Vec::new();
    picture(3).write_heat_map(&sum, &mut bytes).unwrap();
    let (_, greens) = decode(picture(3), bytes);
    assert!(
        [0, 1, 3, 4].map(|n| greens[n]).is_sorted_by(|a, b| a < b),
        "{greens:?}"
    );
    assert!(picture(4).write_heat_map(&sum, Vec::new()).is_err());
}
