//! A user's text, on its way through a file.

use super::*;

const MARK: &[u8] = b"\xef\xbb\xbf";

fn read(bytes: &[u8]) -> Result<RowTable> {
    RowTable::from_sheet(&Sheet::decode(bytes, Path::new("t.csv"))?)
}

/// Those of each row in turn.
#[track_caller]
fn notes(bytes: &[u8]) -> Vec<Vec<u8>> {
    read(bytes).unwrap().rows().flat_map(|row| row.notes.0.values().map(|note| note.0.to_vec())).collect()
}

#[track_caller]
fn assert_refused(text: &str, cause: &str) {
    let message = read(text.as_bytes()).unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn any_bytes_go_back_as_they_came() {
    let mut random = fastrand::Rng::with_seed(18);
    let pieces: [&[u8]; 12] =
        [b"\r\n", b"\r", b"\n", b"\"", b",", b" ", b"\x1a", b"\x81", b"\xff\xfe", b"\xa0", MARK, "é≥".as_bytes()];
    for _ in 0..300 {
        let mut text =
            || -> Vec<u8> { b"x".iter().chain((0..4).flat_map(|_| random.choice(pieces).unwrap())).copied().collect() };
        let [name, first, second] = [text(), text(), text()];
        let lines: [[&[u8]; 3]; 3] =
            [[b"size", b"w", &name], ["3×3".as_bytes(), "≥16".as_bytes(), &first], [b"4x4", b"18", &second]];
        let file: Vec<u8> = lines.iter().flat_map(|line| crate::table::style::csv_bytes(line)).collect();
        let written = render(&read(&file).unwrap(), Format::Csv);
        assert_eq!(notes(&written), [first, second]);
        assert_eq!(*read(&written).unwrap().extras.own_columns[0].0, *name);
    }
}

#[test]
fn a_byte_order_mark_stays_with_its_file_and_follows_text_that_needs_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("t.csv");
    let table = |note: &str| format!("size,w,note\n3x3,16,{note}\n").into_bytes();
    let marked = |note| [MARK, &table(note)].concat();
    let utf_16 = "\u{feff}size,w,note\r\n3x3,16,я\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (old, new, is_marked, ending) in [
        (marked("a"), table(""), true, ",a\n".as_bytes()),
        (table("я"), table(""), false, ",я\n".as_bytes()),
        (utf_16, table(""), true, ",я\n".as_bytes()),
        (table(""), marked("a"), false, b",a\n"),
        (table(""), marked("я"), true, ",я\n".as_bytes()),
    ] {
        fs::write(&path, old).unwrap();
        read(&new).unwrap().merge_into(&path, &Waiter::default()).unwrap();
        let saved = fs::read(&path).unwrap();
        assert!(saved.starts_with(MARK) == is_marked && saved.ends_with(ending), "{}", saved.escape_ascii());
    }
    assert!(TableContents::decode(&marked("я")).unwrap().csv().unwrap().starts_with(b"rows,"));
}

#[test]
fn markdown_reads_back_as_it_was_written() {
    let note = r"a_b *c* \| \\ [d] <e> & ~$ `f` \";
    let markdown = |bytes: &[u8]| render(&read(bytes).unwrap(), Format::Markdown);
    let first = markdown(format!("size,w,my_note\n3x3,16,{note}\n").as_bytes());
    assert_eq!((notes(&first), markdown(&first)), (vec![note.into()], first));
    assert_eq!(notes(b"size|w|note\n3x3|16|C:\\dir \\| x"), [br"C:\dir | x"]);
}

#[test]
fn a_quote_is_text_or_an_error_and_never_hides_a_row() {
    assert_eq!(notes(b"size,w,note\n3x3,16,5\" tall\n4x4,18,5\" tall\n"), [b"5\" tall"; 2]);
    for end in ["\n", "\r\n", "\r"] {
        for below in ["4,4,18,12\"", "4,4,18,say \"hi\"", "4,4\n5,5,22,\"x\""] {
            let text = format!("rows,cols,w,note\n3,2,12,\"two\nlines\"\n\n3,3,16,\"5 in\n{below}\n");
            assert_refused(&text.replace('\n', end), "line 5: a quote opens here");
        }
    }
}

#[test]
fn the_row_names_of_r_are_passed_over() {
    let clean = read(b"rows,cols,w,note\n3,3,16,a\n4,4,18,b\n").unwrap();
    for text in [
        "rows cols w note\n1 3 3 16 a\n2 4 4 18 b\n",
        "rows,cols,w,note\n2,4,4,18,b\n1,3,3,16,a\n",
        "rows\tcols\tw\tnote\n7\t3\t3\t16\ta\n12\t4\t4\t18\tb\n",
        "\"rows\" \"cols\" \"w\" \"note\"\n\"1\" 3 3 16 \"a\"\n\"2\" 4 4 18 \"b\"\n",
    ] {
        assert_eq!(read(text.as_bytes()).unwrap(), clean, "{text}");
    }
    let quoted = concat!("size w note\n", r#""1" "3x3" 16 "say \"a  b\"""#);
    assert_eq!(notes(quoted.as_bytes()), [br#"say "a  b""#]);
    assert_refused("rows,cols,w\n3,3,16,18\n4,4,18,20\n", "line 2: the line has 4 cells");
}

#[test]
fn a_table_past_a_limit_is_refused() {
    let noted: String = (0..1001).map(|number| format!("3x3,16,{number}\n")).collect();
    assert_refused(&format!("size,w,note\n{noted}"), "line 1002: one row of 3x3 has more than the limit of 1000");
    assert_refused(&format!("size,w{}", ",".repeat(999)), "the limit of 1000 columns");
    assert_refused(&format!("size,w,{}", "x".repeat(300_000)), "line 1: the header is longer than the limit");
    assert_refused(&format!("size,w\n3x3,16{}x\n", ",".repeat(5000)), "line 2: the line has 5002 cells");
}
