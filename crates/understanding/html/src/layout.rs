//! Lays out tags and text in Markdown's manner: `#` headings, `-` items, `|` cells, fenced code.

use bounded_base::view::{Result, Sink};
use bstr::ByteSlice;

use crate::elements::{Role, Tag, implies_end, is_void, math_sign, shortened};
use crate::grid::Grid;
use crate::lists::Numbering;
use crate::writer::Writer;

/// Elements inside this many others are not tracked: their text is kept, and their form is not.
/// It is also about where browsers flatten a page.
const DEEPEST: usize = 512;

struct Open {
    name: Vec<u8>,
    role: Role,
    is_anchor: bool,
    /// The margin to go back to.
    margin: Option<usize>,
    numbering: Option<Numbering>,
    /// Of a table.
    grid: Grid,
    /// How many columns a cell spans.
    columns: usize,
}

pub struct Layout<'s> {
    writer: Writer<'s>,
    open: Vec<Open>,
    /// How many of the open elements there are of these roles.
    unread: usize,
    preformatted: usize,
    code: usize,
    items: usize,
    menus: usize,
    /// Headings and cells, which keep their content on one line.
    one_line: usize,
    /// No text has come since a `<pre>` opened.
    fence_due: bool,
    /// The bars that go before the next text in this table row.
    bars_due: usize,
    flattened: bool,
}

impl<'s> Layout<'s> {
    pub fn new(sink: &'s mut dyn Sink) -> Self {
        Self {
            writer: Writer::new(sink),
            open: Vec::new(),
            unread: 0,
            preformatted: 0,
            code: 0,
            items: 0,
            menus: 0,
            one_line: 0,
            fence_due: false,
            bars_due: 0,
            flattened: false,
        }
    }

    pub fn start(&mut self, tag: &Tag, self_closing: bool) -> Result<()> {
        let role = Role::of(&tag.name);
        self.close_implied(&tag.name, role)?;
        let is_empty = is_void(&tag.name) || self_closing;
        // An unread element is tracked at any depth, or a script's text would be shown.
        let is_too_deep = self.open.len() >= DEEPEST && (role != Role::Unread || self.unread > 0);
        if is_empty || is_too_deep {
            self.flattened |= !is_empty;
            return if self.unread > 0 { Ok(()) } else { self.stand_alone(tag, role) };
        }
        let role = if self.unread > 0 { Role::Inline } else { role };
        let mut element = Open {
            name: tag.name.clone(),
            role,
            is_anchor: tag.is_anchor,
            margin: None,
            numbering: None,
            grid: Grid::default(),
            columns: 0,
        };
        self.begin(&mut element, tag)?;
        self.open.push(element);
        Ok(())
    }

    fn close_implied(&mut self, name: &[u8], role: Role) -> Result<()> {
        if role.is_phrase() {
            return Ok(());
        }
        // Phrases that were left open, as in `<li><b>a<li>b`, end with what holds them.
        let is_holder = |open: &Open| !open.role.is_phrase() || open.role == Role::Unread;
        while let Some(at) = self.open.iter().rposition(is_holder)
            && implies_end(name, &self.open[at].name)
        {
            self.close_from(at)?;
        }
        Ok(())
    }

    fn stand_alone(&mut self, tag: &Tag, role: Role) -> Result<()> {
        match role {
            Role::LineBreak if self.preformatted > 0 => self.text(b"\n"),
            Role::LineBreak => self.separate(Role::Block),
            Role::Image if !tag.alt.is_empty() => self.text(&[b"[", &tag.alt[..], b"]"].concat()),
            _ => self.separate(role),
        }
    }

    /// Sets an element off from what is around it.
    fn separate(&mut self, role: Role) -> Result<()> {
        if role.is_phrase() {
            return Ok(());
        }
        if self.one_line > 0 && self.preformatted == 0 {
            self.writer.space();
            return Ok(());
        }
        let is_tight = matches!(
            role,
            Role::Block | Role::Item | Role::Definition | Role::TableRow | Role::Cell
        );
        if !is_tight && self.items == 0 && self.preformatted == 0 {
            self.writer.gap();
        }
        self.writer.end_line()
    }

