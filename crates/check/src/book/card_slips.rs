//! Ways to write about cards that are allowed, and seldom mean what their author thinks.

use houserules_rules::body::{Event, Later, Op, Term};
use houserules_rules::{Code, Diagnostic};
use houserules_syntax::ast::{ItemKind, Per};

use super::Book;
use crate::files::ROOT;

impl Book<'_> {
    pub fn card_slips(&self) -> Vec<Diagnostic> {
        let warning = |term: &Term, message: String, help: String| {
            Diagnostic::new(Code::CardSlip, term.span, message, help).labelled("is this what you meant?")
        };
        let mut warnings = Vec::new();
        for (declared, terms) in self.declared.iter().zip(&self.terms).filter(|(it, _)| it.span.file == ROOT) {
            let body = &terms.body;
            match (&body.op, &body[0].op) {
                (Op::Hide, _) => warnings.extend(body.parts.iter().filter_map(|subject| {
                    let pile = self.own_pile(subject)?;
                    let help = format!("write `{pile} of rivals` to keep it from the others, `{pile} of players` to keep it from all, or `{pile} of me` if this is meant");
                    Some(warning(subject, format!("this hides `{pile}` from its owner, and from nobody else"), help))
                })),
                (Op::Trigger(Event::BeforeGame), _) => {
                    let deals = || body[1].all().filter(|step| step.op == Op::Deal);
                    let only = body[1].parts.iter().find(|step| step.op == Op::Deal).filter(|_| deals().count() == 1);
                    warnings.extend(only.and_then(|deal| {
                        let pile = self.own_pile(&deal[2])?;
                        let help = format!("write `{pile} of players` to deal to each, or `{pile} of me` if this is meant");
                        Some(warning(&deal[2], "this deals to the first player alone".into(), help))
                    }));
                }
                (Op::Number(number), _) if declared.kind == ItemKind::Cards => {
                    let help = "list the suits and the ranks, as in `[hearts, spades] by [7..10, jack]`".into();
                    warnings.push(warning(body, format!("this is a single card, whose rank is {number}"), help));
                }
                (Op::Later(Later::Pairs), Op::Number(number)) => {
                    let help = format!("write `pairs(0..{number})` for a whole set");
                    warnings.push(warning(body, format!("this is a single tile, the {number}-{number}"), help));
                }
                _ => {}
            }
        }
        warnings
    }

    /// The name of a pile that each player has, if the term is that alone.
    fn own_pile<'t>(&self, term: &'t Term) -> Option<&'t str> {
        let Op::Declared(named) = &term.op else { return None };
        let pile = self.declared.get(named.id.index())?;
        (pile.kind == ItemKind::Pile && pile.is_per(Per::Player)).then_some(&named.name)
    }
}
