//! The library's [`Handler`] for JavaScript. worker.js calls it, as `lifeplane open` does natively.

use js_sys::{Date, Uint8Array};
use lifeplane::web::{Handler, Output, Task};
use wasm_bindgen::prelude::*;

/// A worker hears nothing while it runs, so it stops to look after this many milliseconds.
const SLICE: f64 = 15.0;

#[wasm_bindgen]
extern "C" {
    /// What passes things on to the page.
    pub type Carrier;
    #[wasm_bindgen(method)]
    fn send(this: &Carrier, message: Uint8Array);
    #[wasm_bindgen(method)]
    fn start(this: &Carrier, request: f64, task: Uint8Array);
    #[wasm_bindgen(method)]
    fn stop(this: &Carrier, request: f64);
}

#[wasm_bindgen]
pub struct Engine {
    handler: Handler,
    carrier: Carrier,
}

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new(carrier: Carrier) -> Result<Self, JsError> {
        let handler = Handler::with_first_pattern(None)?;
        Ok(Self { handler, carrier })
    }

    pub fn receive(&mut self, message: &[u8]) {
        for output in self.handler.receive(message) {
            match output {
                Output::Send(message) => self.send(&message),
                Output::Start(task) => match task.to_bytes() {
                    Ok(bytes) => self.carrier.start(task.request() as f64, bytes[..].into()),
                    Err(message) => self.send(&message),
                },
                Output::Stop(request) => self.carrier.stop(request as f64),
            }
        }
    }

    /// Does a slice of what is due, and returns the milliseconds until more is.
    pub fn work(&mut self) -> f64 {
        let end = Date::now() + SLICE;
        for message in self.handler.work(|| Date::now() >= end) {
            self.send(&message);
        }
        1000.0 * self.handler.idle_time().as_secs_f64()
    }

    pub fn edits(&mut self) -> f64 {
        self.handler.viewer().edits() as f64
    }

    pub fn snapshot(&mut self) -> Result<String, JsError> {
        Ok(self.handler.viewer().snapshot()?)
    }

    pub fn restore(&mut self, snapshot: &str) -> Result<(), JsError> {
        Ok(self.handler.viewer().restore(snapshot)?)
    }

    fn send(&self, message: &[u8]) {
        self.carrier.send(message.into());
    }
}

/// Returns the message for the page. It is stopped by ending its worker.
#[wasm_bindgen(js_name = runTask)]
pub fn run_task(task: &[u8]) -> Result<Vec<u8>, JsError> {
    Ok(Task::from_bytes(task)?.run(|| false))
}
