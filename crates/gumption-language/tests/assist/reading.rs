//! Highlighting, hover and outlines.

use gumption_language::{
    Syntax,
    assist::{highlight, outline},
};

use crate::{main_file, project_with_caret};

#[test]
fn each_word_has_its_style() {
    let syntax = Syntax::new(
        "## Walks.\ntree main pace=2\n  states resume @all \"É\" # why\n    state idle\n      to idle after=1s..2s\n        \
         check not has($a) and $b > \"x\"\n      plan! at=<spot> mode=fast \"open",
    );
    let found: Vec<_> =
        highlight(&syntax).iter().map(|own| format!("{}:{:?}", syntax.slice(&own.range), own.style)).collect();
    assert_eq!(
        found.join(" "),
        "## Walks.:Description tree:Keyword main:Tree pace:Parameter 2:Number states:Keyword resume:Setting @all:Label \
         \"É\":Text # why:Comment state:Keyword idle:State to:Keyword idle:State after:Setting 1s..2s:Number check:Keyword \
         not:Keyword has:Function $a:Key and:Keyword $b:Key >:Operator \"x\":Text plan!:Task at:Setting <spot>:Variable \
         mode:Setting fast:Word"
    );
}

fn hover(text: &str) -> Option<String> {
    let (project, caret) = project_with_caret(text);
    project.hover(main_file(), caret).map(|(_, help)| format!("{} / {}", help.code, help.text))
}

#[test]
fn hover_tells_what_the_catalog_the_manifest_and_the_files_say() {
    let at = |line: &str| {
        hover(&format!("use \"lib/moves.bt\"\ntree main\n  ## What is left.\n  key $health int\n  {line}"))
    };
    assert!(
        at("wa|it 1s").unwrap().starts_with("wait DURATION / Succeeds when the time has passed.\n\n- `duration`: ")
    );
    assert_eq!(
        at("can_|see?").unwrap(),
        "can_see? / The game's condition. Is the player in sight?\n\n- `range`: a number, by default `4.0`. In metres."
    );
    assert_eq!(at("can_see? ra|nge=1").unwrap(), " / `range`: a number, by default `4.0`. In metres.");
    assert_eq!(at("check |$health > 1").unwrap(), "key $health int / What is left.");
    assert_eq!(at("run tra|vel 1").unwrap(), "tree travel place speed=2 / Goes \\*there\\*.");
    assert!(at("chase meta.allow=busy-|loop").unwrap().contains("`busy-loop`: A loop that neither ends"));
    assert_eq!([at("unkn|own"), at("chase # co|mment"), at("run now|here")], [None, None, None]);
}

#[test]
fn an_outline_nests_the_lines_that_have_names() {
    let syntax = Syntax::new(
        "tree main\n  key $mood\n  states\n    state idle\n      utility \"Pass time\"\n        option nap\n          \
         limit 1 @once\n            nap\n    state busy\n      refresh @once\ntree other\n  nap",
    );
    let found: Vec<_> = outline(&syntax).into_iter().map(|own| "-".repeat(own.depth) + &own.name).collect();
    assert_eq!(found, ["main", "-$mood", "-idle", "--Pass time", "---nap", "----@once", "-busy", "other"]);
}
