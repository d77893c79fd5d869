//! The RLE reader's fast path agrees with its grammar. Only the grammar reads `.` and `A`, so the
//! same runs in those letters must give the same cells, or the same error.
#![no_main]

use lifeplane::{Document, ErrorKind};

const ALPHABET: &[u8] = b"0123456789bbbooo$$!\n\n \t#?";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let letter = |byte: &u8| char::from(ALPHABET[usize::from(*byte) % ALPHABET.len()]);
    let runs: String = bytes.iter().map(letter).collect();
    // Long live runs are millions of cells, which is allowed but starves the fuzzer.
    let joined: String = runs.split_whitespace().collect();
    let is_long = |run: &[u8]| run[..5].iter().all(u8::is_ascii_digit) && run[5] == b'o';
    if joined.as_bytes().windows(6).any(is_long) {
        return;
    }
    let read = |runs: &str| {
        Document::read(format!("x = 0, y = 0\n{runs}").as_bytes(), None)
            .map(|document| document.pattern().cells().collect::<Vec<_>>())
            .map_err(|error| match error.kind() {
                // The fast path finds this a word of cells later.
                ErrorKind::OutOfRange => None,
                _ => Some((error.line(), error.column())),
            })
    };
    assert_eq!(read(&runs), read(&runs.replace('b', ".").replace('o', "A")));
});
