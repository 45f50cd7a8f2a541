//! `--match` alone: the lines that match, with their numbers.

use bounded_base::view::{Result, Row, Sink};
use bounded_input::Lines;

use super::input::Input;
use super::request::Request;

pub(super) fn run(request: &Request<'_>, input: &mut Input<'_>, sink: &mut dyn Sink) -> Result<()> {
    let mut lines = Lines::new(input);
    while let Some(line) = lines.next_line()? {
        if line.clipped {
            sink.damage(format!(
                "only the first 16 MiB of line {} were read; bsearch reads any line",
                line.number
            ));
        }
        if request.pattern.as_ref().is_none_or(|pattern| pattern.is_match(line.text)) {
            let label = &format!("{}:", line.number);
            sink.row(Row { label, text: line.text, line: Some(line.number), ..Row::default() })?;
        }
    }
    Ok(())
}
