//! Reads a file and all that it extends.

use houserules_rules::{Code, Diagnostic, FileId, Source, Span, limits};
use houserules_syntax::ast::{self, DeclarationKind, Text};
use houserules_syntax::parse;

use crate::built_in::{self, STANDARD};
use crate::later::Alias;
use crate::wording::{did_you_mean, too_many};

/// Where the files that `extends` names come from.
pub trait Files {
    /// The name and the text of the file that `child` means by `parent`, or `None` to try the built-in files. One file
    /// must always get the same name.
    ///
    /// # Errors
    /// A whole message, if there is such a file and it cannot be used.
    fn read(&self, child: &str, parent: &str) -> Result<Option<(String, String)>, String>;
}

/// Only built-in files can be extended.
pub struct NoFiles;

impl Files for NoFiles {
    fn read(&self, _: &str, _: &str) -> Result<Option<(String, String)>, String> {
        Ok(None)
    }
}

/// Gives the parent that a file names, or `None` to try the built-in files.
pub type Finder<'a> = &'a dyn Fn(&Source, &str) -> Result<Option<Source>, String>;

pub const ROOT: FileId = FileId(0);

/// A file and all that it builds on, parsed. The lists are indexed by [`FileId`].
#[derive(Clone, Default)]
pub struct Family {
    pub sources: Vec<Source>,
    pub trees: Vec<ast::File>,
    /// One bit for each file that a file builds on, itself included.
    lineage: Vec<u64>,
    /// Parents before their children, and `standard` first.
    pub order: Vec<FileId>,
    pub mistakes: Vec<Diagnostic>,
    /// Some file is missing, so any name may be.
    pub has_gaps: bool,
    pub aliases: Vec<Alias>,
}

impl Family {
    pub fn read(root: Source, find: Finder) -> Self {
        let mut family = Self::default();
        family.add(root);
        let kept = find(&family.sources[0], STANDARD).ok().flatten().filter(|source| source.built_in);
        if let Some(standard) = kept.or_else(|| built_in::find(STANDARD)) {
            let id = family.known(&standard).unwrap_or_else(|| family.add(standard));
            family.sources[0].parents.push((STANDARD.into(), id));
            family.order.push(id);
        }
        if !family.order.contains(&ROOT) {
            family.read_parents(ROOT, find, 0);
        }
        family.set_later_names_apart();
        family
    }

    pub fn source(&self, file: FileId) -> &Source {
        &self.sources[usize::from(file.0)]
    }

    pub fn text(&self, span: Span) -> &str {
        self.source(span.file).text.get(span.range()).unwrap_or_default()
    }

    pub fn declarations(&self, file: FileId) -> &[ast::Declaration] {
        &self.trees[usize::from(file.0)].declarations
    }

    pub fn standard(&self) -> FileId {
        self.order[0]
    }

    pub fn builds_on(&self, file: FileId, other: FileId) -> bool {
        other == self.standard() || self.lineage[usize::from(file.0)] >> other.0 & 1 == 1
    }

    /// Parents come before their children.
    pub fn position(&self, file: FileId) -> usize {
        self.order.iter().position(|&other| other == file).unwrap_or_default()
    }

    /// Neither the file nor any that it builds on has a `game` line.
    pub fn is_part(&self, file: FileId) -> bool {
        let is_title = |declaration: &ast::Declaration| matches!(declaration.kind, DeclarationKind::Game(_));
        !self.order.iter().any(|&other| self.builds_on(file, other) && self.declarations(other).iter().any(is_title))
    }

    /// Where to report what is wrong with the game as a whole.
    pub fn heading(&self) -> Span {
        self.declarations(ROOT).first().map_or_else(Span::default, |declaration| declaration.span)
    }

    fn known(&self, source: &Source) -> Option<FileId> {
        let is_it = |known: &Source| known.name == source.name && known.built_in == source.built_in;
        self.sources.iter().position(is_it).map(|index| FileId(index as u16))
    }

    fn add(&mut self, mut source: Source) -> FileId {
        let id = FileId(self.sources.len() as u16);
        let own = self.sources.iter().chain([&source]).filter(|source| !source.built_in);
        let is_too_long = own.map(|source| source.text.len()).sum::<usize>() > limits::FILE_BYTES
            || source.text.len() > limits::FILE_BYTES;
        if is_too_long {
            source.text.clear();
            self.refuse(too_many(Span::new(id, 0..0), "bytes in this game's files", limits::FILE_BYTES));
        }
        if source.text.contains(['\r', '\u{feff}']) {
            source.text = source.text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        }
        source.parents.clear();
        let (tree, mistakes) = parse(id, &source.text);
        self.mistakes.extend(mistakes);
        self.trees.push(tree);
        self.sources.push(source);
        self.lineage.push(1 << id.0);
        id
    }

    fn read_parents(&mut self, child: FileId, find: Finder, depth: usize) {
        let mut parents: Vec<Text> = Vec::new();
        for declaration in self.declarations(child) {
            match &declaration.kind {
                DeclarationKind::Extends(names) => parents.extend(names.iter().cloned()),
                _ => continue,
            }
        }
        if let Some(extra) = parents.get(limits::FILES) {
            self.refuse(too_many(extra.span, "files in this game", limits::FILES));
            parents.clear();
        }
        for parent in parents {
            match self.read_parent(child, &parent, find, depth) {
                Ok(id) => {
                    self.lineage[usize::from(child.0)] |= self.lineage[usize::from(id.0)];
                    self.sources[usize::from(child.0)].parents.push((parent.text, id));
                }
                Err(mistake) => self.refuse(*mistake),
            }
        }
        self.order.push(child);
    }

    fn read_parent(
        &mut self,
        child: FileId,
        parent: &Text,
        find: Finder,
        depth: usize,
    ) -> Result<FileId, Box<Diagnostic>> {
        let unreadable = |message| {
            Diagnostic::new(Code::Unreadable, parent.span, message, "name a `.game` file or a built-in game")
                .labelled("this cannot be read")
        };
        let found = find(self.source(child), &parent.text).map_err(unreadable)?;
        let source = found.or_else(|| built_in::find(&parent.text)).ok_or_else(|| unknown_parent(parent))?;
        if let Some(id) = self.known(&source) {
            if self.order.contains(&id) {
                return Ok(id);
            }
            let message = format!("`{}` extends itself", source.name);
            let help = "files cannot build on each other in a circle: move what they share to a third file";
            return Err(Diagnostic::new(Code::CircularExtends, parent.span, message, help)
                .labelled("this closes the circle")
                .into());
        }
        if self.sources.len() == limits::FILES {
            return Err(too_many(parent.span, "files in this game", limits::FILES).into());
        }
        if depth == limits::EXTENDS_DEPTH {
            return Err(too_many(parent.span, "levels of `extends`", limits::EXTENDS_DEPTH).into());
        }
        let id = self.add(source);
        self.read_parents(id, find, depth + 1);
        Ok(id)
    }

    fn refuse(&mut self, mistake: Diagnostic) {
        self.has_gaps = true;
        self.mistakes.push(mistake);
    }
}

fn unknown_parent(parent: &Text) -> Diagnostic {
    let help = did_you_mean(&parent.text.to_lowercase(), houserules_games::files().iter().map(|file| file.id));
    let help = help.unwrap_or_else(|| {
        "put that `.game` file beside this one, or take a name that `houserules list` shows".to_owned()
    });
    Diagnostic::new(Code::UnknownParent, parent.span, format!("there is no game `{}` to extend", parent.text), help)
        .labelled("neither a file here nor a built-in game")
}
