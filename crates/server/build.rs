//! Lists the files of `page/`, so that one is served just by being there.

use std::path::Path;
use std::{env, fs, io};

const TYPES: [(&str, &str); 4] =
    [("html", "text/html"), ("css", "text/css"), ("js", "text/javascript"), ("svg", "image/svg+xml")];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=page");
    let mut rows = Vec::new();
    for file in fs::read_dir(Path::new(&env::var("CARGO_MANIFEST_DIR").map_err(io::Error::other)?).join("page"))? {
        let (name, path) = file.map(|file| (file.file_name(), file.path()))?;
        if let Some((_, kind)) = TYPES.iter().find(|(ending, _)| path.extension().is_some_and(|it| it == *ending)) {
            rows.push(format!(
                "File {{ name: {name:?}, kind: \"{kind}; charset=utf-8\", text: include_str!({path:?}) }}"
            ));
        }
    }
    rows.sort();
    let out = env::var("OUT_DIR").map_err(io::Error::other)?;
    fs::write(Path::new(&out).join("files.rs"), format!("&[{}]", rows.join(",\n")))
}
