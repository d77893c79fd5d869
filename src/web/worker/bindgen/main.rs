//! bindgen MODULE FOLDER: writes a WebAssembly module's JavaScript, as `wasm-bindgen --target web` does.
//! That tool takes minutes to build, and this one gets the crate's version from the same lock file.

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