    fn begin(&mut self, element: &mut Open, tag: &Tag) -> Result<()> {
        if matches!(element.role, Role::Table | Role::Heading(_) | Role::Preformatted) {
            self.release_cells();
        }
        if element.role != Role::Cell {
            self.separate(element.role)?;
        }
        if let (Some(sign), Some(parent)) = (self.math_sign(), self.open.last_mut()) {
            parent.columns += 1;
            self.writer.opening.extend((parent.columns > 1).then_some(sign));
            self.writer.opening.extend((tag.name == b"mrow").then_some("("));
        }
        match element.role {
            Role::Unread => self.unread += 1,
            Role::Menu => {
                self.menus += 1;
                self.writer.postponing = self.one_line == 0;
            }
            Role::Heading(level) => {
                self.writer.opening = "#".repeat(level) + " ";
                self.one_line += 1;
            }
            Role::List => element.numbering = Numbering::of(tag),
            Role::Item => {
                let list = self.open.iter_mut().rfind(|open| open.role == Role::List);
                let numbering = list.and_then(|list| list.numbering.as_mut());
                let bullet = numbering.map_or("- ".into(), |numbering| numbering.next(tag.number));
                if self.one_line == 0 {
                    element.margin = Some(self.writer.indent(&bullet, &" ".repeat(bullet.len())));
                }
                self.items += 1;
            }
            Role::Definition => element.margin = Some(self.writer.indent("  ", "  ")),
            Role::Quote => element.margin = Some(self.writer.indent("> ", "> ")),
            Role::Preformatted => {
                self.fence_due |= self.preformatted == 0;
                self.preformatted += 1;
            }
            Role::Code => {
                if self.code + self.preformatted == 0 {
                    self.writer.opening.push('`');
                }
                self.code += 1;
            }
            Role::Superscript => self.writer.opening.push('^'),
            Role::Struck if self.preformatted == 0 => self.writer.opening.push_str("~~"),
            Role::Control => self.writer.space(),
            Role::TableRow => {
                self.bars_due = 0;
                self.grid().into_iter().for_each(Grid::next_row);
            }
            Role::Block if matches!(&tag.name[..], b"thead" | b"tbody" | b"tfoot") => {
                self.grid().into_iter().for_each(|grid| *grid = Grid::default());
            }
            Role::Cell => {
                let (passed, columns) = self.grid().unwrap_or(&mut Grid::default()).place(tag);
                self.bars_due += passed;
                element.columns = columns;
                self.one_line += 1;
            }
            _ => {}
        }
        Ok(())
    }

