//! The part of a rule after the colon, which names a bounded grid.

use std::fmt;

use nom::character::complete::{char, i64 as integer, one_of, u32 as whole};
use nom::combinator::{all_consuming, opt, peek};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::grid::{Grid, Surface};

const LONGEST_SIDE: i64 = 2_000_000_000;

#[derive(Clone, Copy, Default)]
struct Side {
    length: i64,
    twisted: bool,
    shift: i64,
}

fn side(input: &str) -> IResult<&str, Side> {
    (
        whole,
        opt(char('*')),
        opt(preceded(peek(one_of("+-")), integer)),
    )
        .map(|(length, star, shift)| Side {
            length: length.into(),
            twisted: star.is_some(),
            shift: shift.unwrap_or(0),
        })
        .parse(input)
}

/// The grid, `None` for the unbounded plane, or the reason why `text` names neither.
pub(super) fn parse(text: &str) -> Result<Option<Grid>, &'static str> {
    if text.is_empty() {
        return Ok(None);
    }
    let (_, (letter, across, down)) = all_consuming((
        one_of("PTKCSptkcs"),
        opt(side),
        opt(preceded(char(','), side)),
    ))
    .parse(text)
    .map_err(|_| "a grid is P, T, K, C or S and its size, such as :T100,80")?;
    let letter = letter.to_ascii_uppercase();
    if letter == 'S' && down.is_some() {
        return Err("a sphere has one size, such as :S40");
    }
    let across = across.unwrap_or_default();
    let down = down.unwrap_or(Side {
        length: across.length,
        ..Side::default()
    });
    let (width, height) = (across.length, down.length);
    let shifts = usize::from(across.shift != 0) + usize::from(down.shift != 0);
    let twists = usize::from(across.twisted) + usize::from(down.twisted);

    if width.max(height) > LONGEST_SIDE {
        return Err("a side of a grid is at most 2,000,000,000");
    } else if twists > usize::from(letter == 'K') {
        return Err("only a Klein bottle (K) takes a star, and on one side only");
    } else if shifts > usize::from(matches!(letter, 'T' | 'K')) {
        return Err("only a torus (T) or a Klein bottle (K) takes a shift, and on one side only");
    } else if width.min(height) == 0 && (shifts > 0 || !matches!(letter, 'P' | 'T')) {
        return Err("only P and T without a shift may have an unbounded side (0)");
    }
    let surface = match letter {
        'P' => Surface::Plane,
        'T' => Surface::Torus {
            shift_x: across.shift % width.max(1),
            shift_y: down.shift % height.max(1),
        },
        'K' => {
            let (twisted, plain) = if across.twisted {
                (across, down)
            } else {
                (down, across)
            };
            if plain.shift != 0 {
                return Err("a Klein bottle's shift goes on the starred side");
            }
            let shifted = twisted.shift % twisted.length != 0 && twisted.length % 2 == 0;
            Surface::Klein {
                mirrors_x: across.twisted,
                shift: shifted.into(),
            }
        }
        'C' => Surface::Cross,
        _ => Surface::Sphere,
    };
    Ok((width.max(height) > 0).then_some(Grid {
        width,
        height,
        surface,
    }))
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (w, h) = (self.width, self.height);
        let signed = |shift: i64| {
            if shift == 0 {
                String::new()
            } else {
                format!("{shift:+}")
            }
        };
        match self.surface {
            Surface::Plane => write!(f, "P{w},{h}"),
            Surface::Torus { shift_x, shift_y } => {
                write!(f, "T{w}{},{h}{}", signed(shift_x), signed(shift_y))
            }
            Surface::Klein {
                mirrors_x: true,
                shift,
            } => write!(f, "K{w}*{},{h}", signed(shift)),
            Surface::Klein { shift, .. } => write!(f, "K{w},{h}*{}", signed(shift)),
            Surface::Cross => write!(f, "C{w},{h}"),
            Surface::Sphere => write!(f, "S{w}"),
        }
    }
}
