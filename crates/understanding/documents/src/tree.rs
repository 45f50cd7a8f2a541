//! What YAML and TOML share: a file that is read whole, and a tree that is written as JSON.
//!
//! Their parsers need the whole text, and a value can depend on a later line: a key overrides a
//! merged one, and a table can be taken up again.

use std::io::Read;
use std::ops::Range;
use std::rc::Rc;

use bounded_base::view::{Error, Result};

use crate::json::{self, Converted};

/// A string, number or word in JSON's spelling, as its place in [`Scalars`].
pub type Scalar = Range<u32>;

#[derive(Clone)]
pub struct Node {
    /// For a member of a map, the line of its key.
    pub line: u32,
    pub value: Value,
}

/// Containers are shared, so that an alias costs nothing until it is written.
#[derive(Clone)]
pub enum Value {
    Scalar(Scalar),
    List(Rc<[Node]>),
    Map(Rc<[(Scalar, Node)]>),
}

/// The text of all the scalars of a tree.
#[derive(Default)]
pub struct Scalars(Vec<u8>);

impl Scalars {
    pub fn get(&self, scalar: &Scalar) -> &[u8] {
        &self.0[scalar.start as usize..scalar.end as usize]
    }

    pub fn string(&mut self, text: &[u8]) -> Scalar {
        let start = self.0.len() as u32;
        json::push_quoted(text, &mut self.0);
        start..self.0.len() as u32
    }

    /// Adds what is JSON already.
    pub fn literal(&mut self, text: &str) -> Scalar {
        let start = self.0.len() as u32;
        self.0.extend_from_slice(text.as_bytes());
        start..self.0.len() as u32
    }

    /// Adds a number, as it is written if JSON allows that. `None` if `text` is no number, or has
    /// a zero in front, as a postcode or a file mode does.
    pub fn number(&mut self, text: &str) -> Option<Scalar> {
        if json::is_number(text.as_bytes()) {
            return Some(self.literal(text));
        } else if !text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) {
            return None;
        }
        for (prefix, radix) in [("0x", 16), ("0o", 8)] {
            if let Some(digits) = text.strip_prefix(prefix) {
                // Anything longer is a hash or an address, which is known by its spelling.
                return Some(self.literal(&u64::from_str_radix(digits, radix).ok()?.to_string()));
            }
        }
        let sign = if text.starts_with('-') { "-" } else { "" };
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let (mantissa, exponent) =
            unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
        let zero = |is_due: bool| if is_due && mantissa != "." { "0" } else { "" };
        let (before, after) = (zero(mantissa.starts_with('.')), zero(mantissa.ends_with('.')));
        let spelled = format!("{sign}{before}{mantissa}{after}{exponent}");
        json::is_number(spelled.as_bytes()).then(|| self.literal(&spelled))
    }

    /// Appends a top-level value to `out`.
    pub fn write(&self, root: &Node, out: &mut Converted) {
        out.documents += 1;
        if !out.lines.is_empty() {
            out.json.push(b'\n');
        }
        out.lines.push(root.line);
        self.write_value(root, out);
    }

    fn write_value(&self, node: &Node, out: &mut Converted) {
        if out.lines.last() != Some(&node.line) {
            out.json.push(b'\n');
            out.lines.push(node.line);
        }
        // The engine allows a comma after the last item.
        match &node.value {
            Value::Scalar(scalar) => out.json.extend_from_slice(self.get(scalar)),
            Value::List(items) => {
                out.json.push(b'[');
                for item in items.iter() {
                    self.write_value(item, out);
                    out.json.push(b',');
                }
                out.json.push(b']');
            }
            Value::Map(members) => {
                out.json.push(b'{');
                for (key, member) in members.iter() {
                    out.json.extend_from_slice(self.get(key));
                    out.json.push(b':');
                    self.write_value(member, out);
                    out.json.push(b',');
                }
                out.json.push(b'}');
            }
        }
    }
}

/// The text of a document in the format `name`, and the reason if that is only its first lines.
pub fn read_whole(input: &mut dyn Read, name: &str, mib: u64) -> Result<(String, Option<Error>)> {
    let mut bytes = Vec::new();
    let failure = input.take((mib << 20) + 1).read_to_end(&mut bytes).err().map(Error::Io);
    if bytes.len() as u64 > mib << 20 {
        return Err(Error::Invalid(format!(
            "{name} is read up to {mib} MiB, and this is larger; --match finds its lines"
        )));
    }
    let (mut text, fault) = match String::from_utf8(bytes) {
        Ok(text) => (text, failure),
        Err(error) => {
            let text =
                String::from_utf8_lossy(&error.as_bytes()[..error.utf8_error().valid_up_to()]);
            let cause = "this is not UTF-8; --encoding names what it is";
            let fault = failure.unwrap_or_else(|| broken(name, line_and_column(&text), cause));
            (text.into_owned(), Some(fault))
        }
    };
    if fault.is_some() {
        text.truncate(text.rfind('\n').map_or(0, |end| end + 1));
    }
    Ok((text, fault))
}

/// Of the character that follows `before`, both from 1.
pub fn line_and_column(before: &str) -> (usize, usize) {
    let line = before.rsplit('\n').next().unwrap_or_default();
    (before.matches('\n').count() + 1, line.chars().count() + 1)
}

pub fn broken(name: &str, (line, column): (usize, usize), cause: &str) -> Error {
    Error::Invalid(format!("broken {name} at line {line}, column {column}: {cause}"))
}
