//! `gumption fmt`

use std::fs;

use crate::harness::{Folder, GUARD};

const MESSY: &str = "TREE main\n\tWait   2s";
const TIDY: &str = "tree main\n  wait 2s\n";

fn read(folder: &Folder, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

/// Also asserts that a second run would change nothing.
#[track_caller]
fn formatted(contents: impl AsRef<[u8]>) -> String {
    let folder = Folder::new().with("t.bt", contents);
    folder.run("fmt t.bt").exits(0);
    folder.run("fmt --check t.bt").exits(0);
    read(&folder, "t.bt")
}

#[test]
fn mends_the_layout_and_keeps_what_the_author_chose() {
    let before = "\n\nGUMPTION  1\nUSE   \"absent.bt\"\n ## Keeps watch.  \n Tree  Main  pace = 2\n      KEY $n\n\
        # first\n    SWITCH  $n+1   MEMORY  @a   \"A  # b\"   #  why\n\n\n\n       Case Value\n\
        \t# next\n            Walk  Z = 1.50  a=( 1+2 )   `Wait` = \"x\"#tight\n# second\ntree b\n\tWAIT Duration=1000ms\n\t# end\n\n";
    let after = "gumption 1\nuse \"absent.bt\"\n## Keeps watch.\ntree Main pace=2\n  key $n\n  # first\n  \
        switch $n+1 memory @a \"A  # b\" #  why\n\n    case Value\n      # next\n      \
        Walk Z=1.50 a=( 1+2 ) `Wait`=\"x\" #tight\n\n# second\ntree b\n  wait duration=1000ms\n# end\n";
    assert_eq!(formatted(before), after);
}

#[test]
fn a_loose_description_stays_loose() {
    assert_eq!(formatted("tree a\n ## note\n\n\n go"), "tree a\n  ## note\n\n  go\n");
}

#[test]
fn writes_utf8_and_keeps_crlf() {
    let windows = format!("\u{feff}{}", MESSY.replace('\n', "\r\n"));
    let utf16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(formatted(&windows), TIDY.replace('\n', "\r\n"));
    assert_eq!(formatted(utf16), TIDY.replace('\n', "\r\n"));
}

#[test]
fn check_names_the_files_of_a_folder_that_would_change() {
    let folder = Folder::new().with("a.bt", TIDY).with("in/b.bt", MESSY).with("c.txt", MESSY).with(".d/e.bt", MESSY);
    let ran = folder.run("fmt --check .").exits(1).says("b.bt: would change");
    assert_eq!((ran.stdout.lines().count(), read(&folder, "in/b.bt")), (1, MESSY.into()));
    folder.run("fmt .").exits(0).says("b.bt: formatted");
    assert_eq!(["in/b.bt", "c.txt", ".d/e.bt"].map(|name| read(&folder, name)), [TIDY, MESSY, MESSY]);
}

#[test]
fn bad_files_are_reported_and_left_alone() {
    let broken = "tree main\n    go \"open";
    let folder = Folder::new().with("a.bt", broken).with("b.json", "{}").with("c.bt", MESSY);
    let ran = folder.run("fmt a.bt b.json absent.bt c.bt").exits(1);
    ran.says("a.bt:2:8").says("b.json is not `.bt` text").says("cannot read absent.bt");
    assert_eq!(["a.bt", "b.json", "c.bt"].map(|name| read(&folder, name)), [broken, "{}", TIDY]);
    folder.run("fmt").exits(2);
}

#[test]
fn postfix_text_and_bytecode_are_refused_as_other_formats() {
    let folder = Folder::new().with("a.btp", "Action A\nInverter\n");
    folder.run("convert a.btp --to bytecode -o a.btb").exits(0);
    folder.run("fmt a.btp a.btb").exits(1).says("a.btp is not `.bt` text").says("a.btb is not `.bt` text");
}

#[cfg(unix)]
#[test]
fn writes_through_a_link_and_keeps_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::with_tree(MESSY);
    let (target, link) = (folder.path().join("t.bt"), folder.path().join("link.bt"));
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("t.bt", &link).unwrap();
    folder.run("fmt link.bt").exits(0);
    assert!(link.is_symlink());
    assert_eq!(read(&folder, "t.bt"), TIDY);
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}

