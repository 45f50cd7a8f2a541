//! How a run stands, in words and as an exit code. Only the wait status goes into it, never the output.

use std::path::PathBuf;
use std::time::Duration;

use bounded_base::{Exit, escape};
use bounded_page::{Page, Status};
use bounded_store::Ending;
use serde_json::Value;

pub(crate) const TIMED_OUT: Exit = Exit(124);
pub(crate) const OWN_FAILURE: Exit = Exit(125);
const STILL_RUNNING: Exit = Exit(75);

#[derive(Clone, Debug)]
pub(crate) struct Verdict {
    /// `None` for a run that the store does not know.
    pub id: Option<String>,
    /// The path, or why there is none.
    pub log: Result<PathBuf, String>,
    /// `None` while it runs.
    pub ending: Option<Ending>,
    pub elapsed: Duration,
    /// With `--until`: whether a line matched.
    pub awaited: Option<bool>,
}

impl Verdict {
    pub fn exit(&self) -> Exit {
        match (&self.ending, self.awaited) {
            (Some(ending), _) if ending.timed_out => TIMED_OUT,
            (_, Some(true)) => Exit::DONE,
            (None, _) => STILL_RUNNING,
            (Some(ending), Some(false)) if ending.code == 0 => Exit(1),
            (Some(ending), _) => Exit(ending.code),
        }
    }

    pub fn failed(&self) -> bool {
        self.ending.as_ref().is_some_and(|ending| ending.code != 0 || self.exit() != Exit::DONE)
    }

    /// What the exit code alone does not say.
    fn reason(&self, ending: &Ending) -> String {
        let signal = ending.signal.map(|signal| format!("killed by {}", signal_name(signal)));
        let until = match self.awaited {
            Some(matched) if !ending.timed_out && self.exit().0 != ending.code => {
                let order = if matched { "after" } else { "before" };
                Some(format!("ended with {} {order} --until matched", ending.code))
            }
            _ => None,
        };
        let stage =
            ending.stage.as_ref().map(|it| format!("stage {} of {} failed", it.number, it.of));
        let parts: Vec<_> = ending
            .timed_out
            .then(|| "timed out".to_owned())
            .into_iter()
            .chain(until)
            .chain(stage)
            .chain(signal)
            .collect();
        if parts.is_empty() { String::new() } else { format!(": {}", parts.join(", ")) }
    }

    pub fn first_line(&self, size: &str) -> Status {
        let seconds = self.elapsed.as_secs_f64();
        match &self.ending {
            Some(ending) => Status::exit(format!(
                "{} in {seconds:.1}s{}; {size}",
                self.exit().0,
                self.reason(ending)
            )),
            None => Status::running(format!("{seconds:.1}s; {size}")),
        }
    }

    pub fn last_line(&self) -> Status {
        if let Some(ending) = &self.ending {
            let stage = ending.stage.iter().map(|stage| stage.command.clone());
            return Status::exit(format!("{}{}", self.exit().0, self.reason(ending)))
                .with_details(stage);
        }
        let id = self.id.iter().map(|id| format!("id {id}"));
        let log = self.log.iter().map(|log| escape::line(log.as_os_str().as_encoded_bytes()));
        let again = self.id.iter().map(|id| format!("brun --attach {id} waits, --stop ends it"));
        Status::running(format!("{:.1}s", self.elapsed.as_secs_f64()))
            .with_details(id.chain(log.map(|log| format!("log {log}"))).chain(again))
    }

    /// brun's own keys.
    pub fn json(&self, page: &Page) -> Vec<(&'static str, Value)> {
        let log = self.log.as_ref().ok().map(|log| Value::from(log.to_string_lossy()));
        let ending = self.ending.as_ref();
        let code = ending.map(|ending| if ending.timed_out { TIMED_OUT.0 } else { ending.code });
        let stage = ending.and_then(|ending| serde_json::to_value(ending.stage.as_ref()?).ok());
        let mut keys = vec![
            ("id", self.id.clone().into()),
            ("running", ending.is_none().into()),
            ("exit_code", code.into()),
            ("signal", ending.and_then(|ending| ending.signal).map(signal_name).into()),
            ("timed_out", ending.is_some_and(|ending| ending.timed_out).into()),
            ("duration_ms", (self.elapsed.as_millis() as u64).into()),
            ("log", log.filter(|log| page.affords(&log.to_string())).into()),
        ];
        keys.extend(stage.map(|stage| ("stage", stage)));
        keys
    }
}

fn signal_name(signal: i32) -> String {
    let name = signal_hook::low_level::signal_name(signal);
    name.map_or_else(|| format!("signal {signal}"), str::to_owned)
}
