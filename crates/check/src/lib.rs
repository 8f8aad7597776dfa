//! Checks rule files and resolves them into rules.

use houserules_rules::{Diagnostic, Rules, Source};

pub trait Files {
    fn read(&self, child: &str, parent: &str) -> Result<Option<(String, String)>, String>;
}

pub struct NoFiles;

impl Files for NoFiles {
    fn read(&self, _: &str, _: &str) -> Result<Option<(String, String)>, String> {
        Ok(None)
    }
}

#[derive(Clone)]
pub struct Program(Vec<Source>);

impl Program {
    pub fn read(_name: &str, _text: &str, _files: &dyn Files) -> Self {
        Self(Vec::new())
    }

    pub fn built_in(_name: &str) -> Option<Self> {
        None
    }

    pub fn from_sources(sources: Vec<Source>) -> Self {
        Self(sources)
    }

    pub fn sources(&self) -> &[Source] {
        &self.0
    }

    pub fn is_part(&self) -> bool {
        false
    }

    pub fn resolve(&self, _settings: &[(String, String)]) -> Result<Rules, Vec<Diagnostic>> {
        Err(Vec::new())
    }

    pub fn check(&self) -> Vec<Diagnostic> {
        Vec::new()
    }
}
