//! The commands that a CI runner reads in a job's output.
//!
//! One that masks a secret must reach the runner before the secret does, whatever the report leaves
//! out. An annotation that is shown must stand at the start of its line.

use std::borrow::Cow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, Mutex};

use aho_corasick::AhoCorasick;
use bounded_base::escape;
use bounded_page::{CiRunner, Page};
use memchr::{memchr2, memrchr2};

/// Of a longer line, only enough is held to complete a command that starts at its end.
const LONGEST_HELD: usize = 1 << 20;
const LONGEST_MARKER: usize = 32;
const MOST_SECRET_BYTES: usize = 256 << 10;

/// Both runners ignore the case of a command's name.
static MARKERS: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let markers = ["::add-mask", "##[add-mask", "##vso[task.set", "::stop-commands"];
    AhoCorasick::builder().ascii_case_insensitive(true).build(markers).expect("they are few")
});

fn after<'a>(text: &'a [u8], start: &str) -> Option<&'a [u8]> {
    let (head, rest) = text.split_at_checked(start.len())?;
    head.eq_ignore_ascii_case(start.as_bytes()).then_some(rest)
}

/// The value of GitHub's command `::name properties::value`, which only blanks may precede.
fn github_command<'a>(line: &'a [u8], name: &str) -> Option<&'a [u8]> {
    let rest = after(line.trim_ascii_start().strip_prefix(b"::")?, name)?;
    let end = memchr::memmem::find(rest, b"::")?;
    (end == 0 || rest[0] == b' ').then(|| &rest[end + 2..])
}

/// The secret that `line` tells a runner to mask. The forms in brackets count anywhere in a line.
fn secret_in(line: &[u8]) -> Option<&[u8]> {
    let in_brackets = |found: aho_corasick::Match| {
        let command = line[found.start()..].strip_prefix(b"##")?;
        let end = memchr::memchr(b']', command)?;
        let head = String::from_utf8_lossy(&command[..end]).to_lowercase().replace(' ', "");
        let signs = ["[add-mask", "task.setsecret", "issecret=true", "field=authparameter"];
        signs.iter().any(|sign| head.contains(sign)).then(|| &command[end + 1..])
    };
    github_command(line, "add-mask").or_else(|| MARKERS.find_iter(line).find_map(in_brackets))
}

/// What the runner has been told so far.
#[derive(Debug, Default)]
struct Runner {
    secrets: Mutex<Vec<Vec<u8>>>,
    /// The command has asked that some of its text not be obeyed.
    stopped: AtomicBool,
}

impl CiRunner for Runner {
    fn obeys(&self, line: &[u8]) -> bool {
        let github = ["error", "warning", "notice"].map(|name| github_command(line, name));
        let azure = ["##vso[task.logissue", "##[error]", "##[warning]"].map(|it| after(line, it));
        !self.stopped.load(Ordering::Relaxed) && github.iter().chain(&azure).any(Option::is_some)
    }

    fn safe_length(&self, clipped: &[u8]) -> usize {
        const TELLING: usize = 3;
        let start_of = |secret: &Vec<u8>| {
            let mut starts = clipped.len().saturating_sub(secret.len().saturating_sub(1))
                ..clipped.len().saturating_sub(TELLING);
            starts.find(|&at| clipped[at] == secret[0] && secret.starts_with(&clipped[at..]))
        };
        let secrets = self.secrets.lock().expect("no thread panics");
        secrets.iter().filter_map(start_of).min().unwrap_or(clipped.len())
    }
}

/// Finds the mask commands in raw output.
pub(crate) struct Masks {
    runner: &'static Runner,
    secret_bytes: usize,
    /// The unfinished line, and whether a CR came before it.
    open: Vec<u8>,
    after_return: bool,
    /// That line is a mask command whose start has been passed on already.
    is_long: bool,
    /// The commands that have yet to be passed on.
    waiting: Vec<u8>,
    /// One of them would not reach the runner unchanged as a row of the output.
    pub is_urgent: bool,
    /// The cleaned text has stopped inside a mask command.
    hiding: bool,
}

