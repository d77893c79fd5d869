//! The library's [`Handler`] for JavaScript. worker.js calls it, as `lifeplane open` does natively.

use js_sys::{Date, Math, Uint8Array};
use lifeplane::viewer::Header;
use lifeplane::web::{Errand, Handler, Output, Return};
use wasm_bindgen::prelude::*;

/// A worker receives no messages while it runs, so it returns to its event loop after this many milliseconds.
const SLICE: f64 = 15.0;

#[wasm_bindgen]
extern "C" {
    /// The JavaScript object that passes output on to the page and to the browser's storage. See engine.d.ts.
    pub type Carrier;
    #[wasm_bindgen(method)]
    fn send(this: &Carrier, message: Uint8Array);
    #[wasm_bindgen(method)]
    fn start(this: &Carrier, ticket: f64, request: Option<f64>, task: Uint8Array);
    #[wasm_bindgen(method)]
    fn stop(this: &Carrier, ticket: f64);
    #[wasm_bindgen(method)]
    fn read(this: &Carrier, request: f64, key: Option<String>);
    #[wasm_bindgen(method)]
    fn store(this: &Carrier, adds: Option<String>, record: Uint8Array, removes: Option<String>);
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
        let handler = Handler::with_first_pattern(None, Math::random().to_bits())?;
        Ok(Self { handler, carrier })
    }

    pub fn receive(&mut self, message: &[u8]) {
        let outputs = self.handler.receive(message);
        self.pass_on(outputs);
    }

    /// Takes the result of a task.
    pub fn finish(&mut self, ticket: f64, result: &[u8]) {
        self.handler.finish(ticket as u64, result);
    }

    /// Hands the carrier a change to a drawing if one is due, and returns whether one was.
    pub fn store(&mut self) -> bool {
        let Some(change) = self.handler.viewer().next_change() else {
            return false;
        };
        match change.record() {
            Ok(record) => (self.carrier).store(change.adds, record[..].into(), change.removes),
            Err(error) => self.stored(Some(error.to_string())),
        }
        true
    }

    pub fn stored(&mut self, fault: Option<String>) {
        self.handler.viewer().stored(fault.map_or(Ok(()), Err));
    }

    /// Does one slice of the work that is due, and returns the milliseconds until more work is due.
    pub fn work(&mut self) -> f64 {
        let end = Date::now() + SLICE;
        let outputs = self.handler.work(|| Date::now() >= end);
        self.pass_on(outputs);
        let idle_time = self.handler.idle_time();
        1000.0
            * idle_time
                .min(self.handler.viewer().time_to_next_change())
                .as_secs_f64()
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

    fn pass_on(&mut self, outputs: Vec<Output>) {
        for output in outputs {
            match output {
                Output::Send(message) => self.carrier.send(message[..].into()),
                Output::Start(errand) => self.start(&errand),
                Output::Stop(ticket) => self.carrier.stop(ticket as f64),
                Output::Read(request, key) => self.carrier.read(request as f64, key),
            }
        }
    }

    fn start(&mut self, errand: &Errand) {
        let request = (!errand.is_for_handler()).then_some(errand.request() as f64);
        match errand.to_bytes() {
            Ok(bytes) => (self.carrier).start(errand.ticket() as f64, request, bytes[..].into()),
            Err(Return::ToPage(message)) => self.carrier.send(message[..].into()),
            Err(Return::ToHandler(result)) => self.handler.finish(errand.ticket(), &result),
        }
    }
}

/// Runs a task and returns its result. The only way to stop the task is to terminate its worker.
#[wasm_bindgen(js_name = runTask)]
pub fn run_task(task: &[u8]) -> Result<Vec<u8>, JsError> {
    let (Return::ToPage(result) | Return::ToHandler(result)) =
        Errand::from_bytes(task)?.run(|| false);
    Ok(result)
}

#[wasm_bindgen(js_name = recordOfSnapshot)]
pub fn record_of_snapshot(snapshot: &str, time: f64) -> Result<Vec<u8>, JsError> {
    Ok(Header::record_of_snapshot(snapshot, time as u64)?)
}
