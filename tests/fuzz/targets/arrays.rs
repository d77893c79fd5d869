//! Any bytes are a board or an error, and a board survives being written.
#![no_main]

use lifeplane::{Document, Format, Input};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // These lead to RLE, which has its own target.
    if !bytes.starts_with(b"\x93NUMPY") && bytes.iter().any(|byte| b"$!xX".contains(byte)) {
        return;
    }
    if let Ok(input) = Input::read(bytes, None) {
        assert_eq!(input.count() > 0, input.frame(-1).is_ok());
    }
    let Ok(document) = Document::read(bytes, None) else {
        return;
    };
    let is_small = |side: u64| (1..1000).contains(&side);
    if document
        .frame()
        .is_some_and(|frame| is_small(frame.width()) && is_small(frame.height()))
    {
        for format in [Format::Json, Format::Csv, Format::Npy] {
            let mut written = Vec::new();
            document.write(format, &mut written).unwrap();
            assert_eq!(
                Document::read(&written[..], None)
                    .unwrap()
                    .to_board()
                    .unwrap(),
                document.to_board().unwrap()
            );
        }
    }
});
