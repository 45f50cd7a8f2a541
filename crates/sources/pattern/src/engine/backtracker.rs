//! PCRE2, for what no automaton can do: back-references and look-around.

use std::io;
use std::ops::Range;

use pcre2::bytes::{Regex, RegexBuilder};

use super::bounds::Bounds;
use crate::options::Options;

/// The bounds on one attempt to match: steps, and KiB of memory where there is no JIT.
const LIMITS: &str = "(*LIMIT_MATCH=10000000)(*LIMIT_HEAP=16384)";
/// The same bound on memory for the JIT. Only what is used is paid for.
const STACK: usize = 16 << 20;

#[derive(Clone, Debug)]
pub(crate) struct Backtracker {
    unicode: Regex,
    /// The same for lines of ASCII, which it searches about twice as fast.
    ascii: Option<Regex>,
    /// `$` is to match before the CR of a CRLF.
    hides_cr: bool,
}

impl Backtracker {
    /// `crlf` says that a CR before a newline is part of the line's end.
    pub fn new(regex: &str, options: Options, crlf: bool) -> Result<Self, String> {
        let bounds = Bounds::of(options);
        let bounded = match bounds {
            Bounds::Anywhere => format!("{LIMITS}{regex}"),
            Bounds::Word => format!(r"{LIMITS}(?<!\w)(?:{regex})(?!\w)"),
            Bounds::Line => format!("{LIMITS}^(?:{regex})$"),
        };
        let compile = |unicode| {
            RegexBuilder::new()
                .ucp(unicode)
                .caseless(options.ignore_case)
                .multi_line(options.multiline)
                .crlf(options.multiline && crlf)
                .dotall(options.dot_all)
                .jit_if_available(true)
                .max_jit_stack_size(Some(STACK))
                .build(&bounded)
        };
        let unicode = compile(true).map_err(|error| {
            let message = error.to_string();
            let cause = message.splitn(3, ": ").last().unwrap_or_default();
            format!("{cause}; put a \\ before a sign that is meant as text, or use -F")
        })?;
        Ok(Self {
            unicode,
            ascii: (regex.is_ascii() && !options.multiline).then(|| compile(false).ok()).flatten(),
            hides_cr: crlf && !options.multiline && (bounds == Bounds::Line || regex.contains('$')),
        })
    }

    /// The regex for `text`, and what it is to see of it.
    fn suited<'a>(&self, text: &'a [u8], from: usize) -> (&Regex, &'a [u8]) {
        let text = match text {
            [line @ .., b'\r'] if self.hides_cr && from <= line.len() => line,
            _ => text,
        };
        // Looking at the whole line again for each of its matches would take quadratic time.
        match &self.ascii {
            Some(ascii) if from == 0 && text.is_ascii() => (ascii, text),
            _ => (&self.unicode, text),
        }
    }

    pub fn find_at(&self, text: &[u8], from: usize) -> io::Result<Option<Range<usize>>> {
        let (regex, text) = self.suited(text, from);
        match regex.find_at(text, from) {
            Ok(found) => Ok(found.map(|found| found.start()..found.end())),
            Err(_) => Err(io::Error::other(
                "the pattern backtracks too much; \
                 simplify its repeats, or do without back-references and look-around",
            )),
        }
    }

    pub fn first_group(&self, text: &[u8], from: usize) -> Option<Range<usize>> {
        let (regex, text) = self.suited(text, from);
        let mut groups = (regex.captures_len() > 1).then(|| regex.capture_locations())?;
        regex.captures_read_at(&mut groups, text, from).ok()??;
        (1..groups.len()).find_map(|group| groups.get(group)).map(|(start, end)| start..end)
    }
}
