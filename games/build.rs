//! Lists every `.game` file one folder down, so that a game is built in just by being there.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let root = env::var("CARGO_MANIFEST_DIR").map_err(io::Error::other)?;
    let mut rows = Vec::new();
    println!("cargo::rerun-if-changed=.");
    for folder in fs::read_dir(&root)? {
        let folder = folder?;
        if !folder.path().is_dir() {
            continue;
        }
        for file in fs::read_dir(folder.path())? {
            let path = file?.path();
            if let Some(id) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".game")) {
                let folder = folder.file_name();
                rows.push(format!("File {{ folder: {folder:?}, id: {id:?}, text: include_str!({path:?}) }}"));
            }
        }
    }
    rows.sort();
    let out = env::var("OUT_DIR").map_err(io::Error::other)?;
    fs::write(Path::new(&out).join("files.rs"), format!("&[{}]", rows.join(",\n")))
}