/// Numbers below a bound, the same for the same seed.
fn dice(mut state: u64) -> impl FnMut(usize) -> usize {
    move |bound| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % bound
    }
}

/// A random file in the standard layout, and the same as a careless author would type it.
fn tidy_and_messy(seed: u64) -> (String, String) {
    const HEADS: [&str; 8] =
        ["sequence", "selector|reactive", "wait|1.0s", "check|$a  >1", "run|B", "See?", "`Go  on`!", "歩く"];
    const ITEMS: [&str; 5] = ["b=0.50", "A=\"x = #y\"", "c=( $n*2 )", "meta.k=<v>", "meta.`odd key`=$k"];
    let mut roll = dice(seed);
    let (mut tidy, mut messy) = (String::new(), String::new());
    for tree in 0..1 + roll(3) {
        tidy += &format!("{}tree t{tree}\n", if tree > 0 { "\n" } else { "" });
        messy += &format!("{}Tree  t{tree}\n", "\n".repeat(roll(3)));
        let (step, mut depth) = (["\t", " ", "    "][roll(3)], 1);
        for _ in 0..1 + roll(12) {
            let indent = "  ".repeat(depth);
            if roll(5) == 0 {
                tidy += "\n";
                messy += &" \n".repeat(1 + roll(3));
            }
            if let Some(comment) = ["#  note", "## Said.", "###"].get(roll(9)) {
                tidy += &format!("{indent}{comment}\n");
                messy += &format!("{}{comment} \n", " ".repeat(roll(9)));
            }
            let head = HEADS[roll(HEADS.len())];
            tidy += &(indent + &head.replace('|', " "));
            messy += &step.repeat(depth);
            messy += &match head.split_once('|') {
                Some((keyword, rest)) => format!("{}  {rest}", keyword.to_uppercase()),
                None => head.into(),
            };
            for item in ITEMS.into_iter().cycle().skip(roll(5)).take(roll(4)).chain(["# end"].into_iter().take(roll(2)))
            {
                tidy += &format!(" {item}");
                messy +=
                    &format!("{}{}", [" ", "\t", "   "][roll(3)], item.replacen('=', ["=", " = ", "= "][roll(3)], 1));
            }
            tidy += "\n";
            messy += ["\n", "  \n"][roll(2)];
            depth = 2 + roll(depth);
        }
    }
    (tidy, messy)
}

#[test]
fn any_typing_of_a_random_file_gives_its_one_layout() {
    for seed in 0..500 {
        let (tidy, messy) = tidy_and_messy(seed);
        for text in [&messy, &tidy] {
            assert_eq!(gumption::Tree::reformat("t.bt", text.as_bytes()).unwrap(), tidy, "seed {seed}:\n{text}");
        }
    }
}

#[test]
fn a_mangled_file_is_formatted_exactly_if_it_reads() {
    const SCRAPS: [&str; 12] = [" ", "\n", "#", "## ", "=", "\"", "`", "(", ")", "@x", "\u{a0}", "\ntree z\n y"];
    for seed in 0..2000 {
        let mut roll = dice(seed);
        let mut text = if seed % 4 == 0 { GUARD.into() } else { tidy_and_messy(seed).1 };
        text.insert_str(text.floor_char_boundary(roll(text.len())), SCRAPS[roll(SCRAPS.len())]);
        let once = gumption::Tree::reformat("t.bt", text.as_bytes());
        assert_eq!(once.is_ok(), gumption::Tree::parse(&text).is_ok(), "seed {seed}:\n{text}");
        if let Ok(once) = once {
            assert_eq!(gumption::Tree::reformat("t.bt", once.as_bytes()).unwrap(), once, "seed {seed}");
        }
    }
}
