//! Ends an editor that waits for keys, as the one that `git commit` starts does.
//!
//! Other prompts fail at once without a terminal, but vi and its kin wait for ever. No variable can
//! prevent that: one that wins over the user's editor also wins over an editor that is a script.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use super::processes;
use super::session::Session;

const EDITORS: &str = "vi vim nvim nano view rvim vimdiff nvi vis editor pico emacs emacs-nox \
                       micro joe jed mg ne hx helix kak mcedit";
/// With any other option the editor may be running a script, or have a window of its own.
const PLAIN_OPTIONS: &str = "-- -f -n -w -d -R -N -Q -nw --nofork --clean";
const LOOK_EVERY: Duration = Duration::from_millis(500);
/// vim pauses for 2 s before it takes keys from a pipe, which is a way to script it.
const PATIENCE: Duration = Duration::from_millis(2400);

pub(super) struct Editors {
    last_look: Instant,
    /// The editor that waits, and since when.
    waiting: Option<(Pid, Instant)>,
    /// The name of the last one that was ended.
    pub ended: Option<String>,
}

impl Editors {
    pub fn new(started: Instant) -> Self {
        Self { last_look: started, waiting: None, ended: None }
    }

    pub fn look_if_due(&mut self, session: Session, now: Instant) {
        if now < self.last_look + LOOK_EVERY {
            return;
        }
        self.last_look = now;
        let has_display =
            ["DISPLAY", "WAYLAND_DISPLAY"].into_iter().any(|name| std::env::var_os(name).is_some());
        let found = session.members().find_map(|pid| {
            let name = interactive_editor(&processes::arguments(pid.as_raw_pid()), has_display)?;
            Some((pid, name))
        });
        let known = self.waiting.take();
        let Some((pid, name)) = found else { return };
        let since = known.filter(|known| known.0 == pid).map_or(now, |known| known.1);
        self.waiting = Some((pid, since));
        if now > since + PATIENCE {
            // A polite signal lets it remove its swap file.
            let is_early = now < since + PATIENCE * 2;
            let _ = kill_process(pid, if is_early { Signal::TERM } else { Signal::KILL });
            self.ended = Some(name.to_owned());
        }
    }
}

/// The editor's name, if `arguments` start one that does nothing but wait for keys.
fn interactive_editor(arguments: &[Vec<u8>], has_display: bool) -> Option<&'static str> {
    let stem = |path: &[u8]| Some(Path::new(OsStr::from_bytes(path)).file_stem()?.to_owned());
    // An editor may be installed as a shell script around the real program.
    let is_script = ["sh", "bash"].map(OsString::from).contains(&stem(arguments.first()?)?);
    let (path, rest) = arguments[usize::from(is_script)..].split_first()?;
    let program = stem(path).filter(|stem| !is_script || path.ends_with(stem.as_bytes()))?;
    let name = EDITORS.split(' ').find(|&name| program == name)?;
    let is_plain = |word: &Vec<u8>| match word.as_slice() {
        [b'+', line @ ..] => line.iter().all(u8::is_ascii_digit) || line == b"startinsert",
        [b'-', ..] => PLAIN_OPTIONS.split(' ').any(|option| option.as_bytes() == word),
        _ => true,
    };
    let has_window = name == "emacs" && has_display && !rest.iter().any(|word| word == b"-nw");
    // Other programs share the rarer names. Tools give an editor the full path of a file.
    let edits = ["vi", "vim", "nvim", "nano"].contains(&name) || rest.last()?.starts_with(b"/");
    (edits && !has_window && rest.iter().all(is_plain)).then_some(name)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_an_editor_that_has_nothing_to_do_but_wait_counts() {
        for (line, expected) in [
            ("vi .git/COMMIT_EDITMSG", Some("vi")),
            ("/usr/bin/vim.basic -f +12 notes", Some("vim")),
            ("/bin/sh /usr/local/bin/vi notes", Some("vi")),
            ("sh vi.sh notes", None),
            ("emacs -nw /tmp/crontab", Some("emacs")),
            ("emacs /tmp/crontab", None),
            ("vim -es -S script.vim notes", None),
            ("nvim --headless +PlugInstall", None),
            ("micro index.js", None),
            ("vite build", None),
        ] {
            let words: Vec<_> = line.split(' ').map(Vec::from).collect();
            assert_eq!(super::interactive_editor(&words, true), expected, "{line}");
        }
    }
}
