//! Commands that we offer to the user, built from the one that they typed.

use std::env;
use std::ffi::{OsStr, OsString};
use std::fmt::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// One flag of a command line.
#[derive(Clone, Debug)]
pub struct Flag {
    /// The same for every spelling of the flag: its long name, or else its letter.
    pub name: String,
    /// The flag and its value as typed.
    pub words: Vec<OsString>,
}

/// A command line of one of the tools.
#[derive(Clone, Debug, Default)]
pub struct Command {
    pub tool: &'static str,
    /// How the running tool was called: its `argv[0]`.
    pub called: PathBuf,
    pub flags: Vec<Flag>,
    pub operands: Vec<OsString>,
}

impl Command {
    pub fn has(&self, name: &str) -> bool {
        self.flags.iter().any(|flag| flag.name == name)
    }

    pub fn without(mut self, names: &[&str]) -> Self {
        self.flags.retain(|flag| !names.contains(&flag.name.as_str()));
        self
    }

    /// Adds a flag that takes no value, such as `--summary` or `-l`.
    pub fn with(self, flag: &str) -> Self {
        self.with_words(flag, vec![flag.into()])
    }

    /// Adds a flag with its value, in place of any earlier one.
    pub fn with_value(self, flag: &str, value: impl Into<OsString>) -> Self {
        self.with_words(flag, vec![flag.into(), value.into()])
    }

    /// The same for a flag that is repeated for each of its values.
    pub fn with_values(self, flag: &str, values: &[OsString]) -> Self {
        self.with_words(
            flag,
            values.iter().flat_map(|value| [flag.into(), value.clone()]).collect(),
        )
    }

    fn with_words(self, flag: &str, words: Vec<OsString>) -> Self {
        let name = flag.trim_start_matches('-');
        let mut command = self.without(&[name]);
        command.flags.push(Flag { name: name.to_owned(), words });
        command
    }

    pub fn on(mut self, operands: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.operands = operands.into_iter().map(Into::into).collect();
        self
    }

    /// A command for another of the tools, with the flags that shape the page and those in `also`.
    pub fn sibling(&self, tool: &'static str, also: &[&str]) -> Self {
        let shared = [&["max-bytes", "max-lines", "json", "color", "more"], also].concat();
        let flags = self.flags.iter().filter(|flag| shared.contains(&flag.name.as_str()));
        Self {
            tool,
            called: self.called.clone(),
            flags: flags.cloned().collect(),
            operands: vec![],
        }
    }

    pub fn argv(&self) -> Vec<OsString> {
        let flags = |cursor: bool| {
            let chosen = self.flags.iter().filter(move |flag| (flag.name == "cursor") == cursor);
            chosen.flat_map(|flag| flag.words.iter().cloned())
        };
        let mut argv = vec![self.program()];
        argv.extend(flags(false));
        if self.operands.iter().any(|word| word.len() > 1 && word.as_bytes()[0] == b'-') {
            argv.extend(flags(true).chain(["--".into()]).chain(self.operands.iter().cloned()));
        } else {
            argv.extend(self.operands.iter().cloned().chain(flags(true)));
        }
        argv
    }

    /// The bare name if the shell would find this same program by it, else the path to it.
    fn program(&self) -> OsString {
        let beside = self.called.with_file_name(self.tool);
        let identity = |path: &Path| path.metadata().ok().map(|file| (file.dev(), file.ino()));
        let on_path = || {
            env::split_paths(&env::var_os("PATH")?).find_map(|dir| identity(&dir.join(self.tool)))
        };
        match identity(&beside) {
            Some(ours) if beside != Path::new(self.tool) && on_path() != Some(ours) => {
                beside.into()
            }
            _ => self.tool.into(),
        }
    }

    /// The argv as JSON. Bytes that JSON cannot hold reach the tool through a shell.
    pub(crate) fn json(&self) -> serde_json::Value {
        let argv = self.argv();
        match argv.iter().map(|word| word.to_str()).collect::<Option<Vec<_>>>() {
            Some(words) => words.into(),
            None => ["sh", "-c", &self.to_string()].into(),
        }
    }

    /// `words` as one line of safe text that a POSIX shell or fish reads back as the same words.
    pub fn quote(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> String {
        let quoted: Vec<_> =
            words.into_iter().map(|word| quote(word.as_ref().as_bytes())).collect();
        quoted.join(" ")
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Self::quote(self.argv()))
    }
}

fn quote(word: &[u8]) -> String {
    let bare = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-./:,+@=".contains(byte);
    match str::from_utf8(word) {
        // zsh expands a word that starts with `=`.
        Ok(text) if word.iter().all(bare) && word.first().is_some_and(|&b| b != b'=') => {
            text.into()
        }
        Ok(text) if !text.contains(char::is_control) => {
            // fish reads a backslash inside single quotes as an escape, but only before another
            // backslash or a quote. Such a one goes outside the quotes, where all shells agree.
            let mut quoted = String::from('\'');
            let mut signs = text.chars().peekable();
            while let Some(sign) = signs.next() {
                match (sign, signs.peek()) {
                    ('\'', _) | ('\\', None | Some('\\' | '\'')) => {
                        quoted.extend(['\'', '\\', sign, '\''])
                    }
                    _ => quoted.push(sign),
                }
            }
            quoted + "'"
        }
        // dash has no `$'…'`, and `$(…)` drops last newlines. A new shell's IFS is a space, a tab
        // and a newline, which is the one way left to spell those on one line.
        _ => {
            let newlines = word.iter().rev().take_while(|&&byte| byte == b'\n').count();
            let start = octal(&word[..word.len() - newlines]);
            format!("\"$(printf '{start}'){}\"", "${IFS#??}".repeat(newlines))
        }
    }
}

fn octal(word: &[u8]) -> String {
    word.iter().fold(String::new(), |mut out, &byte| {
        if byte.is_ascii_alphanumeric() || b"_./ ".contains(&byte) {
            out.push(byte.into());
        } else {
            let _ = write!(out, "\\{byte:03o}");
        }
        out
    })
}
