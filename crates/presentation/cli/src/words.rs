//! Splits a command line into flags and operands, by the tool's clap definition.
//!
//! Hints are the user's own command with a flag added or an operand changed, so we must know which
//! word is which, and clap does not tell. It also lets clap see only `--flag=value`, which it reads
//! as getopt would: a value may start with a dash or an equals sign.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;

use bounded_base::{Error, escape};
use bounded_page::{Command, Flag};
use clap::Arg;

use crate::tool::Tool;

pub(crate) struct Words {
    pub command: Command,
    /// The same command line, spelled for clap.
    pub normal: Vec<OsString>,
    pub problem: Option<Error>,
}

pub(crate) fn split<T: Tool>(
    definition: &clap::Command,
    argv: impl Iterator<Item = OsString>,
) -> Words {
    let mut argv = argv.peekable();
    let called = argv.next().unwrap_or_default().into();
    let command = Command { tool: T::NAME, called, ..Command::default() };
    let mut words = Words { command, normal: vec![T::NAME.into()], problem: None };
    let long = |name: &[u8]| {
        definition.get_arguments().find(|arg| {
            let mut names =
                arg.get_long().into_iter().chain(arg.get_all_aliases().into_iter().flatten());
            names.any(|known| known.as_bytes() == name)
        })
    };
    while let Some(word) = argv.next() {
        match word.as_bytes() {
            b"--" => words.command.operands.extend(&mut argv),
            [b'-', b'-', rest @ ..] => {
                let mut halves = rest.splitn(2, |&byte| byte == b'=');
                let name = halves.next().unwrap_or_default();
                match (long(name), halves.next()) {
                    (None, _) => {
                        words.unknown::<T>(definition, &word.as_bytes()[..name.len() + 2], name)
                    }
                    (Some(arg), Some(value)) => words.add(arg, vec![word.clone()], Some(value)),
                    (Some(arg), None) => {
                        // An optional value is taken only if it is one of the flag's own words.
                        let value = argv.next_if(|next| takes(arg, next));
                        let typed = [word.clone()].into_iter().chain(value.clone()).collect();
                        words.add(arg, typed, value.as_deref().map(OsStr::as_bytes));
                    }
                }
            }
            [b'-', letters @ ..] if !letters.is_empty() => {
                let mut rest = letters;
                while let Some((&letter, after)) = rest.split_first() {
                    let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
                    if let Some(arg) = T::NUMBER_FLAG.and_then(|name| long(name.as_bytes()))
                        && digits > 0
                    {
                        words.add(arg, vec![dashed(&rest[..digits])], Some(&rest[..digits]));
                        rest = &rest[digits..];
                        continue;
                    }
                    let has = |arg: &&Arg| {
                        arg.get_short() == Some(letter.into())
                            || arg
                                .get_all_short_aliases()
                                .is_some_and(|all| all.contains(&letter.into()))
                    };
                    let Some(arg) = definition.get_arguments().find(has) else {
                        // Known letters before it show a cluster; otherwise it may be a long flag short of a dash.
                        if rest.len() < letters.len() && letters.len() < 4 {
                            words.unknown::<T>(definition, &[b'-', letter], &[letter]);
                        } else {
                            words.unknown::<T>(definition, word.as_bytes(), letters);
                        }
                        break;
                    };
                    let value = match after {
                        _ if !arg.get_action().takes_values() => None,
                        [] => argv.next(),
                        attached => Some(OsStr::from_bytes(attached).to_owned()),
                    };
                    rest = if value.is_some() { &[] } else { after };
                    let typed = [dashed(&[letter])].into_iter().chain(value.clone()).collect();
                    words.add(arg, typed, value.as_deref().map(OsStr::as_bytes));
                }
            }
            _ => {
                words.command.operands.push(word);
                if T::RUNS_COMMAND {
                    words.command.operands.extend(&mut argv);
                }
            }
        }
    }
    words.normal.push("--".into());
    words.normal.extend(words.command.operands.iter().cloned());
    words
}

fn dashed(letters: &[u8]) -> OsString {
    OsStr::from_bytes(&[b"-", letters].concat()).to_owned()
}

/// Whether `next` is the value of `arg`.
fn takes(arg: &Arg, next: &OsStr) -> bool {
    let named = || arg.get_possible_values().iter().any(|value| value.get_name() == next);
    arg.get_action().takes_values() && (!arg.is_require_equals_set() || named())
}

impl Words {
    fn add(&mut self, arg: &Arg, typed: Vec<OsString>, value: Option<&[u8]>) {
        let name = arg.get_long().map(str::to_owned).or(arg.get_short().map(String::from));
        let name = name.unwrap_or_default();
        let mut normal = OsString::from(if arg.get_long().is_some() { "--" } else { "-" });
        normal.push(&name);
        match value {
            Some(value) => normal.extend([OsStr::new("="), OsStr::from_bytes(value)]),
            None if arg.get_action().takes_values() && !arg.is_require_equals_set() => {
                let flag = typed[0].to_string_lossy();
                self.problem.get_or_insert(Error::new(format!("{flag} needs a value after it")));
            }
            None => {}
        }
        self.normal.push(normal);
        self.command.flags.push(Flag { name, words: typed });
    }

    fn unknown<T: Tool>(&mut self, definition: &clap::Command, typed: &[u8], name: &[u8]) {
        let shown = definition.get_arguments().filter(|arg| !arg.is_hide_set());
        let wanted = String::from_utf8_lossy(name);
        let habit = T::HABITS.iter().find(|(flags, _)| flags.split(' ').any(|flag| flag == wanted));
        let advice = match bounded_base::meant(&wanted, shown.filter_map(Arg::get_long)) {
            _ if wanted == "h" => format!("see {} --help", T::NAME),
            // One letter is near nothing, except itself in the other case.
            _ if wanted.len() == 1 => {
                let mut letters = definition
                    .get_arguments()
                    .filter(|arg| !arg.is_hide_set())
                    .filter_map(Arg::get_short);
                let twin = letters.find(|letter| wanted.eq_ignore_ascii_case(&letter.to_string()));
                let twin =
                    twin.map_or(String::new(), |letter| format!("the nearest is -{letter}; "));
                format!("{twin}see {} --help, or {}", T::NAME, T::DASH_TIP)
            }
            Some(nearest) => format!("the nearest is --{nearest}; {}", T::DASH_TIP),
            None => format!("see {} --help, or {}", T::NAME, T::DASH_TIP),
        };
        let advice = habit.map_or(advice, |(_, instead)| format!("use {instead}"));
        let message = format!("unknown flag '{}'; {advice}", escape::name(typed));
        self.problem.get_or_insert(Error::new(message));
    }
}
