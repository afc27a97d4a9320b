use gumption::{Kind, Manifest};
use gumption_language::{Syntax, syntax::LineKind};

fn parts(line: &str) -> String {
    let syntax = Syntax::new(line);
    let parts = syntax.lines()[0].parts.iter().map(|part| format!("{:?}[{}]", part.role, syntax.slice(&part.range)));
    parts.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_line_is_cut_into_its_parts() {
    assert_eq!(
        parts("  chase? 3 speed = ($a * 2) meta.x=1 @hunt \"Go # on\" # why"),
        "Head[chase?] Value[3] Setting[speed = ($a * 2)] Property[meta.x=1] Label[@hunt] Title[\"Go # on\"] Comment[# why]"
    );
    assert_eq!(
        parts("effect expected $a += 1 cost=2"),
        "Head[effect] Value[expected] Expression[$a += 1] Setting[cost=2]"
    );
    assert_eq!(parts("use \"a.bt\" # b"), "Head[use] Argument[\"a.bt\"] Comment[# b]");
}

#[test]
fn what_is_half_written_is_a_part_too() {
    assert_eq!(parts("walk to= # where"), "Head[walk] Unreadable[to=] Comment[# where]");
    assert_eq!(parts("say! 1 \"open # quote"), "Head[say!] Value[1] Unreadable[\"open # quote]");
}

#[test]
fn places_are_in_the_text_as_it_was_saved() {
    let syntax = Syntax::new("\u{feff}tree é\r\n\tstates\r\t\tstate x\n");
    let lines: Vec<_> = syntax.lines().iter().map(|line| (syntax.slice(&line.range), line.parent)).collect();
    assert_eq!(lines, [("tree é", None), ("\tstates", Some(0)), ("\t\tstate x", Some(1)), ("", None)]);
    assert_eq!((syntax.line_end(), syntax.lines()[2].kind), ("\r\n", LineKind::Node(Kind::State)));
}

#[test]
fn a_later_keyword_that_the_game_binds_is_its_task() {
    let mut registry = gumption::Registry::<gumption::Plain<()>>::new();
    registry.bind("send").action(|_, _| {});
    let manifest: Manifest = registry.manifest();
    let kind = |manifest| Syntax::for_game("tree t\n  send hello", manifest).lines()[1].node();
    assert_eq!([kind(None), kind(Some(&manifest))], [Some(Kind::Send), Some(Kind::Action)]);
}
