//! The overview of a diff: every file by name, and then as many of them whole as fit.

use std::cmp::Reverse;
use std::io::Read;

use bounded_base::view::Error;
use bounded_base::{Exit, Sort, counted, line_range};
use bounded_diffs::{Changes, Event, Listing, MOST_FOREIGN_LINES, Prose};
use bounded_input::stripped;
use bounded_page::{Command, Frame, Page, Rendered, Room, Row, Style};

use crate::kind::{Overview, Study, SummaryLines};

/// However high the cap, names and text together stop growing here. Names alone may take more.
const USUAL: Room = Room::DEFAULT_CAP;
/// How much text of each priority is kept to choose from.
const MOST_KEPT: usize = 32 * USUAL.bytes;

/// In the order in which they get room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Priority {
    /// What another program printed, which the names do not account for.
    Foreign,
    /// The message of the only commit.
    #[default]
    Message,
    File,
    GeneratedFile,
}

/// Lines that are shown whole or not at all.
#[derive(Default)]
struct Section {
    priority: Priority,
    first_line: u64,
    /// Without colour, and each with a newline. It is cut off once it is too long to show.
    text: Vec<u8>,
}

impl Section {
    fn add(&mut self, line: &[u8]) {
        if self.text.len() <= USUAL.bytes {
            self.text.extend(stripped(line).iter().take(USUAL.bytes + 1));
            self.text.push(b'\n');
        }
    }

    fn render(&self, style: Style, numbered: bool) -> Vec<Rendered> {
        let render = |(number, text): (u64, &[u8])| {
            let label = if numbered { format!("{number}:") } else { String::new() };
            style.render(&Row {
                label: label.as_bytes(),
                text: Some(text),
                fields: &[("line", number.into())],
                ..Row::default()
            })
        };
        (self.first_line..).zip(bounded_diffs::lines(&self.text)).map(render).collect()
    }
}

#[derive(Default)]
pub(crate) struct Diff {
    changes: Changes,
    sections: Vec<Section>,
    kept_bytes: [usize; 4],
    lines: u64,
    foreign_lines: u64,
    damage: Option<String>,
}

impl Diff {
    pub fn recognize(start: &[u8]) -> Option<Study> {
        bounded_diffs::starts_like_diff(start).then_some(Self::study)
    }

    fn study(input: &mut dyn Read) -> Option<Box<dyn Overview>> {
        let (mut diff, mut open) =
            (Self::default(), Section { first_line: 1, ..Section::default() });
        bounded_diffs::read(input, |event| {
            diff.take(event, &mut open);
            if diff.foreign_lines > MOST_FOREIGN_LINES { Err(Error::Satisfied) } else { Ok(()) }
        })
        .ok()?;
        if diff.changes.commits() > 1 {
            diff.sections.retain(|section| section.priority != Priority::Message);
        }
        diff.sections.order_by_key(|section| section.priority);
        (diff.changes.files() > 0).then(|| Box::new(diff) as _)
    }

    fn take(&mut self, event: Event<'_>, open: &mut Section) {
        match event {
            Event::Prose(line, prose) => {
                self.changes.add_prose(prose, line.number);
                self.lines = line.number;
                if prose == Prose::Foreign {
                    let mut section = Section {
                        priority: Priority::Foreign,
                        first_line: line.number,
                        text: Vec::new(),
                    };
                    section.add(line.text);
                    self.keep(section);
                    self.foreign_lines += 1;
                } else if self.changes.files() == 0 && self.foreign_lines == 0 {
                    open.add(line.text);
                }
            }
            Event::Header(file, lines) => {
                let priority =
                    if file.is_generated() { Priority::GeneratedFile } else { Priority::File };
                let next = Section { priority, first_line: file.first_line, text: Vec::new() };
                let message = std::mem::replace(open, next);
                if message.text.len() <= USUAL.bytes / 4 {
                    self.keep(message);
                }
                bounded_diffs::lines(lines).for_each(|line| open.add(line));
            }
            Event::HunkStart(line) | Event::Body(line) => open.add(line.text),
            Event::HunkEnd(_) => {}
            Event::FileEnd(file) => {
                self.changes.add_file(file);
                self.lines = file.last_line;
                self.damage = self.damage.take().or(file.damage());
                self.keep(std::mem::take(open));
            }
        }
    }

