//! Reading `.npy`.

use std::io::{self, Read};

use nom::bytes::complete::{tag, take_until};
use nom::character::complete::{char, multispace0, one_of, u8 as small, u64 as whole};
use nom::combinator::opt;
use nom::multi::many_m_n;
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use super::MAGIC;
use crate::board::Stack;
use crate::error::{Error, Result};

/// Values are read this many at a time, so that they stay in the processor's cache until they are packed.
const CHUNK: usize = 1 << 17;

/// No header of an array of plain numbers comes near this length.
const LONGEST_HEADER: u32 = 1 << 20;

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

/// How the values are stored.
struct Encoding {
    size: usize,
    is_big_endian: bool,
    is_bool: bool,
    /// The bit patterns of 1 and of -0.0, which is a float's second way to write 0.
    one: u64,
    minus_zero: u64,
}

impl Encoding {
    fn parse(description: &str) -> Option<Self> {
        let (_, (order, kind, size)) = data_type(description).ok()?;
        let (one, minus_zero): (u64, u64) = match (kind, size) {
            ('f', 2) => (0x3c00, 1 << 15),
            ('f', 4) => (1f32.to_bits().into(), 1 << 31),
            ('f', 8) => (1f64.to_bits(), 1 << 63),
            ('b' | 'i' | 'u', 1 | 2 | 4 | 8) => (1, 0),
            _ => return None,
        };
        Some(Self {
            size: size.into(),
            is_big_endian: order == '>',
            is_bool: kind == 'b',
            one,
            minus_zero,
        })
    }

    /// Turns the values in `bytes` into one byte per cell, in place. Fails with the index of a value that is not 0 or
    /// 1.
    fn decode(&self, bytes: &mut [u8]) -> Result<(), usize> {
        match self.size {
            // numpy takes any byte but 0 as true.
            1 if self.is_bool => bytes
                .iter_mut()
                .for_each(|byte| *byte = u8::from(*byte != 0)),
            1 => {}
            2 => self.narrow::<2>(bytes)?,
            4 => self.narrow::<4>(bytes)?,
            _ => self.narrow::<8>(bytes)?,
        }
        Ok(())
    }

    fn narrow<const SIZE: usize>(&self, bytes: &mut [u8]) -> Result<(), usize> {
        for index in 0..bytes.len() / SIZE {
            let mut value = [0; 8];
            value[..SIZE].copy_from_slice(&bytes[index * SIZE..][..SIZE]);
            let bits = match self.is_big_endian {
                true => u64::from_be_bytes(value) >> (64 - 8 * SIZE),
                false => u64::from_le_bytes(value),
            };
            // Test for 0 and 1 at once: a branch on the cell's value would be mispredicted half the time.
            if (bits ^ self.one).min(bits & !self.minus_zero) != 0 {
                return Err(index);
            }
            bytes[index] = u8::from(bits == self.one);
        }
        Ok(())
    }
}

/// Reads an array of two or more dimensions, and never holds more of its bytes than a chunk.
pub(crate) fn read(input: &mut dyn Read) -> Result<Stack> {
    let header = read_header(input)?;
    let field = |key: &str| field(&header, key).ok_or_else(damaged);
    let by_columns = field("fortran_order")?.starts_with("True");
    let (_, sides) = shape(field("shape")?).map_err(|_| damaged())?;
    let sides: Vec<usize> = sides
        .into_iter()
        .map(|side| side.try_into().unwrap_or(usize::MAX))
        .collect();
    let encoding = Encoding::parse(field("descr")?).ok_or_else(|| {
        Error::invalid("the .npy must hold bool, integer or float values of up to 8 bytes")
    })?;
    if sides.len() < 2 {
        let message = format!("a board has 2 dimensions, but the .npy has {}", sides.len());
        return Err(Error::invalid(message));
    }
    let wrong_length = || {
        let sides: Vec<String> = sides.iter().map(usize::to_string).collect();
        Error::invalid(format!(
            "the .npy is truncated or damaged: its data is not {} values",
            sides.join(" by ")
        ))
    };

    let mut stack = Stack::dead(&sides)?;
    let count = stack.len() as u64 * stack.area() as u64;
    let place = |number: u64| {
        if by_columns {
            in_c_order(number, &sides)
        } else {
            number
        }
    };
    let mut buffer: Vec<u8> = vec![0; count.min(CHUNK as u64) as usize * encoding.size];
    for first in (0..count).step_by(CHUNK) {
        let length = (count - first).min(CHUNK as u64) as usize;
        let bytes = &mut buffer[..length * encoding.size];
        fill(input, bytes, wrong_length)?;
        encoding.decode(bytes).map_err(|index| {
            stack.locate(place(first + index as u64), "only 0 and 1 are cells".into())
        })?;
        if by_columns {
            let live = bytes[..length]
                .iter()
                .zip(first..)
                .filter(|(cell, _)| **cell != 0);
            for (&cell, number) in live {
                stack.put(place(number), &[cell])?;
            }
        } else {
            stack.put(first, &bytes[..length])?;
        }
    }

    let mut more: Vec<u8> = Vec::new();
    input.take(MAGIC.len() as u64).read_to_end(&mut more)?;
    match &more[..] {
        [] => Ok(stack),
        MAGIC => Err(Error::invalid(
            "this is a series of .npy files in one: save them as one array, with numpy.stack",
        )),
        _ => Err(wrong_length()),
    }
}

fn damaged() -> Error {
    Error::invalid("the .npy header is damaged or truncated")
}

fn read_header(input: &mut dyn Read) -> Result<String> {
    let (mut start, mut length) = ([0; MAGIC.len() + 2], [0; 4]);
    fill(input, &mut start, damaged)?;
    match start[MAGIC.len()] {
        1 => fill(input, &mut length[..2], damaged)?,
        2 | 3 => fill(input, &mut length, damaged)?,
        _ => return Err(damaged()),
    }
    let length = Some(u32::from_le_bytes(length)).filter(|&length| length <= LONGEST_HEADER);
    let mut header: Vec<u8> = vec![0; length.ok_or_else(damaged)? as usize];
    fill(input, &mut header, damaged)?;
    String::from_utf8(header).map_err(|_| damaged())
}

fn fill(input: &mut dyn Read, bytes: &mut [u8], too_short: impl Fn() -> Error) -> Result<()> {
    input.read_exact(bytes).map_err(|error| match error.kind() {
        io::ErrorKind::UnexpectedEof => too_short(),
        _ => error.into(),
    })
}

/// Converts an index from Fortran order, where the first axis varies fastest, to C order, where the last does.
fn in_c_order(mut number: u64, sides: &[usize]) -> u64 {
    let mut place: u64 = 0;
    for &side in sides {
        place = place * side as u64 + number % side as u64;
        number /= side as u64;
    }
    place
}
