//! A pattern's name, author and comments.

use crate::support::text::printable;

/// What a file says about its cells. Each text is one printable line, so that it is safe to write
/// into a file or a terminal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Notes {
    pub(crate) name: Option<String>,
    pub(crate) author: Option<String>,
    pub(crate) comments: Vec<String>,
}

impl Notes {
    pub(crate) fn set_name(&mut self, name: &str) {
        self.name = Some(printable(name).trim().to_owned()).filter(|name| !name.is_empty());
    }

    pub(crate) fn set_author(&mut self, author: &str) {
        self.author = Some(printable(author).trim().to_owned()).filter(|name| !name.is_empty());
    }

    pub(crate) fn add_comment(&mut self, comment: &str) {
        self.comments.extend(
            comment
                .split('\n')
                .map(|line| printable(line).trim_end().to_owned()),
        );
    }
}
