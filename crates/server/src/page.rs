//! The page's own files, which are the only ones that are served.

struct File {
    name: &'static str,
    kind: &'static str,
    text: &'static str,
}

static FILES: &[File] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// The content type and the text of the file at this path of a URL.
pub fn find(path: &str) -> Option<(&'static str, String)> {
    let name = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    #[cfg(debug_assertions)]
    if let Some(folder) = std::env::var_os("HOUSERULES_PAGE") {
        return from_disk(folder.as_ref(), name);
    }
    FILES.iter().find(|file| file.name == name).map(|file| (file.kind, file.text.to_owned()))
}

/// For work on the page without building again.
#[cfg(debug_assertions)]
fn from_disk(folder: &std::path::Path, name: &str) -> Option<(&'static str, String)> {
    let kind = match name.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => return None,
    };
    let file = std::fs::read_dir(folder).ok()?.flatten().find(|file| file.file_name() == name)?;
    Some((kind, std::fs::read_to_string(file.path()).ok()?))
}
