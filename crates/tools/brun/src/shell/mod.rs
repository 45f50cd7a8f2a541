//! `-c LINE`: the verdict on a line whose last pipeline hides a failure, as `make | tail` does.
//!
//! `set -o pipefail` would change what the line's `if` and `&&` do, and would blame `yes | head`.
//! So the line runs as it is, and a probe after its last pipeline tells us each stage's status.

mod syntax;

use std::collections::BTreeMap;
use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::RawFd;

use bounded_base::escape;
use bounded_store::Stage;
use syntax::Pipeline;
pub use syntax::last_pipelines;

const BROKEN_PIPE: u8 = 128 + libc::SIGPIPE as u8;

#[derive(Clone, Copy)]
pub(crate) enum Shell {
    Bash,
    Posix,
}

impl Shell {
    pub fn program(self) -> &'static str {
        match self {
            Self::Bash => "bash",
            Self::Posix => "/bin/sh",
        }
    }

    /// What to put into the line, and where, so that it writes `ID FIRST_STAGE STATUS…` to `to`.
    fn probes(self, id: usize, stages: &Pipeline, to: RawFd) -> Vec<(usize, String)> {
        match self {
            // The probe leaves `$?` as it was, and is hidden from `set -x`, `set -e` and ERR traps.
            // `[*]` would join the statuses with the line's own IFS.
            Self::Bash => {
                let tell = format!("builtin echo {id} 0 ${{PIPESTATUS[@]}} >&{to}; (exit $?)");
                let probe = format!("; {{ eval \"{tell}\"; }} 2>/dev/null && :; }}");
                vec![(stages[0].start, "{ ".into()), (stages[stages.len() - 1].end, probe)]
            }
            // There is no PIPESTATUS, but each stage is a subshell that can speak for itself.
            Self::Posix => (stages.iter().enumerate())
                .flat_map(|(index, stage)| {
                    let trap = format!("{{ trap 'echo {id} {index} \"$?\" >&{to}' EXIT; ");
                    [(stage.start, trap), (stage.end, "; }".into())]
                })
                .collect(),
        }
    }
}

/// A line with its probes, which need `writer` under the number `descriptor`.
pub(crate) struct Probed {
    pub line: Vec<u8>,
    pub writer: PipeWriter,
    pub descriptor: RawFd,
}

/// Listens to the probes.
pub(crate) struct Pipefail {
    /// The names of the stages of each pipeline that may come last.
    pipelines: Vec<Vec<String>>,
    reader: PipeReader,
    unread: Vec<u8>,
    /// The pipeline that ran last, and the statuses of its stages.
    last: usize,
    statuses: BTreeMap<usize, u8>,
}

impl Pipefail {
    /// `None` where the line does not end in a pipeline, and so can run unchanged.
    pub fn prepare(
        shell: Shell,
        line: &[u8],
        is_taken: impl Fn(RawFd) -> bool,
    ) -> io::Result<Option<(Self, Probed)>> {
        let pipelines = last_pipelines(line);
        // Shells other than bash know only descriptors of one digit.
        let numbers = if matches!(shell, Shell::Bash) { 3..50 } else { 3..10 };
        let is_named = |number: RawFd| {
            let forms = [format!("{number}>"), format!("{number}<"), format!("&{number}")];
            forms.iter().any(|form| memchr::memmem::find(line, form.as_bytes()).is_some())
        };
        let is_free = |&number: &RawFd| !is_taken(number) && !is_named(number);
        let (Some(_), Some(descriptor)) = (pipelines.first(), numbers.rev().find(is_free)) else {
            return Ok(None);
        };
        let mut probed = line.to_vec();
        for (id, stages) in pipelines.iter().enumerate().rev() {
            for (at, text) in shell.probes(id, stages, descriptor).into_iter().rev() {
                probed.splice(at..at, text.into_bytes());
            }
        }
        let (reader, writer) = io::pipe()?;
        rustix::io::ioctl_fionbio(&reader, true)?;
        let spell = |stages: Pipeline| stages.into_iter().map(|stage| name(&line[stage])).collect();
        let pipelines = pipelines.into_iter().map(spell).collect();
        let listener =
            Self { pipelines, reader, unread: Vec::new(), last: 0, statuses: BTreeMap::new() };
        Ok(Some((listener, Probed { line: probed, writer, descriptor })))
    }

    /// Takes in what the probes have said. In a loop they would otherwise fill their pipe.
    pub fn listen(&mut self) {
        let _ = self.reader.read_to_end(&mut self.unread);
        let end = memchr::memrchr(b'\n', &self.unread).map_or(0, |at| at + 1);
        for line in String::from_utf8_lossy(&self.unread[..end]).lines() {
            let numbers: Vec<usize> = line.split_whitespace().flat_map(str::parse).collect();
            let [id, first, ref statuses @ ..] = numbers[..] else { continue };
            if std::mem::replace(&mut self.last, id) != id {
                self.statuses.clear();
            }
            self.statuses.extend((first..).zip(statuses.iter().map(|&status| status as u8)));
        }
        self.unread.drain(..end);
    }

    /// The last stage that failed, and its status, once the shell has exited with `code`.
    pub fn blame(&mut self, code: u8) -> Option<(Stage, u8)> {
        self.listen();
        let stages = self.pipelines.get(self.last)?;
        let failed = |(_, status): &(&usize, &u8)| ![0, BROKEN_PIPE].contains(status);
        let (&index, &status) = self.statuses.iter().rfind(failed)?;
        let command = stages.get(index)?.clone();
        let stage = Stage { number: index + 1, of: stages.len(), command };
        (code == 0 || code == status).then_some((stage, status))
    }
}

/// A stage's program, and the few plain words that follow it. Other arguments may hold secrets.
fn name(stage: &[u8]) -> String {
    const MOST_WORDS: usize = 3;
    const LONGEST_WORD: usize = 24;
    let stage = String::from_utf8_lossy(stage);
    let is_assignment = |word: &&str| word.contains('=') && !word.contains(['\'', '"']);
    let is_plain = |word: &str| match word.strip_prefix('-') {
        Some(option) => option.len() == 1,
        None => word.bytes().all(|byte| byte.is_ascii_lowercase() || b"-_./&{(".contains(&byte)),
    };
    let mut words = stage.split_whitespace().skip_while(is_assignment).peekable();
    let program = words.next_if(|word| !word.contains('=')).unwrap_or_default();
    let mut name = escape::shorten(&escape::line(program.as_bytes()), LONGEST_WORD * 2);
    for _ in 1..MOST_WORDS {
        let next = words.next_if(|word| word.len() <= LONGEST_WORD && is_plain(word));
        name.extend(next.map(|word| format!(" {word}")));
    }
    if words.peek().is_some() { format!("{name} …").trim_start().into() } else { name }
}
