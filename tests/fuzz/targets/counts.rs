//! The numbers of the command line: any text is a value or an error, and plain digits are exact.
#![no_main]

#[allow(dead_code)]
#[path = "../../../src/cli/args/numbers.rs"]
mod numbers;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if text.bytes().all(|byte| byte.is_ascii_digit()) {
        assert_eq!(numbers::count(text).ok(), text.parse().ok());
    }
    if let Ok(count) = numbers::count(text) {
        assert_eq!(numbers::count(&numbers::grouped(count)), Ok(count));
    }
    let _ = (
        numbers::size(text),
        numbers::window(text),
        numbers::point(text),
    );
});
