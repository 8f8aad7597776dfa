//! Groups a flat row of values and operators by precedence.

use houserules_grammar::Rule;
use houserules_rules::{Code, Diagnostic, Span};

use super::{Builder, Pair, Parts, Result};
use crate::ast::{Expr, ExprKind, MoveFilter, Name, Operator, Unary};
use crate::words::FUNCTIONS;

/// From loosest to tightest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Any,
    Where,
    Or,
    And,
    Not,
    Comparison,
    Except,
    On,
    Route,
    Range,
    Sum,
    Product,
    Minus,
}

/// What can stand between two values.
#[derive(Clone, Copy, PartialEq)]
enum Joint {
    Where,
    Arrow,
    Binary(Operator),
}

fn joint(text: &str) -> Option<(Joint, Level)> {
    let (operator, level) = match text {
        "where" => return Some((Joint::Where, Level::Where)),
        "->" => return Some((Joint::Arrow, Level::Route)),
        "or" => (Operator::Or, Level::Or),
        "and" => (Operator::And, Level::And),
        "==" => (Operator::Equal, Level::Comparison),
        "!=" => (Operator::NotEqual, Level::Comparison),
        "<" => (Operator::Less, Level::Comparison),
        "<=" => (Operator::LessOrEqual, Level::Comparison),
        ">" => (Operator::Greater, Level::Comparison),
        ">=" => (Operator::GreaterOrEqual, Level::Comparison),
        "except" => (Operator::Except, Level::Except),
        "on" => (Operator::On, Level::On),
        "in" => (Operator::In, Level::On),
        ".." => (Operator::Range, Level::Range),
        "+" => (Operator::Add, Level::Sum),
        "-" => (Operator::Subtract, Level::Sum),
        "*" => (Operator::Multiply, Level::Product),
        "/" => (Operator::Divide, Level::Product),
        "%" => (Operator::Remainder, Level::Product),
        // Only the `of` after `can move` is left for here.
        "of" => (Operator::Of, Level::Minus),
        _ => return None,
    };
    Some((Joint::Binary(operator), level))
}

/// A value while its tree is being built.
struct Node {
    expr: Expr,
    /// With the brackets round it.
    outer: Span,
    depth: usize,
}

impl Node {
    fn leaf(kind: ExprKind, span: Span) -> Self {
        Self { expr: Expr { kind, span }, outer: span, depth: 1 }
    }
}

/// Takes the children of a new node, and notes how deep the deepest is.
#[derive(Default)]
struct Children(usize);

impl Children {
    fn take(&mut self, node: Node) -> Expr {
        self.0 = self.0.max(node.depth);
        node.expr
    }

    fn boxed(&mut self, node: Node) -> Box<Expr> {
        Box::new(self.take(node))
    }

    fn all(&mut self, nodes: Vec<Node>) -> Vec<Expr> {
        nodes.into_iter().map(|node| self.take(node)).collect()
    }
}

