//! bindgen MODULE FOLDER: writes a WebAssembly module's JavaScript, as `wasm-bindgen --target web` does. The real tool
//! takes minutes to build. This one also shares the worker's lock file, so their versions of wasm-bindgen match.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, module, folder] = &Vec::from_iter(std::env::args())[..] else {
        return Err("usage: bindgen MODULE FOLDER".into());
    };
    Ok(wasm_bindgen_cli_support::Bindgen::new()
        .web(true)?
        .omit_default_module_path(true)
        .remove_name_section(true)
        .input_path(module)
        .generate(folder)?)
}
