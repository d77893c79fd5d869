//! Checks the safety margins of flights against every pair of gliders, and against a plain search.

use fastrand::Rng;

use super::glider::{Glider, HEADINGS, Time, flies};
use super::glider_index::{GliderIndex, MEETING_LASTS};
use super::lone_gliders::CLEARANCE;
use super::obstacles::Obstacles;
use super::scan::MARGIN;
use crate::engine::sparse::Sparse;
use crate::engine::tiles::area_of;
use crate::geometry::{Point, Span};
use crate::rule::Rule;

fn cells(glider: &Glider, time: Time) -> Vec<Point> {
    glider
        .spans(time)
        .into_iter()
        .flat_map(Span::cells)
        .collect()
}

fn distance(a: Point, b: Point) -> i64 {
    (a.x - b.x).abs().max((a.y - b.y).abs())
}

fn least_distance(a: &[Point], b: &[Point]) -> i64 {
    a.iter()
        .flat_map(|&a| b.iter().map(move |&b| distance(a, b)))
        .min()
        .unwrap()
}

/// A glider at `corner` in each heading and phase.
fn gliders_at(corner: Point) -> impl Iterator<Item = Glider> {
    (0..4 * HEADINGS).map(move |n| Glider::in_phase(n / 4, n % 4, corner, 0))
}

#[test]
fn the_arithmetic_is_the_glider_that_sparse_steps() {
    for glider in gliders_at(Point::new(-3, 5)) {
        let mut sparse = Sparse::default();
        sparse.live.extend(cells(&glider, 0));
        for time in 1..10 {
            sparse
                .step(&Rule::default().table, None, |_| Ok(()))
                .unwrap();
            assert_eq!(sparse.live, cells(&glider, time).into_iter().collect());
            let shape = glider
                .spans(time)
                .iter()
                .rfold(0, |shape, span| shape << 3 | span.bits as u16);
            assert_eq!(
                Glider::with_shape(shape, glider.corner(time), time),
                Some(glider)
            );
        }
    }
}

#[test]
fn the_glider_flies_under_the_rules_that_are_known_to_have_it() {
    let flies_under = |rule: &str| {
        (0..HEADINGS).all(|heading| flies(heading, &rule.parse::<Rule>().unwrap().tables()[0]))
    };
    assert!(
        ["Life", "HighLife", "B38/S238", "B3/S2-i34q", "AntiLife"]
            .into_iter()
            .all(flies_under)
    );
    assert!(
        ![
            "Seeds",
            "B34/S34",
            "B35/S23",
            "B3/S234",
            "B3/S2",
            "Day and Night"
        ]
        .into_iter()
        .any(flies_under)
    );
}

/// Under any rule two patterns run as they would alone for as long as no cell sees both, which is
/// while they are more than 2 cells apart.
#[test]
fn every_pair_of_gliders_that_touches_does_so_at_its_meeting() {
    const REACH: i64 = 13;
    let (mut touching, mut meeting_in_vain) = (0, 0);
    for first in gliders_at(Point::default()) {
        let mut glider_index = GliderIndex::default();
        glider_index.insert(&first);
        let offsets =
            (-REACH..=REACH).flat_map(|y| (-REACH..=REACH).map(move |x| Point::new(x, y)));
        for second in offsets.flat_map(gliders_at) {
            let is_near = |&time: &Time| distance(first.corner(time), second.corner(time)) < 6;
            let touches =
                |&time: &Time| least_distance(&cells(&first, time), &cells(&second, time)) <= 2;
            if first.heading == second.heading {
                let middle = |glider: &Glider| [glider.corner(0).offset(1, 1)];
                let is_lone = |one: &Glider, other: &Glider| {
                    least_distance(&middle(one), &cells(other, 0)) > 1 + CLEARANCE
                };
                assert!(
                    !(is_lone(&first, &second)
                        && is_lone(&second, &first)
                        && (0..4).any(|time| touches(&time)))
                );
                continue;
            }
            let meeting = glider_index.next_meeting(&second, -1000);
            let times: Vec<Time> = (-50..50).filter(is_near).filter(touches).collect();
            for &time in &times {
                let meeting = meeting.expect("gliders that touch have a meeting");
                assert!((time - meeting).abs() <= MEETING_LASTS);
                assert_eq!(glider_index.next_meeting(&second, time), Some(meeting));
                // Whatever the collision produces starts within a cell of either glider.
                let spread = cells(&second, time)
                    .into_iter()
                    .map(|cell| distance(cell, second.corner(meeting)) + 1);
                assert!(spread.max().unwrap() + 3 + 1 + CLEARANCE <= MARGIN as i64);
            }
            touching += usize::from(!times.is_empty());
            meeting_in_vain += usize::from(times.is_empty() && meeting.is_some());
        }
    }
    assert!(
        touching > 10_000 && meeting_in_vain < touching / 2,
        "{touching} {meeting_in_vain}"
    );
}

#[test]
fn the_distance_to_the_obstacles_is_never_too_long_nor_much_too_short() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..300 {
        let (centre, scale) = (
            rng.choice([0, -1 << 55, 77 << 30]).unwrap(),
            1i64 << rng.u32(1..30),
        );
        let mut place = || Point::new(centre + rng.i64(-scale..scale), rng.i64(-scale..scale));
        let (places, mut obstacles, mut level): (Vec<Point>, Obstacles, u32) =
            ((0..12).map(|_| place()).collect(), Obstacles::default(), 0);
        places[..6]
            .iter()
            .for_each(|&place| obstacles.set_tile(place, true));
        places[6..]
            .iter()
            .for_each(|&place| obstacles.add_meeting(place));
        places[..3]
            .iter()
            .filter(|place| !places[3..6].contains(place))
            .for_each(|&place| obstacles.set_tile(place, false));
        places[9..]
            .iter()
            .for_each(|&place| obstacles.remove_meeting(place));
        for n in 0..56 {
            let cell = area_of(place(), 0).top_left().offset(n, n * 7 % 56);
            let nearest = |&place: &Point| {
                let area = area_of(place, 0);
                distance(
                    cell,
                    Point::new(
                        cell.x.clamp(area.left, area.right - 1),
                        cell.y.clamp(area.top, area.bottom - 1),
                    ),
                )
            };
            let (truth, bound) = (
                places[3..9].iter().map(nearest).min().unwrap() as u64,
                obstacles.distance(cell, &mut level),
            );
            assert!(
                bound <= truth && truth <= 4 * bound + 112,
                "{bound} {truth}"
            );
        }
    }
}
