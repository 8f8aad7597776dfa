//! What `check` and `explain` find, as the page shows it.

mod charts;
mod runs;

use std::sync::Arc;

use houserules_analysis::{Finding, Lapsed, account, check_all};
use houserules_check::Program;
use houserules_engine::Position;
use houserules_rules::{Diagnostic, Label, Rules, Severity};
use houserules_view::Artwork;

pub(crate) use runs::{Run, compare, simulate};

use crate::protocol::{Diagram, Excerpt, Explanation, HouseRule, Mistake, Tell};

/// The characters shown on either side of a mistake, and of the mistake itself.
const EXCERPT: usize = 120;

pub(crate) fn mistakes(program: &Program) -> Tell {
    let (found, rules) = check_all(program);
    let mistake = |found: &Diagnostic| Mistake {
        severity: if found.severity() == Severity::Error { "error" } else { "warning" },
        code: found.code.as_str(),
        message: found.message.clone(),
        help: found.help.clone(),
        places: std::iter::once(&found.at).chain(&found.related).filter_map(|it| excerpt(program, it)).collect(),
    };
    Tell::Mistakes { mistakes: found.iter().map(mistake).collect(), is_playable: rules.is_some() }
}

/// A mistake with no label is in no file.
fn excerpt(program: &Program, Label { span, text: label }: &Label) -> Option<Excerpt> {
    let source = program.sources().get(usize::from(span.file.0)).filter(|_| !label.is_empty())?;
    let (line, column) = source.line_and_column(span.start);
    let (before, rest) = source.text.split_at(source.text.floor_char_boundary(span.start as usize));
    let (before, rest) = (before.rsplit('\n').next()?, rest.split('\n').next()?);
    let (marked, after) = rest.split_at(rest.floor_char_boundary(span.range().len()));
    Some(Excerpt {
        file: source.name.clone(),
        is_own: span.file.0 == 0,
        line,
        column,
        before: before.chars().skip(column.saturating_sub(EXCERPT + 1)).collect(),
        marked: marked.chars().take(EXCERPT).collect(),
        after: after.chars().take(EXCERPT).collect(),
        label: label.clone(),
    })
}

pub(crate) fn explanation(program: &Program, rules: &Arc<Rules>, settings: &[(String, String)]) -> Tell {
    let account = account(program, rules, &settings.to_vec());
    let examples = account.examples.iter().map(|Lapsed { name, file, line, reason }| {
        format!("The example \"{name}\" ({file}:{line}) no longer holds: {reason}.")
    });
    let idle = account.idle.iter().map(|Lapsed { name, file, line, reason }| {
        format!("`{name}` ({file}:{line}) can no longer come into play: {reason}.")
    });
    Tell::Explanation(Box::new(Explanation {
        title: rules.title.clone(),
        rules: account.rules.iter().map(|finding| house_rule(rules, finding)).collect(),
        lapsed: examples.chain(idle).collect(),
    }))
}

fn house_rule(rules: &Rules, finding: &Finding) -> HouseRule {
    let witness = finding.witness.as_ref();
    let effect = match (witness, &finding.in_vain) {
        (_, Some((cause, mend))) => Some(format!("It is in vain: {cause}. To mend it: {mend}.")),
        (Some(witness), None) => Some(witness.text.clone()),
        (None, None) => finding.is_searched.then(|| "No effect was found, but the rule may only be rare.".into()),
    };
    let boards = witness.iter().flat_map(|witness| &witness.boards);
    HouseRule {
        name: finding.rule.name.clone(),
        line: rules.sources[0].line_and_column(finding.rule.span.start).0,
        change: finding.rule.edit.word(),
        sentence: finding.sentence.clone(),
        reading: finding.reading.clone(),
        effect,
        is_in_vain: finding.in_vain.is_some(),
        after: witness.map(|witness| witness.route.after.clone()).filter(|after| !after.is_empty()),
        boards: boards.map(|board| diagram(&board.caption, &board.rules, &board.position)).collect(),
    }
}

fn diagram(caption: &str, rules: &Rules, position: &Position) -> Diagram {
    Diagram { caption: caption.to_owned(), artwork: Artwork::of(rules, position, &[]) }
}
