//! The text of a Jupyter notebook: its cells and what they printed, with images named.

use std::io::Read;

use bounded_base::view::{Collected, Error, Result, Row, Sink};
use bounded_html::page_text;
use bounded_input::Plain;
use bstr::ByteSlice;

use crate::json::{self, JsonType, Scanner};

/// A cell's output is written before its source, and so is held. This is the most of either.
const MOST_HELD: usize = 8 << 20;

pub fn is_start(start: &[u8]) -> bool {
    let Some(inside) = start.trim_ascii_start().strip_prefix(b"{") else { return false };
    let first_keys = ["\"cells\"", "\"metadata\"", "\"nbformat"];
    first_keys.iter().any(|key| inside.trim_ascii_start().starts_with_str(key))
        && start.contains_str("\"cell_type\"")
}

/// Gives a row for each line of the cells. Line numbers are those of this text.
pub fn notebook_text(input: &mut dyn Read, sink: &mut dyn Sink) -> Result<()> {
    let mut notebook = Notebook { sink, lines: 0, cells: None };
    notebook.find_cells(&mut Scanner::new(input))?;
    match notebook.cells {
        Some(0) => notebook.sink.note("the notebook has no cells".into()),
        Some(_) => {}
        None => {
            return Err(Error::Invalid(
                "no notebook: it has no cells; --summary describes it".into(),
            ));
        }
    }
    Ok(())
}

struct Notebook<'s> {
    sink: &'s mut dyn Sink,
    lines: u64,
    cells: Option<u64>,
}

/// Text that is cut off at [`MOST_HELD`].
#[derive(Default)]
struct Held {
    text: Vec<u8>,
    is_cut: bool,
}

impl Held {
    /// Consumes a string or an array of strings, and appends it with `joint` after each.
    fn read(&mut self, scanner: &mut Scanner, joint: &str) -> Result<()> {
        if scanner.next_type()? == JsonType::Array {
            return each_element(scanner, |scanner| self.read(scanner, joint));
        }
        match scanner.measure(MOST_HELD)? {
            Some(extent) if scanner.raw(extent) == b"null" => {}
            Some(extent) => {
                self.push(&[&json::content(scanner.raw(extent)), joint.as_bytes()].concat())
            }
            None => self.is_cut = true,
        }
        scanner.skip()
    }

    fn push(&mut self, text: &[u8]) {
        self.is_cut |= self.text.len() + text.len() > MOST_HELD;
        if !self.is_cut {
            self.text.extend_from_slice(text);
        }
    }

    fn push_lines(&mut self, text: &[u8]) {
        self.push(text);
        if !self.text.is_empty() && !self.text.ends_with(b"\n") {
            self.push(b"\n");
        }
    }
}

impl Notebook<'_> {
    fn find_cells(&mut self, scanner: &mut Scanner) -> Result<()> {
        each_member(scanner, |scanner, key| match key {
            "cells" => {
                self.cells.get_or_insert(0);
                each_element(scanner, |scanner| self.cell(scanner))
            }
            // Until version 4, the cells were a level further down.
            "worksheets" => each_element(scanner, |scanner| self.find_cells(scanner)),
            _ => scanner.skip(),
        })
    }

    fn cell(&mut self, scanner: &mut Scanner) -> Result<()> {
        let [mut cell_type, mut run, mut source, mut output] = <[Held; 4]>::default();
        let outcome = each_member(scanner, |scanner, key| match key {
            "cell_type" => cell_type.read(scanner, ""),
            "execution_count" | "prompt_number" => run.read(scanner, ""),
            "source" | "input" => source.read(scanner, ""),
            "outputs" => each_element(scanner, |scanner| read_output(scanner, &mut output)),
            _ => scanner.skip(),
        });
        let index = self.cells.unwrap_or(0);
        self.cells = Some(index + 1);
        let run = if run.text.is_empty() {
            String::new()
        } else {
            format!(", In [{}]", run.text.as_bstr())
        };
        // The heading has the cell's path, which --path takes.
        self.write(format!("--- .cells[{index}]: {}{run}", cell_type.text.as_bstr()).as_bytes())?;
        self.write(&source.text)?;
        if !output.text.is_empty() {
            self.write(b"--- output")?;
            self.write(&output.text)?;
        }
        if source.is_cut || output.is_cut {
            let path = format!("--path '.cells[{index}]'");
            self.sink.damage(format!("a cell has over 8 MiB of text; {path} gives all of it"));
        }
        outcome
    }

    fn write(&mut self, text: &[u8]) -> Result<()> {
        for line in text.lines().flat_map(|line| line.split_str("\r")) {
            self.lines += 1;
            let text = &without_embedded_images(line);
            self.sink.row(Row { text, line: Some(self.lines), ..Row::default() })?;
        }
        Ok(())
    }
}

