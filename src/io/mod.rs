//! Files and streams: `input` is the way in, `document` and `arrays` are the ways out, and
//! `output_file` makes a file appear whole. What the bytes mean is for the module `format`.

mod argument;
mod arrays;
mod document;
mod input;
mod load_and_save;
#[cfg(feature = "haul-files")]
mod lock;
mod output_file;
mod temporary;

pub(crate) use arrays::write_array;
pub use document::Document;
pub use input::Input;
pub use output_file::OutputFile;
