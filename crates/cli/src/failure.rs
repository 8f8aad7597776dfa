//! Why a command stops, and the exit status that goes with it.

use std::fmt::Display;
use std::process::ExitCode;

use houserules_rules::Severity;

use crate::{output, report};

pub type Result<T = ()> = std::result::Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// A rule file, position, move or record is wrong. The help may be empty.
    Input { message: String, help: String },
    /// The command line is wrong.
    Usage(String),
    /// The input is wrong, and the user has been told how.
    Reported,
    /// Nobody reads the output any more.
    ClosedPipe,
}

impl Failure {
    pub fn input(message: impl Display) -> Self {
        Self::with_help(message, "")
    }

    pub fn with_help(message: impl Display, help: impl Display) -> Self {
        Self::Input { message: message.to_string(), help: help.to_string() }
    }

    pub fn usage(message: impl Display) -> Self {
        Self::Usage(message.to_string())
    }

    /// Tells the user, on standard error.
    pub fn report(self) -> ExitCode {
        let tell = |message: &str, help: &str| {
            output::note_styled(&(report::heading(Severity::Error, None, message) + &report::help(help)));
        };
        match &self {
            Self::Input { message, help } => tell(message, help),
            Self::Usage(message) => tell(message, ""),
            Self::Reported | Self::ClosedPipe => {}
        }
        ExitCode::from(match self {
            Self::ClosedPipe => 0,
            Self::Input { .. } | Self::Reported => 1,
            Self::Usage(_) => 2,
        })
    }
}
