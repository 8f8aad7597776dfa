use houserules_rules::FileId;
use houserules_syntax::parse;

#[test]
fn every_built_in_file_is_read() {
    let mut bad = 0;
    let t = std::time::Instant::now();
    for file in houserules_games::files() {
        for m in parse(FileId(0), file.text).1 {
            bad += 1;
            println!("{} {:?} {}", file.id, &file.text[m.at.span.range().start..].lines().next(), m.help);
        }
    }
    println!("{:?}", t.elapsed());
    assert_eq!(bad, 0);
}
