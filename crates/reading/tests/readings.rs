//! The expected sentences are written from what the language reference says that each body does.

use std::path::Path;

use houserules_check::{NoFiles, Program};
use houserules_reading::{Readings, idle_entries, mentions};
use houserules_rules::{DeclarationId, Entry, EntryKind, Rules};

fn rules(text: &str) -> Rules {
    Program::read("mine.game", text, &NoFiles).resolve(&[]).unwrap_or_else(|mistakes| panic!("{text}\n{mistakes:?}"))
}

fn variant(parent: &str, lines: &str) -> Rules {
    rules(&format!("game \"Mine\" extends {parent}\n{lines}\n"))
}

fn entry<'a>(rules: &'a Rules, name: &str) -> &'a Entry {
    rules.entries.iter().chain(&rules.removed).find(|entry| entry.name == name).expect(name)
}

fn built_in_games() -> impl Iterator<Item = (String, Rules)> {
    let resolved = |id| Program::built_in(id).unwrap().resolve(&[]).unwrap();
    houserules_games::games().map(move |game| (game.id.to_owned(), resolved(game.id)))
}

/// The whole games among the examples of the manual.
fn documented_games() -> Vec<(String, Rules)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let pages = std::fs::read_dir(root.join("docs")).unwrap().map(|page| page.unwrap().path());
    let mut games = Vec::new();
    for page in pages.chain([root.join("README.md")]).filter(|page| page.extension().is_some_and(|end| end == "md")) {
        let text = std::fs::read_to_string(&page).unwrap();
        for block in text.split("```game").skip(1).filter_map(|rest| rest.split_once('\n')?.1.split("```").next()) {
            games.extend(
                Program::read("mine.game", block, &NoFiles).resolve(&[]).map(|rules| (block.to_owned(), rules)),
            );
        }
    }
    games
}

fn assert_plain(reading: &str, what: &str) {
    // What stands in quotes is a sign on the board, or a word that the reading explains.
    let own_words: String = reading.split(['“', '”']).step_by(2).collect();
    assert!(reading.starts_with(char::is_uppercase) && reading.ends_with(['.', '”']), "{what}: {reading}");
    assert!(!reading.contains('_') && !own_words.contains(|sign| "={}[]<>*/+%\"".contains(sign)), "{what}: {reading}");
    assert!(["..", " ,", " .", "( ", "  "].iter().all(|slip| !reading.contains(slip)), "{what}: {reading}");
    assert_eq!(own_words.matches('(').count(), own_words.matches(')').count(), "{what}: {reading}");
    for slip in ["p1", "quiet", "home1", "the the", "a a", "the your", "you is", "you has", "goes to empty"] {
        assert!(!mentions(reading, slip), "{what}: {reading}");
    }
}

#[test]
fn every_declaration_of_every_built_in_and_documented_game_has_a_plain_reading() {
    let documented = documented_games();
    assert!(documented.len() > 20, "{}", documented.len());
    let mut seen = std::collections::HashSet::new();
    for (game, rules) in built_in_games().chain(documented) {
        for (index, declaration) in rules.declarations.iter().enumerate() {
            let id = DeclarationId::new(index);
            // What is off, removed or part of `standard` is read once, and what is in force in every game.
            if rules.entry_of(id).is_some() || seen.insert(rules.text(declaration.latest().span).to_owned()) {
                assert_plain(&rules.reading_of(id), &format!("`{}` of {game}", declaration.name));
            }
        }
    }
}

#[test]
fn no_built_in_game_keeps_a_sentence_for_a_body_that_it_replaced() {
    let mut stale = Vec::new();
    for (game, rules) in built_in_games() {
        let is_told = |entry: &&Entry| !entry.sentence.is_empty() && !rules.is_bookkeeping(entry);
        let entries = rules.entries.iter().filter(is_told).filter(|entry| !rules.has_own_sentence(entry));
        stale.extend(entries.map(|entry| format!("{game}: {}", entry.name)));
    }
    assert_eq!(stale, [""; 0]);
}

