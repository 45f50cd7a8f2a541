//! A scratch folder in which shell lines run against the built tools, with a cleared environment.

use std::ffi::OsStr;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

pub use bounded_testing::seeded;
use serde_json::Value;
use tempfile::TempDir;

pub const TOOLS: [&str; 4] = ["bread", "bsearch", "bls", "brun"];
const NOTICES: [&str; 8] = [
    "[truncated: ",
    "[omitted: ",
    "[summary] ",
    "[note: ",
    "[narrow] ",
    "[next] ",
    "[exit ",
    "[running ",
];

/// What `seq` prints.
pub fn numbers(range: std::ops::RangeInclusive<u32>) -> String {
    range.map(|number| format!("{number}\n")).collect()
}

/// Whether `program` is installed. Without it a test is skipped, which CI does not allow.
pub fn has(program: &str) -> bool {
    let found = Sandbox::new().sh(&format!("command -v {program}")).code == 0;
    if !found {
        assert!(std::env::var_os("CI").is_none(), "CI needs {program}");
        // The test runner would hide `eprintln!`.
        let _ = writeln!(std::io::stderr(), "skipped: {program} is not installed");
    }
    found
}

pub fn binaries() -> &'static Path {
    Path::new(env!("CARGO_BIN_EXE_bread")).parent().unwrap()
}

pub struct Sandbox {
    top: TempDir,
}

pub struct Ran {
    pub bytes: Vec<u8>,
    pub out: String,
    pub err: String,
    pub code: i32,
}

impl Sandbox {
    pub fn new() -> Self {
        let top = TempDir::new().unwrap();
        for folder in ["work", "home"] {
            std::fs::create_dir(top.path().join(folder)).unwrap();
        }
        Self { top }
    }

    /// With the files `small`, of 3 numbered lines, and `big`, of 9,000.
    pub fn with_numbers() -> Self {
        let sandbox = Self::new();
        sandbox.write("small", numbers(1..=3)).write("big", numbers(1..=9000));
        sandbox
    }

    /// A path in the folder where commands run.
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.top.path().join("work").join(name)
    }

    pub fn store(&self) -> PathBuf {
        self.top.path().join("home/store")
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
        self
    }

    /// Any program, with the tools first on its PATH and /dev/null on its stdin.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let path = std::env::var("PATH").unwrap();
        let mut command = Command::new(program);
        command
            .env_clear()
            .env(
                "PATH",
                format!("{0}/bin:{1}:{path}", self.top.path().display(), binaries().display()),
            )
            .env("HOME", self.top.path().join("home"))
            .env("BOUNDED_STATE_DIR", self.store())
            .envs([("LC_ALL", "C.UTF-8"), ("TZ", "UTC"), ("GIT_CONFIG_NOSYSTEM", "1")])
            .current_dir(self.path(""))
            .stdin(Stdio::null());
        command
    }

    pub fn run(&self, argv: &[impl AsRef<OsStr>]) -> Ran {
        self.command(&argv[0]).args(&argv[1..]).output().unwrap().into()
    }

    pub fn sh(&self, line: &str) -> Ran {
        self.run(&["bash", "-c", line])
    }

    /// Runs `line` as a user to whom permissions apply, also where the tests run as root.
    pub fn sh_unprivileged(&self, line: &str) -> Ran {
        const NOBODY: u32 = 65534;
        let mut command = self.command("bash");
        if rustix::process::geteuid().is_root() {
            // The build folder may be closed to others.
            let copy = format!(
                "mkdir -p ../bin && cd '{}' && cp {} \"$OLDPWD/../bin\"",
                binaries().display(),
                TOOLS.join(" ")
            );
            assert_eq!(self.sh(&copy).code, 0);
            for folder in ["", "work", "home"] {
                std::fs::set_permissions(
                    self.top.path().join(folder),
                    PermissionsExt::from_mode(0o777),
                )
                .unwrap();
            }
            command.uid(NOBODY).gid(NOBODY);
        }
        command.args(["-c", line]).output().unwrap().into()
    }

    /// The page of `line`, and those that pasting each `[next]` into a shell gives.
    pub fn pages(&self, line: &str) -> Vec<Ran> {
        let mut pages = vec![self.sh(line)];
        while let Some(next) = pages.last().unwrap().next_command() {
            assert!(pages.len() < 5000, "the pages of `{line}` do not end");
            pages.push(self.sh(&next));
        }
        pages
    }

    /// The same for a `line` with `--json`, by running each `next`.
    pub fn json_pages(&self, line: &str) -> Vec<Ran> {
        let mut pages = vec![self.sh(line)];
        while let Some(next) = pages.last().unwrap().json()["next"].as_array() {
            assert!(pages.len() < 5000, "the pages of `{line}` do not end");
            pages.push(
                self.run(&next.iter().map(|word| word.as_str().unwrap()).collect::<Vec<_>>()),
            );
        }
        pages
    }
}

impl std::fmt::Debug for Ran {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "exit {}, stdout {:?}, stderr {:?}", self.code, self.out, self.err)
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        Self {
            out: String::from_utf8_lossy(&output.stdout).into(),
            err: String::from_utf8_lossy(&output.stderr).into(),
            code: output.status.code().unwrap_or_else(|| panic!("ended by a signal: {output:?}")),
            bytes: output.stdout,
        }
    }
}

impl Ran {
    /// stdout, then stderr.
    pub fn all(&self) -> String {
        format!("{}{}", self.out, self.err)
    }

    /// stdout without its notices.
    pub fn data(&self) -> String {
        self.out
            .split_inclusive('\n')
            .filter(|line| !NOTICES.iter().any(|start| line.starts_with(start)))
            .collect()
    }

    /// What follows `marker` on each line that starts with it, on either stream.
    pub fn notices(&self, marker: &str) -> Vec<String> {
        self.out
            .lines()
            .chain(self.err.lines())
            .filter_map(|line| line.strip_prefix(marker))
            .map(Into::into)
            .collect()
    }

    pub fn next_command(&self) -> Option<String> {
        self.notices("[next] ").pop()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        assert_eq!(self.err, "", "stderr is not empty with --json");
        serde_json::from_slice(&self.bytes).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, code, "{}", self.all());
        self
    }

    /// Asserts that either stream holds `text`.
    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(self.all().contains(text), "{text:?} is not in:\n{}", self.all());
        self
    }

    #[track_caller]
    pub fn within(&self, bytes: usize, lines: usize) -> &Self {
        let size = (
            self.bytes.len() + self.err.len(),
            self.out.lines().count() + self.err.lines().count(),
        );
        assert!(size.0 <= bytes && size.1 <= lines, "{size:?} is over the cap:\n{}", self.all());
        self
    }

    #[track_caller]
    pub fn bounded(&self) -> &Self {
        self.within(7500, 500)
    }
}
