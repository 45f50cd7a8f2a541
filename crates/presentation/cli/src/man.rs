//! A tool's man page, from its clap definition.

use clap::Command;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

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

const ENVIRONMENT: [(&str, &str); 6] = [
    ("BOUNDED_MAX_BYTES", "The cap in bytes, unless --max-bytes is given."),
    ("BOUNDED_MAX_LINES", "The cap in lines, unless --max-lines is given."),
    ("BOUNDED_MORE", "If 1, turns on --more for every call."),
    (
        "BOUNDED_STATE_DIR",
        "The store, which holds logs and cut standard input for up to 7 days. \
         The default is bounded-UID in the temporary directory.",
    ),
    ("BOUNDED_THREADS", "How many threads to use. The default is one for each core."),
    ("NO_COLOR", "Unless empty, turns off the colour that a terminal would get."),
];

/// clap_mangen writes what the definition holds. The sections that it does not know go around that.
pub(crate) fn page(definition: Command) -> std::io::Result<Vec<u8>> {
    let name = definition.get_name().to_owned();
    let about = definition.get_about().map(ToString::to_string).unwrap_or_default();
    let (purpose, examples) = about.split_once("\n\nExamples:\n").unwrap_or((&about, ""));
    let first_clause = purpose.split([':', '.']).next().unwrap_or_default().to_owned();
    let source = format!("bounded-tools {}", definition.get_version().unwrap_or_default());
    let described =
        definition.about(first_clause).long_about(format!("{purpose}\n\n{DESCRIPTION}"));
    let man = Man::new(described).title(name.to_uppercase()).date(RELEASED).source(source);
    let mut page = Vec::new();
    man.manual("User Commands").render(&mut page)?;

    let mut roff = Roff::new();
    roff.control("SH", ["EXAMPLES"]).control("nf", []);
    for example in examples.lines() {
        roff.text([roman(example.strip_prefix("  ").unwrap_or(example))]);
    }
    roff.control("fi", []).control("SH", ["EXIT STATUS"]);
    for (code, _, meaning) in EXIT_CODES.iter().filter(|(_, tools, _)| tools.contains(&&*name)) {
        roff.control("TP", []).text([bold(*code)]).text([roman(*meaning)]);
    }
    roff.control("SH", ["ENVIRONMENT"]);
    for (variable, meaning) in ENVIRONMENT {
        roff.control("TP", []).text([bold(variable)]).text([roman(meaning)]);
    }
    let others = TOOLS.iter().filter(|&&tool| tool != name).map(|tool| format!("{tool}(1)"));
    roff.control("SH", ["SEE ALSO"]).text([roman(others.collect::<Vec<_>>().join(", "))]);
    roff.to_writer(&mut page)?;
    Ok(page)
}