    fn keep(&mut self, section: Section) {
        let kept = &mut self.kept_bytes[section.priority as usize];
        if (1..=USUAL.bytes).contains(&section.text.len()) && *kept < MOST_KEPT {
            *kept += section.text.len();
            self.sections.push(section);
        }
    }

    /// The totals and the names, and whether every file is among those.
    fn summary(&self, style: Style, room: &mut Room) -> (SummaryLines, bool) {
        let mut summary = SummaryLines { style, lines: Vec::new() };
        summary.add(format!("a diff of {}", self.changes.headline()), room);
        let cost = |line: &str| SummaryLines::cost(style, line).bytes;
        let listing = |room: Room| Listing {
            bytes: room.bytes,
            lines: if style.json { usize::MAX >> 1 } else { room.lines },
            cost: &cost,
        };
        let named = self.changes.named(listing(*room));
        let names_all = named.is_some();
        let lines =
            named.unwrap_or_else(|| self.changes.folded(listing(room.min(USUAL.part(1, 2)))));
        lines.into_iter().for_each(|line| _ = summary.add(line, room));
        (summary, names_all)
    }

    /// The sections that fit, with a mark for each gap, and the first lines of those that are files.
    fn text(&self, style: Style, numbered: bool, mut room: Room) -> (Vec<Rendered>, Vec<u64>) {
        let mark = Room::of(&style.omitted(&format!("lines {0}-{0}", self.lines)));
        room = room.less(mark);
        let mut shown: Vec<(&Section, Vec<Rendered>)> = Vec::new();
        let end =
            |(section, rows): &(&Section, Vec<Rendered>)| section.first_line + rows.len() as u64;
        for section in &self.sections {
            if section.text.len() > room.bytes {
                continue;
            }
            let rows = section.render(style, numbered);
            let adjoins = shown.last().map_or(1, end) == section.first_line;
            let mut cost = if adjoins { Room::default() } else { mark };
            rows.iter().for_each(|row| cost += Room::of(row));
            if room.take(cost) {
                shown.push((section, rows));
            }
        }
        shown.order_by_key(|(section, _)| section.first_line);
        let files = shown.iter().filter(|(section, _)| section.priority >= Priority::File);
        let files = files.map(|(section, _)| section.first_line).collect();
        let (mut rows, mut generated, mut next) = (Vec::new(), Vec::new(), 1);
        let gap =
            |from: u64, to: u64| (from < to).then(|| style.omitted(&line_range(from, to - 1)));
        for entry in shown {
            rows.extend(gap(std::mem::replace(&mut next, end(&entry)), entry.0.first_line));
            if entry.0.priority == Priority::GeneratedFile { &mut generated } else { &mut rows }
                .extend(entry.1);
        }
        if next > 1 {
            rows.extend(gap(next, self.lines + 1));
        }
        rows.extend(generated);
        (rows, files)
    }
}

impl Overview for Diff {
    fn show(
        &self,
        page: &mut Page,
        frame: &Frame,
        reader: Option<&Command>,
        numbered: bool,
    ) -> Exit {
        let style = page.style();
        page.overview(|mut room| {
            let whole_room = room;
            let (summary, names_all) = self.summary(style, &mut room);
            let for_text = USUAL.part(7, 8).less(whole_room.less(room));
            let (rows, files) = self.text(style, numbered, room.min(for_text));
            let mut frame = frame.clone();
            frame.truncated = Some(format!(
                "{}; showing {} whole, of {} in {}",
                if names_all { "every file is named" } else { "files are added up by folder" },
                self.changes.listed().filter(|file| files.contains(&file.first_line)).count(),
                counted(self.changes.files(), "section"),
                frame.total_of("line"),
            ));
            frame.notes.extend(self.damage.clone());
            let unseen = self.changes.listed().filter(|file| !files.contains(&file.first_line));
            let wanted =
                unseen.min_by_key(|file| (file.is_generated(), Reverse(file.added + file.removed)));
            frame.narrow = Vec::from_iter(reader.map(|reader| {
                match wanted.map(|file| str::from_utf8(&file.path)) {
                    Some(Ok(path)) if names_all => reader.clone().with_value("--path", path),
                    _ => reader.clone().with("--summary"),
                }
            }));
            (Frame { listing: summary.lines, ..frame }, rows)
        })
    }
}
