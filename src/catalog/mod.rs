//! Patterns that need no file: the built-in ones, the objects that have a name, the Lexicon's diagrams, soups, and words.

pub(crate) mod builtin;
pub(crate) mod lexicon;
pub(crate) mod names;
pub(crate) mod soup;
pub(crate) mod text;

pub use soup::Symmetry;