#[test]
fn a_reading_says_what_the_body_does() {
    let captures = "to an empty square or onto an enemy piece, which it captures.";
    let cases = [
        (
            "move x: knight goes leap(1, 3) to open",
            &*format!("A knight leaps three squares one way and one square at a right angle, {captures}"),
        ),
        (
            "move x: king goes every_way by 1..2 over empty to open",
            &format!("A king moves one or two squares in any direction, passing only empty squares, {captures}"),
        ),
        (
            "move x: rook goes (backward or forward_diagonal) to empty",
            "A rook steps one square diagonally forward or straight back, to an empty square.",
        ),
        (
            "move x: knight goes offset(-1, 2) to enemy pawn",
            "A knight leaps two squares forward and one square to the left, onto an enemy pawn, which it captures.",
        ),
        (
            "move x once: bishop goes to empty on dark",
            "A bishop moves directly to an empty dark square. Each player may do this once in a game.",
        ),
        (
            "move x as \"pass\": where not in_check {}",
            "You say “pass”, and move no piece. This is allowed only if your king is not under attack.",
        ),
        ("setup x: white queen on d3", "White starts with a queen on d3."),
        ("rule x: win when own pawn on far_rank", "You win when you have a pawn on the far rank."),
        ("rule x: win when in_check of opponent", "You win when your opponent's king is under attack."),
        (
            "rule x: lose when not (own queen or count(own) > 3)",
            "You lose when you have no queen and you have at most three pieces.",
        ),
        (
            "rule x: draw when 40 <= quiet",
            "The game is drawn when the number of moves since the last capture or pawn move is at least 40.",
        ),
        (
            "rule x: forbid move where piece == pawn and queen on victim",
            "A move by a pawn is not allowed if it captures a queen.",
        ),
        (
            "rule x: forbid move where afterwards repetitions > 1",
            "You may not make a move after which the same position has arisen more than once.",
        ),
        ("rule x: prefer move where piece == knight", "Whenever you can, you must make a move with a knight."),
        (
            "rule x: knight on rank 7..8 becomes queen",
            "A knight that ends a move on your seventh or eighth rank becomes a queen.",
        ),
        (
            "rule x: after move if captures { next = me }",
            "After each of your moves, if the move captures, you have the next turn.",
        ),
        ("option hill: no\nrule x: win when hill and own king on e4", "This rule never applies."),
        (
            "counter lives per player: 3\nrule x: after move { lives of opponent -= 1 }",
            "After each of your moves, your opponent's number of lives goes down by 1.",
        ),
    ];
    for (lines, expected) in cases {
        let rules = variant("chess", lines);
        assert_eq!(rules.reading(entry(&rules, "x")), expected);
    }
}

#[test]
fn cards_and_secrets_are_read_as_such() {
    let tricks = "game \"Mine\"\nplayers 3\ncards pack as \"♥ ♠\": [hearts, spades] by [7..10, jack, queen]
        pile stock: pack\npile hand per player\npile table\ncounter trump: hearts\ncounter bid per player
        move play: hand goes to table\nrule out: win when no hand";
    let step = |step: &str| format!("rule x: after turn {{ {step} }}");
    let steps = [
        ("shuffle stock", "the stock is shuffled."),
        ("deal 1 from stock to hand of players", "one card is dealt from the stock to each player's hand."),
        ("put (8 in hand) under stock", "the eights in your hand go to the bottom of the stock."),
        ("top(hearts in stock) goes to table", "the topmost heart in the stock goes to the table."),
        ("remove pick(2, stock)", "the second card from the top of the stock leaves the game."),
        ("trump = suit(bottom(stock))", "the trump suit becomes the suit of the bottom card of the stock."),
        ("next = owner(7 of spades)", "the holder of a seven of spades has the next turn."),
        ("show hand to opponent", "the player after you is shown the cards in your hand."),
        ("show \"Go fish!\"", "everybody is told “Go fish!”"),
    ];
    let declarations = [
        ("pile x", "The “x” pile starts with no cards."),
        (
            "cards x: [2 joker]",
            "There are two cards with no suit. The only rank is joker. There are two copies of each card.",
        ),
        (
            "move x: trump in hand goes to table where rank(card) > rank(top(table))",
            "You choose a card of the trump suit in your hand, and it goes to the table. This is allowed only if the \
             rank of that card is higher than the rank of the top card of the table.",
        ),
        ("move x: take jack in hand", "You choose a jack in your hand, and it leaves the game."),
        (
            "move x: choose wanted in ranks where wanted in hand {}",
            "You choose a rank. This is allowed only if there is a card of the chosen rank in your hand.",
        ),
        (
            "rule x: forbid move where card == queen of spades",
            "A move is not allowed if the card played is a queen of spades.",
        ),
        (
            "rule x: prefer move where card in trump",
            "Whenever you can, you must make a move in which the card played is of the trump suit.",
        ),
        ("rule x: draw when count(table) >= 3", "The game is drawn when there are at least three cards on the table."),
        ("rule x: draw when no hand of players", "The game is drawn when there is no card in the players' hands."),
        (
            "rule x: hide stock except top(stock)",
            "You cannot see the cards in the stock (other than the top card of the stock).",
        ),
        (
            "rule x: hide counter bid of rivals where stock",
            "You cannot see each other player's “bid” count (if there is a card in the stock).",
        ),
        (
            "rule x: hide move play of rivals",
            "You cannot see which move each other player makes (when it is the “play” move).",
        ),
    ];
    let steps = steps.map(|(line, said)| (step(line), format!("At the end of your turn, {said}")));
    for (line, expected) in steps.into_iter().chain(declarations.map(|(line, said)| (line.into(), said.into()))) {
        let rules = rules(&format!("{tricks}\n{line}\n"));
        assert_eq!(rules.reading(entry(&rules, "x")), expected);
    }
    for (parent, line, expected) in [
        ("chess", "rule x: hide kind of enemy", "You cannot see the kind of each enemy piece."),
        ("pig", "rule x: hide dice", "You cannot see the dice that any player throws."),
        ("liars-dice", "rule x: lose when 6 in cup", "You lose when 6 is among the dice under your cup."),
        ("dominoes", "rule x: win when 6 in hand", "You win when there is a tile in your hand showing 6."),
        (
            "dominoes",
            "rule x: forbid move where sum(ends(card)) > 9",
            "A move is not allowed if the number of spots on the tile played is more than 9.",
        ),
    ] {
        let rules = variant(parent, line);
        assert_eq!(rules.reading(entry(&rules, "x")), expected);
    }
}

