//! Starts the user's browser. Other users of the machine can read a program's arguments, so the browser is given a
//! private file that redirects to the secret address.

use std::io::{self, Write};

/// The file that redirects to the page. It is removed when this is dropped.
pub type Signpost = tempfile::TempPath;

pub fn start(address: &str) -> io::Result<Signpost> {
    // The file goes in the home folder, since a sandboxed browser, as on Ubuntu, sees no temporary or hidden files.
    let home = std::env::home_dir().ok_or(io::ErrorKind::NotFound)?;
    let mut file = (tempfile::Builder::new()
        .prefix("lifeplane-")
        .suffix(".html"))
    .tempfile_in(home)?;
    writeln!(
        file,
        r#"<!doctype html><meta http-equiv="refresh" content="0;url={address}"><a href="{address}">Open lifeplane</a>"#
    )?;
    let signpost = file.into_temp_path();
    open::that_detached(&signpost).map(|()| signpost)
}