/// Appends the plainest text of one output, and the names of its other forms.
fn read_output(scanner: &mut Scanner, output: &mut Held) -> Result<()> {
    let [mut plain, mut markup, mut markdown, mut error] = <[Held; 4]>::default();
    let mut named = Vec::new();
    let mut form = |scanner: &mut Scanner, key: &str| match key {
        "text" | "text/plain" => plain.read(scanner, ""),
        "traceback" => plain.read(scanner, "\n"),
        "ename" => error.read(scanner, ": "),
        "evalue" => error.read(scanner, ""),
        "text/html" | "html" => markup.read(scanner, ""),
        "text/markdown" | "text/latex" | "latex" => markdown.read(scanner, ""),
        _ => {
            if (key.contains('/') || matches!(key, "png" | "jpeg" | "svg")) && named.len() < 20 {
                named.push(format!("[{key}]"));
            }
            scanner.skip()
        }
    };
    each_member(scanner, |scanner, key| match key {
        "data" => each_member(scanner, &mut form),
        _ => form(scanner, key),
    })?;
    // An object that can only show itself as markup has a plain form such as `<IPython.HTML object>`.
    let is_placeholder = |text: &[u8]| matches!(text.trim_ascii(), [] | [b'<', .., b'>']);
    if is_placeholder(&plain.text) && !markdown.text.is_empty() {
        plain = markdown;
    } else if is_placeholder(&plain.text) && !markup.text.is_empty() {
        let mut page = Collected::default();
        page_text(&mut &markup.text[..], &mut page)?;
        plain = Held { text: page.rows.join("\n").into(), is_cut: markup.is_cut };
    }
    let text = Plain::of(&plain.text);
    output.push_lines(&text);
    if !text.contains_str(error.text.trim_end_with(|c| c == ':' || c == ' ')) {
        output.push_lines(&error.text);
    }
    output.push_lines(named.join(" ").as_bytes());
    output.is_cut |= plain.is_cut;
    Ok(())
}

/// Markdown can hold a whole image as `data:image/png;base64,…`.
fn without_embedded_images(line: &[u8]) -> Vec<u8> {
    let mut parts = line.split_str(";base64,");
    let mut kept = parts.next().unwrap_or_default().to_vec();
    for part in parts {
        let data =
            part.iter().take_while(|b| b.is_ascii_alphanumeric() || b"+/=".contains(b)).count();
        let (mark, rest) =
            if data > 40 { (";base64,…", &part[data..]) } else { (";base64,", part) };
        kept.extend_from_slice(mark.as_bytes());
        kept.extend_from_slice(rest);
    }
    kept
}

/// Consumes a value, and visits its members if it is an object.
fn each_member(
    scanner: &mut Scanner,
    mut visit: impl FnMut(&mut Scanner, &str) -> Result<()>,
) -> Result<()> {
    json::each_child_of(JsonType::Object, scanner, &mut visit)
}

/// Consumes a value, and visits its elements if it is an array.
fn each_element(
    scanner: &mut Scanner,
    mut visit: impl FnMut(&mut Scanner) -> Result<()>,
) -> Result<()> {
    json::each_child_of(JsonType::Array, scanner, &mut |scanner, _| visit(scanner))
}
