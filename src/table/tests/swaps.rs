//! Rows of any swap, and their facts.

use num_bigint::BigUint;

use super::*;
use crate::search::Counts;

const BOTH: ExtraColumns = ExtraColumns::ALL;

fn kings(method: Method) -> Row {
    let swap = Swap::new("8x3".parse().unwrap(), Kind::King, Rule::Free).unwrap();
    Row::new(swap, Answer::Free(Bounds::exactly(42)), method, 1.5, 2)
}

fn solutions(count: &str) -> Facts {
    Facts { solutions: Some(count.parse().unwrap()), ..Facts::default() }
}

#[test]
fn rows_of_different_swaps_stand_side_by_side() {
    let text =
        "size,piece,home_rows,safe,w\n4x4,,,,18\n4x4,Kings,1,FALSE,20\n4x4,king,2,False,22\n4x4,king,1.0,TRUE,24\n";
    let table = parse(text).unwrap();
    let names: Vec<_> = table.rows().map(|row| row.subject.to_string()).collect();
    let variants = ["", " king", " safe king", " king (2 home rows)"];
    assert_eq!(names, variants.map(|variant| format!("4x4{variant} alternating")));
    assert_eq!(parse(&csv(&table)).unwrap(), table);
    for (slip, cause) in
        [("Kings", "line 3: piece is \"x\""), ("TRUE", "line 5: safe is \"x\""), ("1.0", "home_rows is")]
    {
        assert!(matches!(parse(&text.replace(slip, "x")), Err(Error::Input(message)) if message.contains(cause)));
    }
    assert!(parse("size,home_rows,w\n3x3,2,4\n").unwrap_err().to_string().contains("too short"));
}

#[test]
fn facts_add_to_a_row_and_take_no_credit() {
    let searched = kings(Method::Bound);
    let census = Facts::of_census(&Counts { by_ply: vec![2; 50], complete: true });
    assert_eq!(Facts::of_census(&Counts { by_ply: vec![2; 50], complete: false }), Facts::default());
    for older in [searched.clone(), Row { method: None, ..searched.clone() }] {
        let with_answer = Row { answer: searched.answer, ..Row::of_facts(searched.subject.clone(), solutions("7")) };
        let merged = older
            .merged_with(Row::of_facts(searched.subject.clone(), census.clone()))
            .unwrap()
            .merged_with(with_answer)
            .unwrap();
        assert!(merged.facts.has_census() && merged.facts.solutions.is_some());
        assert_eq!(Row { facts: Facts::default(), ..merged.clone() }, older);
        assert_eq!(first_row(&parse(&streamed(slice::from_ref(&merged), BOTH)).unwrap()), &merged);
        let error = merged.merged_with(Row::of_facts(searched.subject.clone(), solutions("8"))).unwrap_err();
        assert!(error.to_string().contains("solutions 8 contradicts the earlier 7"));
    }
    assert_eq!(searched.merged_with(kings(Method::Hashed)).unwrap().method, Some(Method::Both));
}

#[test]
fn fact_columns_appear_when_asked_for_and_then_stay() {
    let mut table = parse("size,w,mine\n3x3,16,x\n").unwrap();
    assert!(csv(&table).contains(",version,piece,home_rows,safe,mine\n"));
    table.require(BOTH);
    let columns = ",safe,reachable,max_ply,antipodes,solutions,solutions_check,mine\n";
    assert!(csv(&parse(&csv(&table)).unwrap()).contains(columns));
}

#[test]
fn facts_at_odds_with_their_row_are_a_contradiction() {
    for (cells, cause) in [
        ("16,17,,,,0", "solutions is 0"),
        ("never,never,,,,3", "unreachable"),
        ("16,17,3361,,,", "configs is 3360"),
        ("16,17,,16,,", "max_ply is 16, but b is 17"),
        ("16,17,,,0,", "antipodes is 0"),
        ("16,17,20,17,4,", "at least 21"),
        (",,2,0,,", "max_ply is 0"),
    ] {
        let error = parse(&format!("size,w,b,reachable,max_ply,antipodes,solutions\n3x3,{cells}\n")).unwrap_err();
        assert!(matches!(&error, Error::Contradiction(message) if message.contains(cause)), "{error}");
    }
    parse("size,w,b,reachable,max_ply,antipodes,solutions\n3x3,>=30,17,3344,17,1,48\n").unwrap();
}

