use houserules_rules::{Code, Diagnostic, Span};

pub(crate) fn control(span: Span, sign: char) -> Diagnostic {
    let message = format!("there is a control character here, U+{:04X}", u32::from(sign));
    Diagnostic::new(Code::Syntax, span, message, "delete it, or type this part of the line again")
}
