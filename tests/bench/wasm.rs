//! `lifeplane run --to stats` as a WebAssembly module, for wasm.js.

use std::ops::ControlFlow;

use lifeplane::{Document, Film, Form, Recorder, Universe};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn run(
    file: &[u8],
    rule: &str,
    generations: u64,
    every: Option<u64>,
) -> Result<Vec<u8>, JsError> {
    let mut universe = Universe::new(Document::read(file, Some(rule.parse()?))?.pattern())?;
    let recorder = Recorder::new(
        Vec::new(),
        Form::Stats,
        Film::with_stride(generations, every)?,
    );
    Ok(recorder.record(&mut universe, |_| ControlFlow::Continue(()))?)
}
