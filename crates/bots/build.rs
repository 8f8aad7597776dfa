//! Lists the files in `weights`, so that a built-in game has its weights just by their being there.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let root = env::var("CARGO_MANIFEST_DIR").map_err(io::Error::other)?;
    let mut rows = Vec::new();
    println!("cargo::rerun-if-changed=weights");
    for file in fs::read_dir(Path::new(&root).join("weights"))? {
        let path = file?.path();
        if let Some(id) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".weights")) {
            rows.push(format!("({id:?}, include_str!({path:?}))"));
        }
    }
    rows.sort();
    let out = env::var("OUT_DIR").map_err(io::Error::other)?;
    fs::write(Path::new(&out).join("shipped.rs"), format!("&[{}]", rows.join(",\n")))
}
