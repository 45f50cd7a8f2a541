//! A tool's man page, from its clap definition.
//!
//! clap_mangen would put the examples into NAME, and its roff does not pass `mandoc -T lint`.

use clap::{Arg, Command};

/// A fixed date, so that the committed pages change only when a definition does.
const RELEASED: &str = "2027-01-02";
const TOOLS: [&str; 4] = ["bls", "bread", "brun", "bsearch"];

const DESCRIPTION: &str = "\
Standard output and standard error together stay within 7,500 bytes and 500 lines. A result that \
is cut says what is missing, in lines that start with [truncated: or [omitted:. The rest of a line \
that starts with [next] is a command that continues, and [narrow] offers one that asks for less. \
What was skipped, decoded or escaped is told in a line that starts with [note:.";

/// Each code, the tools that use it, and its meaning.
const EXIT_CODES: [(&str, &[&str], &str); 12] = [
    ("0", &["bls", "bread", "bsearch"], "Done, also when the page was cut."),
    ("1", &["bread", "bsearch"], "No match."),
    ("2", &["bls", "bread", "bsearch"], "An error or a timeout. What was found is still shown."),
    ("3", &["bls", "bread", "bsearch"], "Refused, or data for a program or a file was cut."),
    ("4", &["bls", "bsearch"], "A path of --require does not exist, or no root holds it."),
    ("5", &["bls", "bsearch"], "With --require, a root is missing."),
    ("N", &["brun"], "The command's own exit code, or 128 plus the signal that ended it."),
    ("75", &["brun"], "The command is still running."),
    ("124", &["brun"], "The command was ended by --timeout."),
    ("125", &["brun"], "brun itself failed, or was called wrongly."),
    ("126", &["brun"], "The command could not be run."),
    ("127", &["brun"], "The command was not found."),
];

const ENVIRONMENT: [(&str, &str); 5] = [
    ("BOUNDED_MAX_BYTES", "The cap in bytes, unless --max-bytes is given."),
    ("BOUNDED_MAX_LINES", "The cap in lines, unless --max-lines is given."),
    (
        "BOUNDED_STATE_DIR",
        "The store, which holds logs and cut standard input for up to 7 days. \
         The default is bounded-UID in the temporary directory.",
    ),
    ("BOUNDED_THREADS", "How many threads to use. The default is one for each core."),
    ("NO_COLOR", "Unless empty, turns off the colour that a terminal would get."),
];

pub(crate) fn page(mut definition: Command) -> String {
    let usage = definition.render_usage().to_string();
    let name = definition.get_name();
    let about = definition.get_about().map(ToString::to_string).unwrap_or_default();
    let (purpose, examples) = about.split_once("\n\nExamples:\n").unwrap_or((&about, ""));
    let first_clause = purpose.split([':', '.']).next().unwrap_or_default();
    let version = definition.get_version().unwrap_or_default();

    let mut roff = Roff::default();
    roff.line(&format!(".TH {} 1 {RELEASED} \"bounded-tools {version}\"", name.to_uppercase()));
    roff.line(".SH NAME").text(&format!("{name} - {first_clause}"));
    roff.line(".SH SYNOPSIS").text(usage.trim_start_matches("Usage: "));
    roff.line(".SH DESCRIPTION").text(purpose).line(".PP").text(DESCRIPTION);
    roff.line(".SH EXAMPLES").line(".nf");
    for example in examples.lines() {
        roff.line(&escaped(example.strip_prefix("  ").unwrap_or(example)));
    }
    roff.line(".fi").line(".SH OPTIONS").options(&definition);
    roff.line(".SH EXIT STATUS");
    for (code, _, meaning) in EXIT_CODES.iter().filter(|(_, tools, _)| tools.contains(&name)) {
        roff.item(code, meaning);
    }
    roff.line(".SH ENVIRONMENT");
    for (variable, meaning) in ENVIRONMENT {
        roff.item(variable, meaning);
    }
    let others = TOOLS.iter().filter(|&&tool| tool != name).map(|tool| format!(".BR {tool} (1)"));
    roff.line(".SH SEE ALSO").line(&others.collect::<Vec<_>>().join(",\n"));
    roff.0
}

#[derive(Default)]
struct Roff(String);

impl Roff {
    fn line(&mut self, roff: &str) -> &mut Self {
        self.0.extend([roff, "\n"]);
        self
    }

    /// Running text, in source lines that are short enough for mandoc's style check.
    fn text(&mut self, text: &str) -> &mut Self {
        let mut line = String::new();
        for word in text.split_whitespace().map(escaped) {
            if !line.is_empty() && line.len() + word.len() > 76 {
                self.line(std::mem::take(&mut line).trim_end());
            }
            line.extend([&word, " "]);
        }
        self.line(line.trim_end())
    }

    fn item(&mut self, term: &str, meaning: &str) {
        self.line(".TP").line(&format!(".B {}", escaped(term))).text(meaning);
    }

    fn options(&mut self, definition: &Command) {
        let mut shown: Vec<_> =
            definition.get_arguments().filter(|arg| !arg.is_hide_set()).collect();
        shown.sort_by_key(|arg| !arg.is_positional());
        let mut heading = None;
        for arg in shown {
            if let Some(new) = arg.get_help_heading().filter(|&new| heading != Some(new)) {
                self.line(&format!(".SS {new}"));
                heading = Some(new);
            }
            let help = arg.get_help().map(ToString::to_string).unwrap_or_default();
            self.item(&spelling(arg), &(help + &choices(arg)));
        }
    }
}

/// Such as `-m, --max-count N`.
fn spelling(arg: &Arg) -> String {
    let short = arg.get_short().map(|letter| format!("-{letter}"));
    let long = arg.get_long().map(|name| format!("--{name}"));
    let flags = short.into_iter().chain(long).collect::<Vec<_>>().join(", ");
    match arg.get_value_names().filter(|_| arg.get_action().takes_values()) {
        Some([value, ..]) if arg.is_positional() => format!("{value}..."),
        Some([value, ..]) if arg.is_require_equals_set() => format!("{flags}[={value}]"),
        Some([value, ..]) => format!("{flags} {value}"),
        _ => flags,
    }
}

fn choices(arg: &Arg) -> String {
    let values = arg.get_possible_values();
    let names: Vec<_> = values.iter().map(|value| value.get_name()).collect();
    if names.is_empty() || arg.is_hide_possible_values_set() {
        return String::new();
    }
    format!(" [one of: {}]", names.join(", "))
}

/// Dashes and quotes are spelled so that they stay ASCII and can be pasted into a shell.
fn escaped(text: &str) -> String {
    let guard = if text.starts_with('.') { r"\&" } else { "" };
    let spelled = text.chars().map(|sign| match sign {
        '\\' => r"\e".into(),
        '-' => r"\-".into(),
        '\'' => r"\(aq".into(),
        '"' => r"\(dq".into(),
        _ if sign.is_ascii() => sign.to_string(),
        _ => format!(r"\[u{:04X}]", u32::from(sign)),
    });
    guard.to_owned() + &spelled.collect::<String>()
}
