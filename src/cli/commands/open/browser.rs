//! Starts the user's browser. Other users of the machine can read a program's arguments, so the secret
//! address goes into a private file that leads there.

use std::io::{self, Write};

/// The file, which is removed when this is dropped.
pub type Signpost = tempfile::TempPath;

pub fn start(address: &str) -> io::Result<Signpost> {
    // A browser in a sandbox, as on Ubuntu, sees neither the temporary files nor hidden ones.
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