#[test]
fn a_game_of_cards_alone_is_read_without_places_or_pieces() {
    let games = built_in_games().chain(documented_games());
    let games: Vec<_> = games.filter(|(_, rules)| !rules.cards.is_empty() && rules.kinds.is_empty()).collect();
    assert!(games.len() >= 8, "{}", games.len());
    for (game, rules) in games {
        for reading in rules.entries.iter().map(|entry| rules.reading(entry).replace("the best place", "")) {
            let words = ["place", "places", "piece", "pieces", "board", "square", "is nothing", "becomes nothing"];
            assert!(!words.iter().any(|word| mentions(&reading, word)), "{game}: {reading}");
        }
    }
}

#[test]
fn a_removed_rule_is_read_with_what_went_with_it() {
    let rules = variant("chess", "remove checkmate, king_safety, in_check");
    assert_eq!(
        rules.reading(entry(&rules, "king_safety")),
        "You may not make a move after which your king is under attack."
    );
}

#[test]
fn a_sentence_is_kept_only_while_it_is_true() {
    let cases = [
        ("chess", "replace knight_leap: knight goes leap(1, 3) to open", "knight_leap", false),
        ("chess", "replace knight_leap: Knight goes (leap(1,2)) to open # as before", "knight_leap", true),
        ("chess", "replace knight_leap \"Far.\": knight goes leap(1, 3) to open", "knight_leap", true),
        // The sentence fills the number in.
        ("chess", "replace castling_steps: 3", "castle_short", true),
        ("chess", "replace forward_diagonal \"Wide.\": leap(1, 2)", "pawn_capture", false),
        ("chess", "define open: empty", "rook_slide", false),
        ("chess", "replace in_check: no", "king_safety", false),
        // The new sentence is told beneath it.
        ("king-of-the-hill", "replace centre \"The hill is e4.\": e4", "summit", true),
        ("pig", "replace bust \"A 2 is unlucky.\": die == 2", "turn", false),
        ("pig", "replace bust \"A 2 is unlucky.\": die == 2", "bank", true),
        ("thousand", "replace target: 500", "target", true),
        ("pig", "replace bust: die <= 2", "turn", false),
        ("durak", "replace pack: [clubs, hearts] by [2..10, ace]", "pack", false),
        ("durak", "replace secrecy: hide stock", "secrecy", false),
        // It says what the pile is, and not what it starts with.
        ("crazy-eights", "replace stock: pack except 2", "stock", true),
        (
            "pig",
            "option x: no\nmove hop if x: {}\nrule r \"A hop ends it.\": after move if hop or pot > 9 { stop }",
            "r",
            false,
        ),
    ];
    for (parent, lines, name, is_kept) in cases {
        let rules = variant(parent, lines);
        let entry = entry(&rules, name);
        assert_eq!(rules.told(entry), if is_kept { entry.sentence.clone() } else { rules.reading(entry) }, "{lines}");
    }
}

#[test]
fn bodies_are_compared_without_their_spelling() {
    let first =
        variant("chess", "rule x: win when (a in own where a on dark) and (own king or (enemy king or no rook))");
    for (body, is_same) in [
        ("WIN when ((b in own where b in dark)) and\n  (own king or enemy king or no rook) # the same", true),
        ("win when (a in own where own on dark) and (own king or enemy king or no rook)", false),
        ("lose when (a in own where a on dark) and (own king or enemy king or no rook)", false),
    ] {
        let second = variant("chess", &format!("define spare: 1\nrule x \"Said.\": {body}"));
        assert_eq!(first.same_body(entry(&first, "x"), &second, entry(&second, "x")), is_same, "{body}");
    }
}

