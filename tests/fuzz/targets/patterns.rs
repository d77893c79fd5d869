//! Any bytes are a pattern or a printable error, and a pattern survives being written.
#![no_main]

use lifeplane::{Document, Format, Universe};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // A few such counts are millions of cells, which is allowed but starves the fuzzer.
    if bytes
        .windows(6)
        .any(|run| run[..5].iter().all(u8::is_ascii_digit) && run[5] >= b'A' && run[5] != b'b')
    {
        return;
    }
    let document = match Document::read(bytes, None) {
        Ok(document) => document,
        Err(error) => {
            return assert!(
                !error
                    .to_string()
                    .contains(|c: char| c.is_control() && c != '\n')
            );
        }
    };
    let pattern = document.pattern();
    if Universe::new(pattern).is_err() || pattern.population() > 10_000 || bytes.len() > 2000 {
        return;
    }
    let mut set = Vec::new();
    document.write(Format::Set, &mut set).unwrap();
    let again = Document::read(&set[..], None).unwrap();
    assert!(again.pattern().same_cells(pattern));
    for format in [Format::Rle, Format::Macrocell] {
        let mut written = Vec::new();
        document.write(format, &mut written).unwrap();
        assert_eq!(
            Document::read(&written[..], None).unwrap().pattern(),
            pattern
        );
    }
});
