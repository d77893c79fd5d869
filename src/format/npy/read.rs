//! Reading `.npy`.

use nom::bytes::complete::{tag, take_until};
use nom::character::complete::{char, multispace0, one_of, u8 as small, u64 as whole};
use nom::combinator::opt;
use nom::multi::many_m_n;
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use super::MAGIC;
use crate::board::Board;
use crate::error::{Error, Result};
use crate::format::array::a_series;

/// The header from the value of `key` on.
fn field<'a>(header: &'a str, key: &str) -> Option<&'a str> {
    let found: IResult<&str, _> = (
        take_until(key),
        tag(key),
        one_of("'\""),
        multispace0,
        char(':'),
        multispace0,
    )
        .parse(header);
    found.ok().map(|(value, _)| value)
}

/// The byte order, the kind and the size of a value, as in `'<f8'`.
fn data_type(input: &str) -> IResult<&str, (char, char, u8)> {
    delimited(
        one_of("'\""),
        (one_of("<>|="), one_of("biuf"), small),
        one_of("'\""),
    )
    .parse(input)
}

fn shape(input: &str) -> IResult<&str, Vec<u64>> {
    let side = terminated(
        preceded(multispace0, whole),
        (opt(char('L')), opt(char(',')), multispace0),
    );
    delimited(char('('), many_m_n(0, 64, side), char(')')).parse(input)
}

/// The header and the values.
fn split(bytes: &[u8]) -> Option<(&str, &[u8])> {
    let (length, rest): (usize, &[u8]) = match *bytes.get(MAGIC.len()..)? {
        [1, _, a, b, ref rest @ ..] => (u16::from_le_bytes([a, b]).into(), rest),
        [2 | 3, _, a, b, c, d, ref rest @ ..] => (u32::from_le_bytes([a, b, c, d]) as usize, rest),
        _ => return None,
    };
    let (header, values) = rest.split_at_checked(length)?;
    Some((str::from_utf8(header).ok()?, values))
}

pub(in crate::format) fn parse(bytes: &[u8]) -> Result<Board> {
    let damaged = || Error::invalid("the .npy header is damaged or truncated");
    let (header, values) = split(bytes).ok_or_else(damaged)?;
    let by_columns = field(header, "fortran_order")
        .ok_or_else(damaged)?
        .starts_with("True");
    let (height, width) = match shape(field(header, "shape").ok_or_else(damaged)?)
        .map_err(|_| damaged())?
        .1[..]
    {
        [height, width] => (height, width),
        [frames, height, width] => {
            return Err(a_series().about(format_args!(
                "the .npy has shape ({frames}, {height}, {width})"
            )));
        }
        ref sides => {
            return Err(Error::invalid(format!(
                "a board has 2 dimensions, but the .npy has {}",
                sides.len()
            )));
        }
    };
    let unusable =
        || Error::invalid("the .npy must hold bool, integer or float values of up to 8 bytes");
    let (_, (order, kind, size)) =
        data_type(field(header, "descr").ok_or_else(damaged)?).map_err(|_| unusable())?;
    let (one, minus_zero): (u64, u64) = match (kind, size) {
        ('f', 2) => (0x3c00, 1 << 15),
        ('f', 4) => (1f32.to_bits().into(), 1 << 31),
        ('f', 8) => (1f64.to_bits(), 1 << 63),
        ('b' | 'i' | 'u', 1 | 2 | 4 | 8) => (1, 0),
        _ => return Err(unusable()),
    };

    Board::check_size(width, height)?;
    let (width, height, size) = (width as usize, height as usize, usize::from(size));
    match values.split_at_checked((width * height).saturating_mul(size)) {
        Some((_, [])) => {}
        Some((_, more)) if more.starts_with(MAGIC) => return Err(a_series()),
        _ => {
            return Err(Error::invalid(format!(
                "the .npy is truncated or damaged: its data is not {height} by {width} values"
            )));
        }
    }
    let mut cells: Vec<u8> = vec![0; width * height];
    for (index, value) in values.chunks_exact(size).enumerate() {
        let push = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = if order == '>' {
            value.iter().fold(0, push)
        } else {
            value.iter().rfold(0, push)
        };
        let at = if by_columns {
            index % height * width + index / height
        } else {
            index
        };
        if bits != one && bits & !minus_zero != 0 {
            let (row, column) = (at / width + 1, at % width + 1);
            return Err(Error::invalid(format!(
                "row {row}, column {column}: only 0 and 1 are cells"
            ))
            .at(row, column));
        }
        cells[at] = (bits == one).into();
    }
    Ok(Board::from_cells(width, height, cells))
}
