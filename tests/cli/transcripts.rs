//! Pages that answer questions by showing a command's output must show what it really prints.

use rookswap::{Configuration, Ranking, Rule, Side};

use crate::common::run;

/// Runs each `sh` block that a `text` block follows, compares the two, and says how many there were.
fn check_transcripts(page: &str) -> usize {
    let blocks: Vec<&str> = page.split("```").skip(1).step_by(2).collect();
    let transcripts = blocks.windows(2).filter_map(|pair| pair[0].strip_prefix("sh").zip(pair[1].strip_prefix("text")));
    let mut checked = 0;
    for (commands, shown) in transcripts {
        let print = |line: &str| {
            let args = line.strip_prefix("rookswap ").unwrap();
            match args.split_once("# exits ") {
                Some((args, code)) => run(args).exits(code.parse().unwrap()).stderr,
                None => run(args).exits(0).stdout,
            }
        };
        let printed: String = commands.trim().lines().map(print).collect();
        assert_eq!(printed.trim(), shown.trim().replace('\r', ""), "{commands}");
        checked += 1;
    }
    checked
}

#[test]
fn the_placements_page_shows_real_output() {
    let page = include_str!("../../docs/placements.md");
    assert_eq!(check_transcripts(page), 1);
    let answers = page.split("## Questions").nth(1).unwrap().lines().filter(|row| row.contains("| `--"));
    for row in answers.clone() {
        let [.., flags, shown, _] = row.split('|').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let printed = run(&format!("placements 8 {}", flags.replace('`', ""))).exits(0).stdout;
        for line in shown.split('`').skip(1).step_by(2) {
            assert!(printed.contains(&format!("\n8,{line}\n")), "{row}\n{printed}");
        }
    }
    assert_eq!(answers.count(), 16);
}

#[test]
fn the_die_page_shows_real_output() {
    assert_eq!(check_transcripts(include_str!("../../docs/die.md")), 3);
}

#[test]
fn the_search_page_ranks_its_position_right() {
    let position = Configuration { white: 0b01_00_10, black: 0b10_01_00, to_play: Some(Side::Black) };
    let ranking = Ranking::new(6, 2, 2, Rule::Alternating).unwrap();
    let index = format!("index {} of {}", ranking.rank(position).unwrap(), ranking.count());
    assert!(include_str!("../../docs/figures/ranking.svg").contains(&index));
}