    /// The sign between the parts of the innermost element, which counts them in its `columns`.
    fn math_sign(&self) -> Option<&'static str> {
        math_sign(&self.open.last().filter(|_| self.unread == 0)?.name)
    }

    /// A cell that holds a table, a heading or code is there for layout, and has lines of its own.
    fn release_cells(&mut self) {
        if self.one_line > 0 {
            for cell in self.open.iter_mut().filter(|open| open.role == Role::Cell) {
                cell.role = Role::Block;
                self.one_line -= 1;
            }
            self.bars_due = 0;
        }
    }

    fn grid(&mut self) -> Option<&mut Grid> {
        self.open.iter_mut().rfind(|open| open.role == Role::Table).map(|table| &mut table.grid)
    }

    pub fn end(&mut self, name: &[u8]) -> Result<()> {
        let (name, role) = (shortened(name), Role::of(name));
        let is_heading = |role: Role| matches!(role, Role::Heading(_));
        for (at, open) in self.open.iter().enumerate().rev() {
            if open.name == name || (is_heading(role) && is_heading(open.role)) {
                return self.close_from(at);
            }
            // A stray end tag closes nothing outside its table, nor a phrase's outside its block.
            if open.role == Role::Table
                || (matches!(role, Role::Inline | Role::Struck) && !open.role.is_phrase())
            {
                break;
            }
        }
        Ok(())
    }

    fn close_from(&mut self, first: usize) -> Result<()> {
        while self.open.len() > first
            && let Some(element) = self.open.pop()
        {
            self.close(&element)?;
        }
        Ok(())
    }

    fn close(&mut self, element: &Open) -> Result<()> {
        match element.role {
            Role::Unread => self.unread -= 1,
            Role::Heading(_) => {
                self.writer.opening.clear();
                self.one_line -= 1;
            }
            Role::Item => self.items -= 1,
            Role::Menu => {
                self.separate(element.role)?;
                self.menus -= 1;
                self.writer.postponing &= self.menus > 0;
            }
            Role::Preformatted => {
                self.preformatted -= 1;
                if self.preformatted == 0 && !std::mem::take(&mut self.fence_due) {
                    self.fence()?;
                }
            }
            Role::Code => {
                self.code -= 1;
                if self.code + self.preformatted == 0 {
                    self.writer.close("`", "`");
                }
            }
            Role::Superscript => self.writer.close("^", ""),
            Role::Struck if self.preformatted == 0 => self.writer.close("~~", "~~"),
            Role::Control => self.writer.space(),
            Role::Inline if element.name == b"mrow" && self.math_sign().is_some() => {
                self.writer.close("(", ")")
            }
            Role::TableRow | Role::Table => self.bars_due = 0,
            Role::Cell => {
                self.one_line -= 1;
                self.bars_due += element.columns;
                return Ok(());
            }
            _ => {}
        }
        self.separate(element.role)?;
        element.margin.into_iter().for_each(|width| self.writer.outdent(width));
        Ok(())
    }

    fn fence(&mut self) -> Result<()> {
        self.writer.end_line()?;
        self.writer.verbatim(b"```")?;
        self.writer.end_line()
    }

    pub fn text(&mut self, text: &[u8]) -> Result<()> {
        // Generators put a link with one such sign beside every heading.
        let is_permalink = self.open.last().is_some_and(|open| open.is_anchor)
            && ["§", "¶", "#", "🔗", "\u{200b}"]
                .iter()
                .any(|sign| sign.as_bytes() == text.trim_ascii());
        if self.unread > 0 || is_permalink {
            return Ok(());
        }
        if self.preformatted > 0 {
            return self.preformatted_text(text);
        }
        if self.bars_due > 0 && !text.trim_ascii().is_empty() {
            let opening = std::mem::take(&mut self.writer.opening);
            for _ in 0..std::mem::take(&mut self.bars_due) {
                self.writer.words(b" | ")?;
            }
            self.writer.opening = opening;
        }
        self.writer.words(text)
    }

    fn preformatted_text(&mut self, mut text: &[u8]) -> Result<()> {
        if self.fence_due {
            text = text.strip_prefix(b"\n").unwrap_or(text);
            if text.is_empty() {
                return Ok(());
            }
            self.fence_due = false;
            self.fence()?;
        }
        for (index, line) in text.split(|byte| matches!(byte, b'\n' | b'\r')).enumerate() {
            if index > 0 {
                self.writer.emit()?;
            }
            if !line.is_empty() {
                self.writer.verbatim(line)?;
            }
        }
        Ok(())
    }

    /// Gives the text that is still held.
    pub fn flush(&mut self) -> Result<()> {
        self.close_from(0)?;
        self.writer.finish()
    }

    pub fn finish(&mut self) -> Result<()> {
        let unclosed = self.open.iter().find(|open| open.role == Role::Unread);
        let unclosed = unclosed.map(|open| open.name.to_str_lossy().into_owned());
        self.flush()?;
        if let Some(name) = unclosed {
            self.writer
                .note(&format!("a <{name}> is never closed, so what follows it is left out"));
        }
        if self.flattened {
            self.writer.note(&format!("elements more than {DEEPEST} deep are shown as plain text"));
        }
        if self.writer.lines == 0 {
            self.writer.note("the page has no text; its scripts may be what fills it");
        }
        Ok(())
    }
}
