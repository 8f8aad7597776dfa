//! Extended Position Description: the first four fields of a FEN, and then operations like `bm Nf3; id "WAC.001";`.

/// A FEN or an EPD, cut into its parts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Epd<'a> {
    fields: Vec<&'a str>,
    /// Each operation's name, and its operands as they are written.
    pub operations: Vec<(&'a str, &'a str)>,
}

impl<'a> Epd<'a> {
    /// `None` unless the text starts with the rows of a board.
    pub fn split(text: &'a str) -> Option<Self> {
        const FIXED_FIELDS: usize = 4;
        let (mut fields, mut rest) = (Vec::<&str>::new(), text.trim());
        let mut fixed = FIXED_FIELDS;
        while let Some(field) = rest.split(|sign: char| sign.is_whitespace() || sign == ';').next()
            && !field.is_empty()
            && (fields.len() < fixed || !field.starts_with(char::is_alphabetic))
        {
            // A hand may stand apart from its board.
            fixed += usize::from(field.starts_with('['));
            fields.push(field);
            rest = rest[field.len()..].trim_start();
        }
        fields.first().filter(|board| board.contains('/') && !board.contains([':', '=']))?;
        let mut is_quoted = false;
        let operations = rest.split(|sign| {
            is_quoted ^= sign == '"';
            sign == ';' && !is_quoted
        });
        let parts = |operation: &'a str| operation.split_once(char::is_whitespace).unwrap_or((operation, ""));
        let operations = operations.map(str::trim).filter(|operation| !operation.is_empty()).map(parts);
        Some(Self { fields, operations: operations.map(|(name, operands)| (name, operands.trim())).collect() })
    }

    /// The operand of an operation, without its quotes.
    pub fn operand(&self, name: &str) -> Option<&'a str> {
        self.operations.iter().find(|(other, _)| *other == name).map(|(_, operand)| operand.trim_matches('"'))
    }

    /// The position as a FEN, with the counts that the operations `hmvc` and `fmvn` give.
    pub fn fen(&self) -> String {
        let mut fields = self.fields.clone();
        let has_counts = fields.iter().any(|field| field.parse::<u32>().is_ok());
        if !has_counts && fields.len() >= 4 {
            fields.extend([self.operand("hmvc").unwrap_or("0"), self.operand("fmvn").unwrap_or("1")]);
        }
        fields.join(" ")
    }
}
