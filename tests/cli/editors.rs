//! The editors' grammars know every word of the language.

use houserules_syntax::keywords;

use crate::sandbox::root;

#[test]
fn every_keyword_is_coloured() {
    for file in ["editors/vscode/houserules.tmLanguage.json", "editors/neovim/syntax/houserules.vim"] {
        let text = std::fs::read_to_string(root().join(file)).unwrap().replace("\\\\b", " ");
        let words: Vec<_> = text.split(|sign: char| !sign.is_ascii_alphabetic()).collect();
        let missing: Vec<_> = keywords()
            .chain(houserules_syntax::FUNCTIONS.iter().copied())
            .filter(|word| !words.contains(word))
            .collect();
        assert!(missing.is_empty(), "{file} lacks {missing:?}");
    }
}
