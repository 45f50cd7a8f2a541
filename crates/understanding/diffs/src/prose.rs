//! The lines of a diff that belong to no file.

use bstr::ByteSlice;

/// What such a line is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prose<'a> {
    /// The first line of a commit. Only `git log --oneline` has the subject there.
    Commit {
        id: &'a [u8],
        subject: &'a [u8],
    },
    Subject(&'a [u8]),
    /// Anything else that git or diff prints around files, such as a message or a blank line.
    Expected,
    /// A line of `--stat` or its relatives.
    Statistics,
    /// A line that something else printed.
    Foreign,
}

/// Tells what lines are, by what came before them.
#[derive(Default)]
pub(crate) struct Context {
    /// A message is open, in which any text may stand.
    in_message: bool,
    in_mail: bool,
    wants_subject: bool,
}

impl Context {
    pub fn file_starts(&mut self) {
        (self.in_message, self.wants_subject) = (false, false);
    }

    pub fn read<'a>(&mut self, line: &'a [u8]) -> Prose<'a> {
        const REMARKS: [&str; 6] =
            ["warning: ", "The file will have", "Common subdirectories: ", "File ", "  > ", "  < "];
        let after = |prefix: &str| line.strip_prefix(prefix.as_bytes());
        let mail = after("From ").and_then(commit_id).filter(|(id, _)| id.len() >= 40);
        if let Some((id, _)) = mail.or(after("commit ").and_then(commit_id)) {
            *self = Self { in_message: true, in_mail: mail.is_some(), wants_subject: true };
            return Prose::Commit { id, subject: b"" };
        }
        let subject = after(if self.in_mail { "Subject: " } else { "    " });
        match (subject, commit_id(line)) {
            (Some(subject), _) if std::mem::take(&mut self.wants_subject) => {
                Prose::Subject(subject)
            }
            _ if is_statistics(line) => Prose::Statistics,
            _ if self.in_message => Prose::Expected,
            (_, Some((id, subject))) => Prose::Commit { id, subject },
            // These open a tag, a mail with no commit line, and the signature of a mail.
            _ if after("tag ").or(after("From: ")).is_some() || self.in_mail && line == b"-- " => {
                self.in_message = true;
                Prose::Expected
            }
            _ if line.is_empty() || REMARKS.iter().any(|start| after(start).is_some()) => {
                Prose::Expected
            }
            _ => Prose::Foreign,
        }
    }
}

/// The hash that `text` starts with, and what follows it.
fn commit_id(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let (id, rest) = text.split_once_str(" ").unwrap_or((text, b""));
    ((7..=64).contains(&id.len()) && id.iter().all(u8::is_ascii_hexdigit)).then_some((id, rest))
}

fn is_statistics(line: &[u8]) -> bool {
    const SUMMARIES: [&str; 6] =
        [" create mode ", " delete mode ", " mode change ", " rename ", " copy ", " rewrite "];
    let is_count = |field: &[u8]| field == b"-" || field.iter().all(u8::is_ascii_digit);
    match line {
        b"---" | [b':', b'0'..=b'7' | b':', _, _, _, _, _, ..] => true,
        [b' ', second, ..] if *second != b' ' => {
            [" | ", " file changed", " files changed"].iter().any(|sign| line.contains_str(sign))
                || SUMMARIES.iter().any(|start| line.starts_with_str(start))
        }
        _ => line.splitn_str(3, "\t").take(2).filter(|field| is_count(field)).count() == 2,
    }
}