#[test]
fn a_count_that_was_rounded_is_unknown_and_one_that_ends_in_zeros_is_not() {
    let huge = (BigUint::from(3_u32).pow(100) * 1000_u32).to_string();
    for (count, roundings) in [
        ("4997280288", &["4.99728E+09", "4997280000"][..]),
        ("594748067020800", &["5.94748E+14", "594748000000000"]),
        ("1234567890123451", &["1.23456789012345e15"]),
        ("12572792540498389200", &["12572792540498300000", "12572792540498388992", "1.257279254049839e+19"]),
        ("1000000000000000000000001", &["1e+24"]),
        (&huge, &["5.153775207320113e+50"]),
    ] {
        let row = Row { facts: solutions(count), ..kings(Method::Bfs) };
        let intact = parse(&streamed(slice::from_ref(&row), BOTH)).unwrap();
        let text = csv(&intact);
        assert_eq!((first_row(&intact), intact.extras.warnings.len()), (&row, 0));
        for rounded in roundings {
            let mut table = parse(&text.replace(count, rounded)).unwrap();
            assert!(
                first_row(&table).facts.solutions.is_none() && table.extras.warnings[0].contains("rounded"),
                "{rounded}"
            );
            // It stays in the file with its check digits, and is still not taken as exact.
            let check = text.rsplit(',').next().unwrap();
            assert!(
                csv(&table).ends_with(check) && parse(&csv(&table)).unwrap().extras.warnings.len() == 1,
                "{rounded}"
            );
            assert!(table.clone().merge_row(Row { facts: solutions(&format!("{count}1")), ..row.clone() }).is_err());
            table.merge_row(row.clone()).unwrap();
            assert_eq!(csv(&table), text);
        }
    }
}

#[test]
fn a_long_fact_with_six_digits_and_then_zeros_is_unknown() {
    let reachable = |board: &str, count: &str| {
        let table = parse(&format!("size,rule,plies,reachable\n{board},free,,{count}\n")).unwrap();
        first_row(&table).facts.reachable.is_some()
    };
    assert!(reachable("4x6", "2498640143") && !reachable("4x6", "2498640000"));
}

#[test]
fn a_census_fact_that_truly_ends_in_zeros_is_vouched_for() {
    for (reachable, antipodes) in [(2_498_640_000_u64, 7_u64), (2_498_640_143, 1_200_000_000)] {
        let (reachable, antipodes) = (Some(reachable.into()), Some(antipodes.into()));
        let facts = Facts { reachable, max_ply: Some(50), antipodes, solutions: None };
        let text = csv(&table_of(&[&Row::of_facts(rooks("6x6", Rule::Free), facts.clone())]));
        let intact = parse(&text).unwrap();
        assert_eq!((&first_row(&intact).facts, intact.extras.warnings.len(), csv(&intact)), (&facts, 0, text.clone()));
        let changed = parse(&text.replace("2498640000", "2498600000").replace("2498640143", "2498640144"));
        assert!(matches!(changed, Err(Error::Contradiction(cause)) if cause.contains("census_check")));
    }
}

#[test]
fn a_table_that_is_cut_anywhere_gives_no_wrong_row() {
    let census = Facts::of_census(&Counts { by_ply: vec![21; 50], complete: true });
    let row = Row { facts: Facts { solutions: Some(123_456_u32.into()), ..census }, ..kings(Method::Bfs) };
    let text = streamed(slice::from_ref(&row), BOTH);
    for length in csv_header(BOTH).len() + 1..text.len() {
        if let Ok(table) = parse(&text[..length]) {
            assert_eq!(table.get(&row.subject).unwrap().merged_with(row.clone()).unwrap(), row, "{}", &text[..length]);
        }
    }
}

#[test]
fn the_largest_swap_keeps_its_count_and_a_finite_logarithm() {
    let table = parse("size,piece,home_rows,safe,w,configs\n64x64,king,32,false,never,inf\n").unwrap();
    let (text, configs) = (csv(&table), first_row(&table).subject.configurations().unwrap().to_string());
    // 2 C(4096, 2048) is near 2^4097 / sqrt(2048 pi).
    assert!(configs.len() == 1232 && text.contains(&configs) && text.contains(",1231.4156,"), "{text}");
    assert!(parse(&text).unwrap().extras.warnings.is_empty());
    assert!(matches!(parse(&text.replace(&configs, &configs[1..])), Err(Error::Contradiction(_))));
}
