use crate::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
}

macro_rules! codes {
    ($($name:ident $text:literal,)*) => {
        /// The stable name of a kind of mistake. `docs/errors.md` describes each.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Code {
            $($name,)*
        }

        impl Code {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$name => $text,)*
                }
            }
        }
    };
}

codes! {
    Unreadable "E001",
    Syntax "E002",
    Unclosed "E003",
    TooLarge "E004",
    UnknownParent "E010",
    CircularExtends "E011",
    Conflict "E012",
    Duplicate "E013",
    UnknownName "E014",
    CircularDefinition "E015",
    WrongType "E020",
    WrongArguments "E021",
    NotFixed "E022",
    Misplaced "E023",
    OffBoard "E024",
    OverlappingSetup "E025",
    BadOption "E026",
    BadArithmetic "E027",
    Missing "E028",
    NoEnding "E029",
    FailedExample "E040",
    NoMove "E041",
    EndlessTurn "E042",
    OutOfBounds "E043",
    OverAtOnce "E044",
    Unused "W001",
    NeverEnds "W002",
    NeverMoves "W003",
    NoChange "W004",
    SharedFate "W005",
    Crowded "W006",
    Undone "W007",
    Unrepeatable "W008",
    Unspellable "W009",
    GivenAway "W010",
    CardSlip "W011",
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub span: Span,
    pub text: String,
}

/// A mistake in a rule file. The message says what is wrong, and the help what to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub code: Code,
    pub message: String,
    pub at: Label,
    /// Other places that have a part in it, perhaps in other files.
    pub related: Vec<Label>,
    pub help: String,
}

impl Diagnostic {
    pub fn new(code: Code, span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        let at = Label { span, text: "here".into() };
        Self { code, message: message.into(), at, related: Vec::new(), help: help.into() }
    }

    pub fn labelled(mut self, text: impl Into<String>) -> Self {
        self.at.text = text.into();
        self
    }

    pub fn also(mut self, span: Span, text: impl Into<String>) -> Self {
        self.related.push(Label { span, text: text.into() });
        self
    }

    pub fn severity(&self) -> Severity {
        if self.code.as_str().starts_with('W') { Severity::Warning } else { Severity::Error }
    }
}
