//! find's tests, against find itself.

use crate::bsearch::Dice;
use crate::support::Sandbox;

const TESTS: [&str; 23] = [
    "-name '*.rs'",
    "-name 'a*'",
    "-name src",
    "-name '[a-m]*'",
    "-name '?.c'",
    "-name '{a,b}'",
    "-name '!'",
    "-iname '*.RS'",
    "-iname 'É*'",
    "-path '*/src/*'",
    "-path './a'",
    "-ipath '*DEEP*'",
    "-type f",
    "-type d",
    "-type l",
    "-empty",
    "-size +1 -type f",
    "-size -2k -type f",
    "-size 600c",
    "-mtime +30",
    "-mtime -1",
    "-mmin -60",
    "-newer a/old.rs",
];

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    let paths =
        ["a/old.rs", "a/src/B.RS", "src/a.rs", "src/deep/é.c", "src/deep/m.c", "{a,b}", "!"];
    for (at, path) in paths.into_iter().enumerate() {
        sandbox.write(path, "x".repeat(at * 300));
    }
    sandbox
        .sh("mkdir empty; ln -s a.rs src/link; touch -t 202001010000 a/old.rs src/deep/m.c")
        .exits(0);
    sandbox
}

fn expression(dice: &mut Dice, depth: usize) -> String {
    match if depth == 0 { 0 } else { dice.below(6) } {
        0 => dice.pick(&TESTS).to_owned(),
        1 => format!("{} {}", dice.pick(&["-not", "!"]), expression(dice, depth - 1)),
        2 => format!(r"\( {} \)", expression(dice, depth - 1)),
        _ => {
            let operator = dice.pick(&["", "", "-a", "-o", "-o", "-or"]);
            format!("{} {operator} {}", expression(dice, depth - 1), expression(dice, depth - 1))
        }
    }
}

#[test]
fn generated_expressions_select_what_find_selects() {
    let (sandbox, mut dice) = (project(), Dice(13));
    for _ in 0..200 {
        let (least, most) = (dice.pick(&[1, 1, 2]), dice.pick(&["", "", "-maxdepth 2"]));
        // Actions stand only where people put them: elsewhere, GNU find may move a test past one.
        let (first, second) = (expression(&mut dice, 1), expression(&mut dice, 2));
        let tests = match dice.below(6) {
            0 => format!(r"\( {first} \) -prune -o \( {second} \) -print"),
            1 => format!(r"\( {second} \) -prune"),
            2 => format!("{first} -print"),
            _ => second,
        };
        let words = format!("-mindepth {least} {most} {tests}");
        let finds = sandbox.sh(&format!("find . {words} | sort"));
        let place = dice.pick(&["bls . --flat %", "bls --flat % .", "bls % . --flat"]);
        let ours = sandbox.sh(&format!("{} | sort", place.replace('%', &words)));
        assert_eq!(ours.out, finds.out, "{words}\n{}", ours.err);
    }
}

#[test]
fn the_plain_spellings_are_our_own_flags() {
    let sandbox = project();
    for (finds, ours) in [
        ("-name '*.rs' -type f -maxdepth 2", "--glob '*.rs' --type f --depth 2"),
        ("-maxdepth 1 src -type d -print", "src --depth 1 --type d"),
        ("src -type f -print0", "src --type f --flat -0"),
        ("-path 'src/*' -name '*.c'", "--glob 'src/**/*.c'"),
        ("a/old.rs src/deep/m.c -name '*.c'", "src/deep/m.c"),
        ("--glob -name -maxdepth 1 --glob '!a'", "--glob=-name --depth 1"),
    ] {
        let run = |words| sandbox.sh(&format!("bls {words}")).all();
        assert_eq!(run(finds), run(ours), "{finds}");
    }
    assert_eq!(sandbox.sh("bls '!'").out, "!\n");
}

#[test]
fn what_cannot_work_gives_a_command_that_does() {
    let sandbox = project();
    for words in [
        "src -name '*.c' -exec wc -c {} +",
        r"src -name '*.c' -exec echo 'a b' {} c \;",
        "-regex '.*/m.c'",
        "-not -type p",
        "-name m.c src -perm -400",
    ] {
        let ran = sandbox.sh(&format!("bls {words}"));
        let (_, command) = ran.exits(2).err.split_once("use: ").unwrap();
        sandbox.sh(command).exits(0).says("src/deep/m.c");
    }
    for (words, message) in [
        ("-name", "-name needs a value"),
        (r"\( -name a", "not closed"),
        ("-name a -o", "a test is missing"),
        ("-size big", "-size takes a size"),
    ] {
        sandbox.sh(&format!("bls {words}")).exits(2).says(message);
    }
}
