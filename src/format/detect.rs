//! Tells the format from the content, and hands the text to its parser. `FORMS` says how.

use std::io::Read;
use std::ops::Range;
use std::sync::Arc;

use super::array::{self, cell_list, cell_table};
use super::markup::{self, Unwrapped};
use super::rle::{self, ship_list};
use super::source::{Draft, Source, is_prose};
use super::stream::{self, Stream};
use super::text::{NOT_UTF8, decode, written_lines};
use super::{apgcode, dblife, leading_numbers, life, macrocell, npy, pbm, plaintext};
use crate::error::{Error, ErrorKind, Result};
use crate::limits::MAX_INPUT_BYTES;
use crate::pattern::marks::Marks;
use crate::quadtree::Tree;
use crate::rule::{Rule, States};
use Reading::{Parse, ParseAt, Refuse};
use Sign::{Anywhere, Comment, FirstLine, Magic};

/// The *sign* by which a form of input is recognised. The kinds are tried in this order.
enum Sign {
    /// The file starts with these bytes. Such a file is not text, so it can only be refused.
    Magic(&'static [u8]),
    /// A search of all the text finds the form's start, whatever prose and code blocks surround it.
    Anywhere(fn(&str) -> Option<&str>),
    /// A `#` or `!` line above the first cells. The test is given that line and the text.
    Comment(fn(&str, &str) -> bool),
    /// A line that is not a comment, down to the first that is not a title. The test is given that line and the text.
    FirstLine(fn(&str, &str) -> bool),
}

/// What to do with input that has a sign: parse it or refuse it.
enum Reading {
    Parse(fn(&Source) -> Result<Draft>),
    /// The parser is also given the place of the sign.
    ParseAt(fn(&Source, &str) -> Result<Draft>),
    /// What the input is, to follow "this is".
    Refuse(&'static str),
}

/// Every form but `.npy`, which is not text. If two signs fit one line, the earlier row here wins. A test may be called
/// on every line, so it must look at the rest of the text only once its own line fits. Text with no sign is an array in
/// brackets, a table, or no pattern.
#[rustfmt::skip]
const FORMS: &[(Sign, Reading)] = &[
    (Magic(b"PK\x03\x04"), Refuse("a zip archive (as .npz and .xlsx are): unpack it, or save one array as .npy or .csv")),
    (Magic(b"\x89PNG"), Refuse("a PNG picture, which lifeplane writes but does not read")),
    (Magic(b"GIF8"), Refuse("a GIF picture, which lifeplane writes but does not read")),
    (Magic(b"\xff\xd8\xff"), Refuse("a JPEG picture, not a pattern")),
    (Magic(b"P4\n"), Refuse("a binary PBM picture: save it as plain PBM (P1)")),

    (Anywhere(rle::find_header), ParseAt(rle::parse)),

    (Comment(|line, _| line.starts_with("#MCell")), Refuse("an MCell file: save it as RLE")),
    (Comment(|line, _| life::is_signature(line)), Parse(life::parse)),
    (Comment(plaintext::is_drawn_with_hashes), Parse(plaintext::parse)),

    (FirstLine(|line, _| macrocell::is_signature(line)), Parse(macrocell::parse)),
    (FirstLine(|line, _| apgcode::is_one(line)), ParseAt(apgcode::parse)),
    (FirstLine(|line, _| apgcode::has_no_cells(line)), Refuse("a Catagolue code for an oversized or growing object, which holds no cells: get its RLE or a sample soup")),
    (FirstLine(|line, _| ship_list::is_record(line)), ParseAt(ship_list::parse)),
    (FirstLine(life::starts_xlife_list), Parse(life::parse)),
    (FirstLine(dblife::starts), ParseAt(dblife::parse)),
    (FirstLine(|line, _| pbm::is_signature(line)), ParseAt(pbm::parse)),
    (FirstLine(leading_numbers::starts), ParseAt(leading_numbers::parse)),
    (FirstLine(cell_table::starts), ParseAt(cell_table::parse)),
    (FirstLine(cell_list::starts_lines), ParseAt(cell_list::parse_lines)),
    (FirstLine(rle::looks_like_body), ParseAt(rle::parse)),
    (FirstLine(plaintext::is_placed_row), Parse(life::parse)),
    (FirstLine(|line, _| plaintext::looks_like_row(line)), Parse(plaintext::parse)),
    (FirstLine(plaintext::starts_other_marks), Parse(plaintext::parse)),
];

impl Reading {
    fn read(&self, source: &Source, place: &str) -> Result<Draft> {
        match self {
            Parse(parse) => parse(source),
            ParseAt(parse) => parse(source, place),
            Refuse(what) => Err(refusal(what)),
        }
    }
}

fn refusal(what: &str) -> Error {
    Error::new(ErrorKind::Unsupported, format!("this is {what}"))
}

/// How input is to be read.
#[derive(Clone, Copy, Default)]
pub(crate) struct Wishes {
    /// A rule that replaces the input's own.
    pub(crate) rule: Option<Rule>,
    /// Whether input under a History or Super rule keeps its states.
    pub(crate) keeps_marks: bool,
    /// Whether pairs in brackets are coordinates of live cells, even where they could be a board of two columns.
    pub(crate) expects_places: bool,
}

impl Wishes {
    pub(crate) fn of_rule(rule: Option<Rule>) -> Self {
        Self {
            rule,
            ..Self::default()
        }
    }
}

/// Reads input in any format. Arrays may be far longer than other input, so their cells are packed as they arrive.
pub(crate) fn read(stream: Stream, wishes: Wishes) -> Result<Draft> {
    let start = stream.start();
    if start.starts_with(npy::MAGIC) {
        return npy::read(&mut stream.into_reader()).map(Draft::of_stack);
    } else if wishes.expects_places || !array::fast::starts(&start) {
        return parse(stream.into_bytes()?, wishes);
    }
    let (mut rest, mut text): (_, Vec<u8>) = (stream.into_reader(), Vec::new());
    rest.by_ref()
        .take(MAX_INPUT_BYTES + 1)
        .read_to_end(&mut text)?;
    match stream::check_length(text.len() as u64) {
        Err(too_long) => array::fast::read(&mut text.chain(rest))?
            .ok_or(too_long)
            .map(Draft::of_stack),
        // JSON has no titles or headers that could be mistaken for cells, so the fast reader can be tried first.
        Ok(()) if text.starts_with(b"[") => match array::fast::read(&mut &text[..])? {
            Some(stack) => Ok(Draft::of_stack(stack)),
            None => parse(text, wishes),
        },
        Ok(()) => parse(text, wishes),
    }
}

fn parse(bytes: Vec<u8>, wishes: Wishes) -> Result<Draft> {
    for form in FORMS {
        if let (Magic(magic), Refuse(what)) = form
            && bytes.starts_with(magic)
        {
            return Err(refusal(what));
        }
    }
    let (text, is_misread) = decode(&bytes);
    let outcome = parse_text(&text, wishes);
    if !is_misread {
        return outcome;
    }
    let mut draft = outcome.map_err(|error| error.about(NOT_UTF8))?;
    draft.remarks.push(NOT_UTF8.into());
    Ok(draft)
}

fn parse_text(decoded: &str, wishes: Wishes) -> Result<Draft> {
    if markup::is_html_page(decoded) {
        return Err(Error::invalid(
            "this is an HTML page, not a pattern: the download may have failed",
        ));
    }
    let Unwrapped { text, blocks } = markup::unwrap(decoded);
    let source = Source {
        whole: &text,
        text: &text,
        rule: wishes.rule,
        layer: None,
        expects_places: wishes.expects_places,
    };
    if text.trim().is_empty() {
        return Err(Error::invalid("the input is empty"));
    }
    let read = |source: Source| match find_anywhere(&text) {
        Some((reading, place)) => reading.read(&source, place),
        None => parse_block(source, &blocks),
    };
    let mut draft = read(source)?;
    if wishes.keeps_marks && matches!(draft.states, States::History | States::Super) {
        // The text is read again for each layer. Of a Super rule's states above 6, the odd ones are read as alive and
        // the even ones as the envelope.
        let layer = |has: fn(u32) -> bool| -> Result<Arc<Tree>> {
            let layer = Some(has);
            match (2..=draft.highest_state).any(has) {
                true => Ok(read(Source { layer, ..source })?.pattern.tree),
                false => Ok(Arc::default()),
            }
        };
        let marks = Marks {
            envelope: layer(|state| state == 2 || (state > 6 && state % 2 == 0))?,
            marked: layer(|state| matches!(state, 3..=5))?,
            start: layer(|state| state == 5)?,
            walls: layer(|state| state == 6)?,
        };
        (draft.pattern.marks, draft.state_6_error) = (Some(marks.into()), None);
    }
    if draft.stack.is_none()
        && draft.items.is_empty()
        && let Some(command) = adding_command(&text)
    {
        let message = "LifeViewer scripts are not run, so the cells that this one adds are missing";
        draft.remark(&source, command, message);
    }
    Ok(draft)
}

/// The first command in a `[[ script ]]` that makes cells.
fn adding_command(text: &str) -> Option<&str> {
    let scripts = text.split("[[").skip(1);
    let mut words = scripts.flat_map(|script| {
        script
            .split_whitespace()
            .take_while(|word| !word.contains("]]"))
    });
    words.find(|word| ["PASTE", "RANDOMIZE", "RANDOMISE"].contains(word))
}

/// For text with no `Sign::Anywhere`: parses what its code block holds.
fn parse_block(mut source: Source, blocks: &[Range<usize>]) -> Result<Draft> {
    let text = source.whole;
    match blocks {
        [] => {}
        [block] => source.text = &text[block.clone()],
        [_, second, ..] => {
            return Err(source.fault(
                text[second.clone()].trim_start(),
                "a second code block: give one pattern",
            ));
        }
    }
    match find_by_line(source.text) {
        Some((reading, line)) => reading.read(&source, line),
        None => parse_without_sign(&source),
    }
}

fn find_anywhere(text: &str) -> Option<(&'static Reading, &str)> {
    FORMS.iter().find_map(|(sign, reading)| match sign {
        Anywhere(find) => Some((reading, find(text)?)),
        _ => None,
    })
}

fn find_by_line(text: &str) -> Option<(&'static Reading, &str)> {
    let text = text.trim_start();
    for line in written_lines(text) {
        let is_comment = line.starts_with(['#', '!']);
        let form = FORMS.iter().find(|(sign, _)| match sign {
            Comment(fits) => is_comment && fits(line, text),
            FirstLine(fits) => !is_comment && fits(line, text),
            Magic(_) | Anywhere(_) => false,
        });
        let is_title = || is_prose(line) && !array::has_brackets(line) && !array::is_row(line);
        match form {
            Some((_, reading)) => return Some((reading, line)),
            None if is_comment || is_title() => {}
            None => break,
        }
    }
    None
}

fn parse_without_sign(source: &Source) -> Result<Draft> {
    let is_collapsed = |line: &&str| {
        line.starts_with('#') && line.contains("x =") && line.trim_end().ends_with('!')
    };
    if let Some(line) = source.text.trim().lines().next_back().filter(is_collapsed) {
        return Err(source.fault(
            line,
            "the line ends were lost, so all of this is a comment: start a new line at `x =`",
        ));
    }
    match array::parse(source)? {
        Some(draft) => Ok(draft),
        None => Err(source.fault(
            source.text.trim_start(),
            "no pattern found: expected RLE, plaintext, Life 1.05 or 1.06, macrocell, an apgcode, \
             or an array of 0 and 1",
        )),
    }
}