#[test]
fn references_have_their_places_and_leave_out_local_names() {
    let rules =
        variant("chess", "rule x \"{castling_steps}\": win when(in_check)and (quiet in own where quiet on passed)");
    let found = rules.references(entry(&rules, "x")).map(|(id, span)| (&*rules.entry(id).name, rules.text(span)));
    assert_eq!(found.collect::<Vec<_>>(), [("in_check", "in_check"), ("passed", "passed")]);
}

#[test]
fn memory_goes_idle_with_the_last_rule_that_reads_it() {
    let idle = |lines| {
        let rules = variant("chess", lines);
        let told = idle_entries(&rules).into_iter().map(|id| rules.entry(id));
        let mut names: Vec<_> =
            told.filter(|entry| entry.kind != EntryKind::Note).map(|entry| entry.name.clone()).collect();
        names.sort();
        names
    };
    assert_eq!(idle("remove castle_short, castle_long"), ["castling", "castling_lost"]);
    assert_eq!(idle("replace fifty_moves: adjudicate draw when turn_number > 200"), ["quiet", "quiet_count"]);
    assert_eq!(idle("remove fifty_moves"), ["quiet", "quiet_count"]);
    assert_eq!(idle("remove castle_short\ncounter taken\nrule tally: on capture { taken += 1 }"), [""; 0]);
}

#[test]
fn definitions_that_double_or_nest_without_end_are_read_in_bounded_room() {
    let chain = |line: &dyn Fn(usize) -> String| (1..300).map(line).collect::<Vec<_>>().join("\n");
    let doubling = chain(&|n| format!("define d{n}x(v) if off: d{}x(v + v) + d{0}x(v)", n - 1));
    let aliases = chain(&|n| format!("define e{n}x if off: e{}x", n - 1));
    let rules = variant(
        "pig",
        &format!(
            "option off: no\ndefine d0x(v) if off: v\ndefine e0x if off: 1\n{doubling}\n{aliases}\nrule x if off: win when d299x(1) > e299x"
        ),
    );
    let id = rules.declarations.iter().position(|declaration| declaration.name == "x").unwrap();
    assert!(rules.reading_of(DeclarationId::new(id)).len() < 100_000);
}

/// What is switched off is read on hover, though nothing has checked that its parts fit together.
#[test]
fn any_two_forms_round_any_sort_of_value_can_be_read() {
    let values = [
        "3",
        "yes",
        "own",
        "players",
        "king",
        "to",
        "forward",
        "way",
        "dice",
        "passed",
        "[\"a\"]",
        "pawn_step",
        "1..3",
    ];
    read_all_pairs("chess", &values, &[]);
}

#[test]
fn any_two_forms_round_cards_can_be_read() {
    let values = ["8", "hand", "card", "hearts", "queen", "suits", "trump", "rivals", "to"];
    read_all_pairs("durak", &values, &["top(@)", "suit(@)", "ends(@)", "owner(@)", "@ in hand", "@ of spades"]);
}

fn read_all_pairs(parent: &str, values: &[&str], more_forms: &[&'static str]) {
    let forms = [
        "not @",
        "-@",
        "@ on @",
        "@ or e4",
        "@ except @",
        "@ of @",
        "@ == @",
        "count(@) > 1",
        "[@, @]",
        "pick(@, @)",
        "rank(@)",
        "(x in @ where x)",
        "(@ where @)",
        "[x for x in @]",
        "ahead(@, @)",
        "reach(@)",
        "(if @ then @ else @)",
        "own @",
    ];
    let forms = [&forms, more_forms].concat();
    let fill = |form: &str, inner: &str| form.replace('@', &format!("({inner})"));
    let inner = forms.iter().flat_map(|form| values.iter().map(|value| fill(form, value)));
    let bodies = inner.flat_map(|inner| forms.iter().map(move |form| fill(form, &inner)));
    let lines: String =
        bodies.enumerate().map(|(index, body)| format!("define form{index}x if off: {body}\n")).collect();
    let rules = variant(parent, &format!("option off: no\n{lines}"));
    let ids = (0..rules.declarations.len()).filter(|&index| rules.declarations[index].name.starts_with("form"));
    let readings: Vec<_> = ids.map(|index| rules.reading_of(DeclarationId::new(index))).collect();
    assert_eq!(readings.len(), values.len() * forms.len() * forms.len());
    assert_eq!(readings.iter().find(|reading| !reading.starts_with("This ") || reading.contains('_')), None);
}
