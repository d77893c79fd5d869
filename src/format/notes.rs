//! Writing a pattern's name, author and comments.

use std::io::{self, Write};

use crate::pattern::Notes;

/// Golly reads the end of a much longer comment line as cells.
const LONGEST_LINE: usize = 2000;

/// `tags` start the lines of the name, the author and a comment.
pub(super) fn write(notes: &Notes, tags: [&str; 3], out: &mut dyn Write) -> io::Result<()> {
    let [name_tag, author_tag, comment_tag] = tags;
    let name = notes.name.iter().map(|text| (name_tag, text));
    let author = notes.author.iter().map(|text| (author_tag, text));
    let comments = notes.comments.iter().map(|text| (comment_tag, text));
    for (mut tag, text) in name.chain(author).chain(comments) {
        let mut rest = text.as_str();
        loop {
            let end = rest
                .char_indices()
                .nth(LONGEST_LINE)
                .map_or(rest.len(), |(at, _)| at);
            writeln!(out, "{}", format!("{tag}{}", &rest[..end]).trim_end())?;
            (tag, rest) = (comment_tag, &rest[end..]);
            if rest.is_empty() {
                break;
            }
        }
    }
    Ok(())
}