impl Masks {
    /// `None` unless this is a job of GitHub Actions or Azure Pipelines.
    pub fn for_this_job(page: &mut Page) -> Option<Self> {
        let is_on = |name| {
            std::env::var_os(name)
                .is_some_and(|it| !it.is_empty() && !it.eq_ignore_ascii_case("false"))
        };
        ["GITHUB_ACTIONS", "TF_BUILD"].into_iter().any(is_on).then(|| {
            let runner: &Runner = Box::leak(Box::default());
            page.write_for(runner);
            let (secret_bytes, open, after_return, is_long, waiting, is_urgent, hiding) =
                Default::default();
            Self { runner, secret_bytes, open, after_return, is_long, waiting, is_urgent, hiding }
        })
    }

    pub fn scan(&mut self, raw: &[u8]) {
        // The runners end a line at a lone CR too.
        let (lines, rest) = raw.split_at(memrchr2(b'\n', b'\r', raw).map_or(0, |at| at + 1));
        let end_of = |at| at + memchr2(b'\n', b'\r', &lines[at..]).unwrap_or(0) + 1;
        if let Some(&last) = lines.last() {
            let mut at = end_of(0);
            self.open.extend_from_slice(&lines[..at]);
            self.end_line();
            while let Some(found) = MARKERS.find(&lines[at..]) {
                let start = at
                    + memrchr2(b'\n', b'\r', &lines[at..at + found.start()])
                        .map_or(0, |end| end + 1);
                at = end_of(start);
                self.after_return = lines[start - 1] == b'\r';
                self.open.extend_from_slice(&lines[start..at]);
                self.end_line();
            }
            self.after_return = last == b'\r';
        }
        self.open.extend_from_slice(rest);
        if self.open.len() > LONGEST_HELD {
            self.is_long = self.is_long || secret_in(&self.open).is_some();
            if self.is_long {
                self.waiting.append(&mut self.open);
                self.is_urgent = true;
            } else {
                self.open.splice(..self.open.len() - LONGEST_MARKER * 8, *b"...");
            }
        }
    }

    /// Judges the open line, which may lack its end.
    pub fn end_line(&mut self) {
        let line = std::mem::take(&mut self.open);
        let is_long = std::mem::take(&mut self.is_long);
        if !is_long && !MARKERS.is_match(&line) {
            return;
        }
        let text = line.strip_suffix(b"\n").or(line.strip_suffix(b"\r")).unwrap_or(&line);
        if github_command(text, "stop-commands").is_some() {
            self.runner.stopped.store(true, Ordering::Relaxed);
        }
        // The report shows a secret without the colours that its command may have.
        let plain = bounded_input::plain(text);
        let forms = [Some(text), (plain != text).then_some(&plain)];
        for form in forms.into_iter().flatten().filter(|form| is_long || secret_in(form).is_some())
        {
            let is_changed = escape::text(text, &mut Vec::new()).any();
            self.is_urgent |= is_changed || is_long || self.after_return || !line.ends_with(b"\n");
            self.waiting.extend_from_slice(form);
            self.waiting.push(b'\n');
            self.remember(secret_in(form).unwrap_or_default());
        }
    }

    fn remember(&mut self, secret: &[u8]) {
        self.secret_bytes += secret.len();
        if self.secret_bytes <= MOST_SECRET_BYTES {
            // The runner masks each line of a secret, and `%0A` is how a newline is written.
            let text = String::from_utf8_lossy(secret).replace("%0D", "").replace("%25", "%");
            let lines = text.split("%0A").map(|line| line.trim().into());
            self.runner.secrets.lock().expect("no thread panics").extend(lines);
        }
    }

    pub fn knows_secrets(&self) -> bool {
        self.secret_bytes > 0
    }

    pub fn pass_on(&mut self, page: &mut Page) {
        page.tell_runner(&self.waiting);
        self.forget();
    }

    /// For commands that reach the runner as rows of the output.
    pub fn forget(&mut self) {
        self.waiting.clear();
        self.is_urgent = false;
    }

    /// Cleaned text with its mask commands left empty, so that no report quotes or clips one.
    pub fn hide<'t>(&mut self, text: &'t [u8]) -> Cow<'t, [u8]> {
        if !self.hiding && !MARKERS.is_match(text) {
            return text.into();
        }
        let mut rest = Vec::with_capacity(text.len());
        for row in text.split_inclusive(|byte| b"\n\r".contains(byte)) {
            let end = row.len() - usize::from(row.ends_with(b"\n") || row.ends_with(b"\r"));
            let is_hidden = self.hiding || secret_in(row).is_some();
            rest.extend_from_slice(&row[if is_hidden { end } else { 0 }..]);
            self.hiding = is_hidden && end == row.len();
        }
        rest.into()
    }
}
