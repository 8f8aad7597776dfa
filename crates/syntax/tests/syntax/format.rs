use houserules_rules::FileId;
use houserules_syntax::format;

use crate::shape;
use crate::spellings::spellings;

#[track_caller]
fn formatted(text: &str) -> String {
    let once = format(FileId(0), text).unwrap();
    assert_eq!(format(FileId(0), &once).unwrap(), once, "a second run changed it");
    assert!(shape(&once) == shape(text), "the meaning changed");
    once
}

#[test]
fn the_built_in_files_are_already_formatted() {
    for file in houserules_games::files() {
        let tidy = formatted(file.text);
        let difference = tidy.lines().zip(file.text.lines()).find(|(tidy, line)| tidy != line);
        assert!(tidy == file.text, "run `houserules fmt games`: {} has {difference:#?}", file.id);
    }
}

#[test]
fn every_spelling_of_a_file_formats_to_the_same_code() {
    let code = |text: &str| {
        let lines = text.lines().filter(|line| !line.is_empty() && !line.trim_start().starts_with('#'));
        lines.collect::<Vec<_>>().join("\n").replace('\u{a0}', " ")
    };
    for id in ["chess", "kalah", "backgammon", "connect-four", "morris-board", "thousand", "durak", "sea-battle"] {
        let text = houserules_games::find(id).unwrap().text;
        for (name, spelling) in spellings(text) {
            assert!(code(&formatted(&spelling)) == code(&formatted(text)), "{id} with {name}");
        }
    }
}

#[test]
fn spaces_indents_and_capitals_are_put_right_and_comments_stay() {
    let messy = "\n\n  # Top\n GAME “Mine”EXTENDS chess ,drops# why\n\n\n\nDefine f( a,b ) :-a*( b- 1 )..COUNT (own)\n\
                 turn{roll 1;\n# before\nif die==6\nand no( own ){\n move   # after\n   # last\n   }\n}\n\
                 example \"e\"{score - 5,0}\n   # end";
    let tidy = "# Top\ngame \"Mine\" extends chess, drops # why\n\ndefine f(a, b): -a * (b - 1)..count(own)\n\
                turn { roll 1;\n  # before\n  if die == 6\n    and no (own) {\n    move # after\n    # last\n  }\n}\n\
                example \"e\" { score -5, 0 }\n# end\n";
    assert_eq!(formatted(messy), tidy);
    assert_eq!(formatted(" \n"), "");
}

#[test]
fn cards_and_secrets_are_laid_out_like_the_rest() {
    let messy = "CARDS pack as“♥ ♠”:2[hearts,spades]BY[7 .. 10,jack]\n  Pile hand per player\npile stock:pack\n\
                 rule secrecy:HIDE stock,kind  of enemy,\n counter bid of rivals where no stock\n\
                 turn{SHUFFLE stock\ndeal (1+1) from stock to hand\nshow “Snap!”,top( stock )to rivals\n\
                 show move ask;put(8 in hand)under stock\n}";
    let tidy = "cards pack as \"♥ ♠\": 2 [hearts, spades] by [7..10, jack]\npile hand per player\npile stock: pack\n\
                rule secrecy: hide stock, kind of enemy,\n  counter bid of rivals where no stock\n\
                turn { shuffle stock\n  deal (1 + 1) from stock to hand\n  show \"Snap!\", top(stock) to rivals\n  \
                show move ask; put (8 in hand) under stock\n}\n";
    assert_eq!(formatted(messy), tidy);
}

#[test]
fn a_file_with_a_mistake_is_not_formatted() {
    assert_eq!(format(FileId(0), "rule  goal: win when").unwrap_err().len(), 1);
}
