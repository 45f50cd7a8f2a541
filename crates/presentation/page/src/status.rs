//! brun's lines on how a command stands.

/// An `[exit …]` or `[running …]` line.
#[derive(Clone, Debug)]
pub struct Status {
    marker: &'static str,
    text: String,
    details: Vec<String>,
}

impl Status {
    /// `text` starts with the exit code.
    pub fn exit(text: impl Into<String>) -> Self {
        Self { marker: "exit", text: text.into(), details: Vec::new() }
    }

    pub fn running(text: impl Into<String>) -> Self {
        Self { marker: "running", ..Self::exit(text) }
    }

    /// Adds parts that a small cap may leave out, the most important first.
    pub fn with_details(mut self, details: impl IntoIterator<Item = String>) -> Self {
        self.details.extend(details);
        self
    }

    /// The line, with those of its details that keep it under `most` bytes.
    pub(crate) fn spell(&self, most: usize) -> String {
        let mut line = format!("[{} {}", self.marker, self.text);
        for detail in &self.details {
            if line.len() + "; ".len() + detail.len() < most {
                line = line + "; " + detail;
            }
        }
        line + "]"
    }
}