impl Builder<'_> {
    pub(super) fn expr(&mut self, pair: Pair) -> Result<Expr> {
        Ok(self.row(pair)?.expr)
    }

    pub(super) fn exprs(&mut self, parts: Parts, rule: Rule) -> Result<Vec<Expr>> {
        parts.all(rule).map(|pair| self.expr(pair)).collect()
    }

    /// The value in a part such as `where c`.
    pub(super) fn after_word(&mut self, pair: Pair) -> Result<Expr> {
        let mut parts = Parts::of(pair);
        parts.take();
        self.expr(parts.take())
    }

    pub(super) fn optional_after_word(&mut self, parts: &mut Parts, rule: Rule) -> Result<Option<Expr>> {
        parts.optional(rule).map(|pair| self.after_word(pair)).transpose()
    }

    pub(super) fn arguments(&mut self, group: Pair) -> Result<Vec<Expr>> {
        Ok(Children::default().all(self.items(group)?))
    }

    fn row(&mut self, pair: Pair) -> Result<Node> {
        self.tighter_than(Level::Any, &mut Parts::of(pair))
    }

    fn node(&self, span: Span, kind: impl FnOnce(&mut Children) -> ExprKind) -> Result<Node> {
        let mut children = Children::default();
        let leaf = Node::leaf(kind(&mut children), span);
        self.fits(children.0 + 1, span)?;
        Ok(Node { depth: children.0 + 1, ..leaf })
    }

    fn next_joint(&self, row: &mut Parts) -> Option<(Joint, Level)> {
        let pair = row.0.peek().filter(|pair| matches!(pair.as_rule(), Rule::operator | Rule::WHERE | Rule::OF))?;
        joint(pair.as_str())
    }

    /// The longest value at the start of the row whose operators all bind tighter than `floor`.
    fn tighter_than(&mut self, floor: Level, row: &mut Parts) -> Result<Node> {
        let first = self.term(floor, row)?;
        self.join(first, floor, row)
    }

    fn join(&mut self, mut left: Node, floor: Level, row: &mut Parts) -> Result<Node> {
        let mut last_level = Level::Any;
        while let Some((joint, level)) = self.next_joint(row).filter(|&(_, level)| level > floor) {
            let sign = self.span(&row.take());
            if level == Level::Comparison && last_level == level {
                let help = "join two comparisons with `and`, as in `1 < n and n < 6`, or write `n in 2..5`";
                let message = "a comparison has only two sides";
                return Err(Diagnostic::new(Code::Syntax, sign, message, help).labelled("this begins a third"));
            }
            let right = self.tighter_than(level, row)?;
            let span = left.outer.to(right.outer);
            last_level = level;
            left = match joint {
                Joint::Binary(operator) => {
                    self.node(span, |c| ExprKind::Binary(operator, c.boxed(left), c.boxed(right)))?
                }
                Joint::Where => self.node(span, |c| filter(c.take(left), c.boxed(right)))?,
                Joint::Arrow => self.route(vec![left, right], row)?,
            };
        }
        Ok(left)
    }

    fn route(&mut self, mut stops: Vec<Node>, row: &mut Parts) -> Result<Node> {
        while self.next_joint(row).is_some_and(|(joint, _)| joint == Joint::Arrow) {
            row.take();
            stops.push(self.tighter_than(Level::Route, row)?);
        }
        self.node(extent(&stops), |c| ExprKind::Route(c.all(stops)))
    }

    fn term(&mut self, floor: Level, row: &mut Parts) -> Result<Node> {
        let first = row.take();
        let start = self.span(&first);
        let (unary, level) = match first.as_rule() {
            Rule::MINUS => (Unary::Minus, Level::Minus),
            Rule::NOT => (Unary::Not, Level::Not),
            Rule::AFTERWARDS => (Unary::Afterwards, Level::Not),
            Rule::NO if row.peek().is_some() && self.next_joint(row).is_none() => (Unary::No, Level::Not),
            Rule::if_then => return self.below(1, start, |builder| builder.choice(first, row)),
            Rule::can_move | Rule::can_move_from => {
                return self.below(1, start, |builder| builder.can_move(first, row));
            }
            _ => return self.side_by_side(first, row),
        };
        let inner = self.below(1, start, |builder| builder.tighter_than(level.max(floor), row))?;
        self.node(start.to(inner.outer), |c| ExprKind::Unary(unary, c.boxed(inner)))
    }

    fn choice(&mut self, pair: Pair, row: &mut Parts) -> Result<Node> {
        let start = self.span(&pair);
        let mut parts = Parts::of(pair);
        let condition = self.row(parts.seek(Rule::expression))?;
        let then = self.row(parts.seek(Rule::expression))?;
        let otherwise = self.tighter_than(Level::Any, row)?;
        self.node(start.to(otherwise.outer), |c| ExprKind::If {
            condition: c.boxed(condition),
            then: c.boxed(then),
            otherwise: c.boxed(otherwise),
        })
    }

    fn can_move(&mut self, pair: Pair, row: &mut Parts) -> Result<Node> {
        let (start, has_from) = (self.span(&pair), pair.as_rule() == Rule::can_move_from);
        let name = self.names(Parts::of(pair)).pop();
        let from = has_from.then(|| self.tighter_than(Level::Comparison, row)).transpose()?;
        let condition = row.optional(Rule::WHERE).map(|_| self.tighter_than(Level::Where, row)).transpose()?;
        let span = condition.as_ref().or(from.as_ref()).map_or(start, |last| start.to(last.outer));
        self.node(span, |c| {
            let (from, condition) = (from.map(|node| c.take(node)), condition.map(|node| c.take(node)));
            ExprKind::CanMove(Box::new(MoveFilter { name, from, condition }))
        })
    }

    fn side_by_side(&mut self, first: Pair, row: &mut Parts) -> Result<Node> {
        let first = self.owned(first, row)?;
        if !is_word(row.peek()) {
            return Ok(first);
        }
        let mut words = vec![first];
        while is_word(row.peek()) {
            words.push(self.owned(row.take(), row)?);
        }
        self.node(extent(&words), |c| ExprKind::Beside(c.all(words)))
    }

    /// One word, with any `of` after it.
    fn owned(&mut self, first: Pair, row: &mut Parts) -> Result<Node> {
        let is_number = first.as_rule() == Rule::number;
        let left = self.word(first, row)?;
        // In `rank 8 of white` it is the rank that is White's.
        if is_number || self.next_joint(row).is_none_or(|(joint, _)| joint != Joint::Binary(Operator::Of)) {
            return Ok(left);
        }
        let sign = self.span(&row.take());
        let is_prefixed = !is_word(row.peek()) && !matches!(row.peek(), Some(Rule::FROM | Rule::TO));
        let right = self.below(1, sign, |builder| {
            if is_prefixed { builder.term(Level::Minus, row) } else { builder.owned(row.take(), row) }
        })?;
        self.node(left.outer.to(right.outer), |c| ExprKind::Binary(Operator::Of, c.boxed(left), c.boxed(right)))
    }

    fn word(&mut self, pair: Pair, row: &mut Parts) -> Result<Node> {
        let span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::name => return self.named(self.name(&pair), row),
            Rule::group | Rule::list => return self.below(1, span, |builder| builder.bracketed(pair)),
            Rule::number => ExprKind::Number(self.number(&pair)?),
            Rule::text => ExprKind::Text(self.text(&pair)?.text),
            Rule::YES => ExprKind::Truth(true),
            Rule::NO => ExprKind::Truth(false),
            _ => ExprKind::Name(self.name(&pair)),
        };
        Ok(Node::leaf(kind, span))
    }

    /// A name, and the values that it takes if it is called.
    fn named(&mut self, name: Name, row: &mut Parts) -> Result<Node> {
        let start = name.span;
        let (arguments, end) = if let Some(group) = row.0.next_if(|next| self.is_called(&name, next)) {
            let end = self.span(&group);
            (self.below(1, end, |builder| builder.items(group))?, end)
        } else if matches!(name.text.as_str(), "rank" | "file") && is_word(row.peek()) {
            let lines = self.below(1, start, |builder| builder.lines(row))?;
            let end = lines.outer;
            (vec![lines], end)
        } else {
            return Ok(Node::leaf(ExprKind::Name(name), start));
        };
        self.node(start.to(end), |c| ExprKind::Call { name, arguments: c.all(arguments) })
    }

    /// The `8` of `rank 8`, or the `1..3` of `file 1..3`.
    fn lines(&mut self, row: &mut Parts) -> Result<Node> {
        let mut lines = self.owned(row.take(), row)?;
        while let Some((Joint::Binary(operator), Level::Range | Level::Sum | Level::Product)) = self.next_joint(row) {
            if operator != Operator::Range {
                lines = self.join(lines, Level::Range, row)?;
                continue;
            }
            row.take();
            let last = match row.peek() {
                Some(Rule::number) => self.word(row.take(), row)?,
                _ => self.term(Level::Range, row)?,
            };
            let is_owned = self.next_joint(row).is_some_and(|(_, level)| level == Level::Minus);
            let last = if is_owned { last } else { self.join(last, Level::Range, row)? };
            lines =
                self.node(lines.outer.to(last.outer), |c| ExprKind::Binary(operator, c.boxed(lines), c.boxed(last)))?;
        }
        Ok(lines)
    }

    /// `leap(1, 2)` and `count (own)` are calls, but `own (rook or bishop)` is two words.
    fn is_called(&self, name: &Name, next: &Pair) -> bool {
        next.as_rule() == Rule::group
            && (self.span(next).start == name.span.end
                || FUNCTIONS.contains(&name.text.as_str())
                || next.clone().into_inner().any(|part| part.as_rule() == Rule::COMMA))
    }

    fn bracketed(&mut self, pair: Pair) -> Result<Node> {
        let (outer, is_list) = (self.span(&pair), pair.as_rule() == Rule::list);
        let is_loop = pair.clone().into_inner().any(|part| part.as_rule() == Rule::for_each);
        let mut items = self.items(pair)?;
        if is_list && !is_loop {
            return self.node(outer, |c| ExprKind::List(c.all(items)));
        }
        match items.pop() {
            Some(only) if items.is_empty() => Ok(Node { outer, ..only }),
            _ => {
                let help = "a list goes in square brackets, as in `[d4, e4]`";
                Err(Diagnostic::new(Code::Syntax, outer, "round brackets hold one value", help)
                    .labelled("not one value"))
            }
        }
    }

    /// What stands between two brackets.
    fn items(&mut self, pair: Pair) -> Result<Vec<Node>> {
        let mut items = Vec::new();
        let mut parts = Parts::of(pair);
        while let Some(part) = parts.0.next() {
            if part.as_rule() == Rule::expression {
                let mut item = self.row(part)?;
                let loops: Vec<_> = std::iter::from_fn(|| parts.optional(Rule::for_each)).collect();
                for (inner, each) in loops.into_iter().rev().enumerate() {
                    item = self.for_each(item, each, inner > 0)?;
                }
                items.push(item);
            }
        }
        Ok(items)
    }

    fn for_each(&mut self, item: Node, pair: Pair, is_nested: bool) -> Result<Node> {
        let span = if is_nested { item.outer } else { item.outer.to(self.span(&pair)) };
        let mut parts = Parts::of(pair);
        let name = self.name(&parts.seek(Rule::name));
        let things = self.row(parts.seek(Rule::value))?;
        let condition = parts.optional(Rule::condition).map(|pair| self.row(Parts::of(pair).seek(Rule::expression)));
        let condition = condition.transpose()?;
        self.node(span, |c| ExprKind::For {
            item: c.boxed(item),
            name,
            things: c.boxed(things),
            condition: condition.map(|node| c.boxed(node)),
            is_nested,
        })
    }
}

fn is_word(rule: Option<Rule>) -> bool {
    matches!(rule, Some(Rule::name | Rule::number | Rule::group | Rule::list))
}

fn extent(nodes: &[Node]) -> Span {
    nodes[0].outer.to(nodes[nodes.len() - 1].outer)
}

/// `things where condition`, in which `things` may begin with `name in`.
fn filter(things: Expr, condition: Box<Expr>) -> ExprKind {
    match things.split(&[Operator::In]) {
        Some((Expr { kind: ExprKind::Name(name), .. }, things)) => {
            ExprKind::Where { name: Some(name), things: things.into(), condition }
        }
        _ => ExprKind::Where { name: None, things: things.into(), condition },
    }
}
