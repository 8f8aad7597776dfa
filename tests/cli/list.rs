use serde_json::Value;

use crate::sandbox::{Sandbox, root};

#[test]
fn every_game_is_listed_with_its_title_players_and_one_line() {
    let sandbox = Sandbox::new();
    let games = sandbox.run(&["list", "--json"]).json();
    let ids: Vec<_> = games.as_array().unwrap().iter().map(|game| game["id"].as_str().unwrap()).collect();
    assert_eq!(ids, houserules_games::games().map(|file| file.id).collect::<Vec<_>>());
    assert!(games.as_array().unwrap().iter().all(|game| game["about"] != "" && game["title"] != ""));
    let text = sandbox.run(&["list"]).ok();
    let pig = text.lines().find(|line| line.starts_with("pig ")).unwrap();
    assert_eq!(pig.split_whitespace().take(4).collect::<Vec<_>>(), ["pig", "Pig", "2-8", "Throw"]);
}

#[test]
fn the_page_of_games_is_current() {
    let (path, page) = (root().join("docs/games.md"), page(&Sandbox::new().run(&["list", "--json"]).json()));
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(&path, &page).unwrap();
    }
    let written = std::fs::read_to_string(path).unwrap();
    assert!(written == page, "docs/games.md is out of date: run `UPDATE=1 cargo test --test cli page_of_games`");
}

fn page(games: &Value) -> String {
    let games = games.as_array().unwrap();
    let text = |value: &Value| value.as_str().unwrap().replace('|', "\\|");
    let mut page = format!(
        "# The games\n\n\
         These {} games are built in. `houserules rules ID` prints the rulebook of one, with what its options do, and\n\
         `houserules play ID --set NAME=VALUE` plays it with an option changed. A game also answers to its other names.\n\n\
         <!-- Generated from games/ by `UPDATE=1 cargo test --test cli page_of_games`. -->\n",
        games.len()
    );
    for family in games.chunk_by(|one, other| one["family"] == other["family"]) {
        page += &format!("\n## `games/{}`\n\n", text(&family[0]["family"]));
        page += "| Id | Names | Players | About | Options, as they are at first |\n| --- | --- | --- | --- | --- |\n";
        for game in family {
            let is_tag = |name: &String| name.starts_with("Variant ") || name.starts_with("GameType ");
            let others = game["other_names"].as_array().unwrap().iter().map(text).filter(|name| !is_tag(name));
            let names = [text(&game["title"])].into_iter().chain(others).collect::<Vec<_>>().join("; ");
            let (fewest, most) = (&game["players"]["min"], &game["players"]["max"]);
            let players = if fewest == most { most.to_string() } else { format!("{fewest} to {most}") };
            let option = |option: &Value| format!("`{}={}`", text(&option["name"]), text(&option["default"]));
            let options = game["options"].as_array().unwrap().iter().map(option).collect::<Vec<_>>().join(" ");
            page +=
                &format!("| `{}` | {names} | {players} | {} | {options} |\n", text(&game["id"]), text(&game["about"]));
        }
    }
    page
}

#[test]
fn a_game_answers_to_its_everyday_name_and_a_near_miss_is_pointed_to_it() {
    let sandbox = Sandbox::new();
    for (name, id) in [
        ("шахматы", "chess"),
        ("шахмат", "chess"),
        ("нарды", "long-nardy"),
        ("табла", "backgammon"),
        ("не се сърди човече", "ludo"),
        ("крестики нолики", "tic-tac-toe"),
        ("тысяча", "thousand"),
    ] {
        assert_eq!(sandbox.run(&["rules", name, "--source"]).ok(), houserules_games::find(id).unwrap().text, "{name}");
    }
    for (name, id) in [("шахмоты", "chess"), ("нарди", "long-nardy"), ("крестики", "tic-tac-toe")] {
        assert!(sandbox.run(&["rules", name]).fails(1).contains(&format!("did you mean `{id}`?")), "{name}");
    }
}

#[test]
fn a_heading_names_its_game_with_or_without_quotes() {
    let sandbox = Sandbox::new();
    for (words, id) in [
        (&["ШАХМАТЫ «ЦАРЬ ГОРЫ»"][..], "king-of-the-hill"),
        (&["шахматы", "крейзи", "хаус"], "crazyhouse"),
        (&["ШАХМАТЫ", "С", "КУБИКОМ"], "dice-chess"),
        (&["БЛОХА (2–4 игрока)"], "flea"),
        (&["кости", "1000"], "thousand"),
        (&["лестницы", "и", "змейки"], "ladders"),
    ] {
        let source = sandbox.run(&[&["rules"], words, &["--source"]].concat()).ok();
        assert_eq!(source, houserules_games::find(id).unwrap().text, "{words:?}");
    }
    sandbox.run(&["why", "русские", "шашки", "ц3-д4"]).ok();
    assert!(sandbox.run(&["list", "--names"]).ok().contains("Русские шашки; Руски шашки"));
}

#[test]
fn a_name_that_could_mean_another_game_says_which_it_opened() {
    let note = Sandbox::new().run(&["moves", "шашки"]).stderr;
    assert!(note.contains("`шашки` is Bulgarian draughts") && note.contains("`russian-draughts`"), "{note}");
    assert_eq!(Sandbox::new().run(&["moves", "шахматы"]).stderr, "");
}
