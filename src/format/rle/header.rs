//! The header line of RLE, and the lines above it.

use nom::branch::alt;
use nom::bytes::complete::take_while;
use nom::character::complete::{alpha1, char, digit1, multispace0, one_of, space0, space1};
use nom::combinator::{all_consuming, opt, recognize};
use nom::sequence::{delimited, terminated};
use nom::{IResult, Parser};

use crate::error::Result;
use crate::format::source::{Draft, Source, pair, rule_in, split_tag};
use crate::rule::Rule;

fn is_gap(c: char) -> bool {
    c.is_whitespace() || c == ',' || c == ';'
}

/// `name =`, with any separator before it. Mail and narrow pages break a header across lines.
fn key(input: &str) -> IResult<&str, &str> {
    delimited(take_while(is_gap), alpha1, (space0, char('='), space0)).parse(input)
}

pub(super) fn is_header(line: &str) -> bool {
    let side = || {
        (
            one_of("xyXY"),
            space0,
            char('='),
            space0,
            opt(char('-')),
            digit1,
        )
    };
    let then = alt((
        recognize((space0, one_of(",;"))),
        recognize((space1, side())),
    ));
    let start: IResult<&str, _> = terminated(side(), then).parse(line);
    start.is_ok()
}

/// Reads the header at the start of `text`, and returns what follows it.
pub(super) fn read<'a>(mut text: &'a str, source: &Source, draft: &mut Draft) -> Result<&'a str> {
    let mut size: [u64; 2] = [0; 2];
    while let Ok((after, name)) = key(text) {
        text = after;
        if name.eq_ignore_ascii_case("rule") {
            let rule = rule_text(text);
            draft.read_rule(
                rule.trim_end_matches([',', ';']).trim_matches(['"', '\'']),
                source,
            )?;
            draft.has_header_rule = true;
            text = &text[rule.len()..];
        } else if let Some(side) = ["x", "y"]
            .iter()
            .position(|side| name.eq_ignore_ascii_case(side))
        {
            let number: IResult<&str, &str> = recognize((opt(char('-')), digit1)).parse(text);
            let (rest, digits) = number.map_err(|_| source.unexpected(text, "a size"))?;
            // A size is only a hint, so a bad one is no error: a negative size counts as 0.
            let unknown = if digits.starts_with('-') { 0 } else { u64::MAX };
            (size[side], text) = (digits.parse().unwrap_or(unknown), rest);
        } else {
            text = text.trim_start_matches(|c| !is_gap(c));
        }
    }
    draft.size = Some(size.into());
    let end: IResult<&str, _> = (space0, opt(one_of(",;")), multispace0).parse(text);
    Ok(end.map_or(text, |(rest, _)| rest))
}

/// The rule at the start of `text`. It may hold commas and spaces (`B36 / S23:T10, 8`, `Day and
/// Night`), and more keys or the runs may follow it on the line.
fn rule_text(text: &str) -> &str {
    const LONGEST: usize = 256;
    let line = text.lines().next().unwrap_or_default();
    let mut ends: Vec<usize> = Vec::new();
    for at in line
        .match_indices(is_gap)
        .map(|(at, _)| at)
        .chain([line.len()])
    {
        let ends_word = !line[at..].starts_with(',')
            || key(&line[at..]).is_ok()
            || line[at + 1..].trim().is_empty();
        if ends_word && (at <= LONGEST || ends.is_empty()) {
            ends.push(at);
        }
        if at > LONGEST && !ends.is_empty() || key(&line[at..]).is_ok() {
            break;
        }
    }
    // A last word that could be runs of cells is left out of the rule, unless the rule would be incomplete without
    // it.
    let is_whole = |end: &&usize| {
        let (start, last) = line[..**end]
            .trim_end()
            .rsplit_once(is_gap)
            .unwrap_or(("", ""));
        let joined = start.is_empty()
            || start.trim_end().ends_with(['/', ',', ':'])
            || !super::grammar::is_plain(last);
        joined && !last.contains(['$', '!']) && line[..**end].parse::<Rule>().is_ok()
    };
    let end = ends.iter().rfind(is_whole).or(ends.first());
    &line[..*end.unwrap_or(&0)]
}

pub(super) fn read_line_above(line: &str, source: &Source, draft: &mut Draft) -> Result<()> {
    let (tag, text) = split_tag(line).unwrap_or(("", line));
    let is_pair = all_consuming(pair).parse(text).is_ok();
    match tag {
        _ if tag.eq_ignore_ascii_case("cxrle") => read_extension(text, source, draft)?,
        "P" | "R" | "p" | "r" if is_pair => draft.position = Some(source.point(text)?),
        // Read as a comment, a damaged header would silently lose the rule.
        "" if !line.trim_start().starts_with('#') && is_damaged_header(line) => {
            return Err(source.fault(
                line.trim_start(),
                "a damaged header: expected x = WIDTH, y = HEIGHT, rule = RULE",
            ));
        }
        _ => read_comment(line, source, draft)?,
    }
    Ok(())
}

/// Reads a comment line as a note or a rule. A rule in the header wins over one in a comment.
pub(super) fn read_comment(line: &str, source: &Source, draft: &mut Draft) -> Result<()> {
    match rule_in(line) {
        Some(rule) if draft.has_header_rule => {
            if rule.parse::<Rule>().ok() != Some(draft.pattern.rule) && source.rule.is_none() {
                draft.remark(
                    source,
                    line,
                    "this rule is ignored, as the header has another",
                );
            }
            Ok(())
        }
        _ => draft.read_line(line, source),
    }
}

fn is_damaged_header(line: &str) -> bool {
    let line: String = line
        .split_whitespace()
        .collect::<String>()
        .to_ascii_lowercase();
    line.contains("rule=") || line.starts_with("x=")
}

/// `Pos=x,y` and `Gen=n`.
fn read_extension(mut text: &str, source: &Source, draft: &mut Draft) -> Result<()> {
    while let Ok((value, name)) = key(text) {
        let is_position = name.eq_ignore_ascii_case("pos");
        let end = match pair(value) {
            Ok((rest, _)) if is_position => value.len() - rest.len(),
            _ => value.find(char::is_whitespace).unwrap_or(value.len()),
        };
        if is_position {
            draft.position = Some(source.point(&value[..end])?);
        } else if name.eq_ignore_ascii_case("gen") {
            draft.pattern.generation = source.generation(&value[..end])?;
        }
        text = &value[end..];
    }
    match text.trim_start() {
        "" => Ok(()),
        rest => Err(source.unexpected(rest, "Pos=x,y or Gen=n")),
    }
}
