//! The `[summary]` lines on top of a cut page, in their share of it.

/// Gathers the lines for [`Frame::summary`](crate::Frame), shortening lists so that each part is seen.
#[derive(Clone)]
pub struct Summary {
    bytes: usize,
    lines: Vec<String>,
}

impl Summary {
    pub(crate) fn within(bytes: usize) -> Self {
        Self { bytes, lines: Vec::new() }
    }

    pub fn line(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }

    /// The summary's main part: a title, and below it the first of `lines`, at least one.
    pub fn section(&mut self, title: &str, lines: impl IntoIterator<Item = String>) {
        let mut left = self.bytes * 6 / 10;
        for (index, line) in lines.into_iter().enumerate() {
            let cost = line.len() + "[summary] \n".len();
            if index == 0 {
                self.line(title);
            } else if cost > left {
                break;
            }
            left = left.saturating_sub(cost);
            self.line(line);
        }
    }

    /// One line with a title and the first of `items`, if there are any.
    pub fn list(&mut self, title: &str, items: impl IntoIterator<Item = String>) {
        let mut length = 0;
        let fits = |item: &String| {
            length += item.len();
            length - item.len() < self.bytes / 8
        };
        let fitting: Vec<_> = items.into_iter().take_while(fits).collect();
        if !fitting.is_empty() {
            self.line(format!("{title}: {}", fitting.join(", ")));
        }
    }

    pub fn into_lines(self) -> Vec<String> {
        self.lines
    }
}
