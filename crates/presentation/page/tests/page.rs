//! The page, written into buffers.

use std::io;
use std::sync::{Arc, Mutex};

use bounded_base::Exit;
use bounded_page::{
    Command, Destination, Frame, LastWords, Output, Page, Pager, Room, Row, Settings, Status,
    Stream,
};
use proptest::prelude::*;
use serde_json::Value;

#[derive(Clone, Default)]
struct Buffers {
    written: Arc<Mutex<[Vec<u8>; 2]>>,
    destination: Destination,
    stdout_error: Option<io::ErrorKind>,
}

impl Output for Buffers {
    fn destination(&self) -> Destination {
        self.destination
    }

    fn is_terminal(&self, _: Stream) -> bool {
        self.destination.terminal
    }

    fn write(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        if let (Stream::Out, Some(kind)) = (stream, self.stdout_error) {
            return Err(kind.into());
        }
        self.written.lock().unwrap()[stream as usize].extend(bytes);
        Ok(())
    }

    fn twin(&self) -> Box<dyn Output> {
        Box::new(self.clone())
    }

    fn set_last_words(&mut self, _: Option<LastWords>) {}
}

impl Buffers {
    fn text(&self) -> [String; 2] {
        self.written.lock().unwrap().clone().map(|bytes| String::from_utf8(bytes).unwrap())
    }
}

fn capped(bytes: usize, lines: usize) -> Settings {
    Settings {
        command: Command { tool: "tool", ..Command::default() },
        cap: Some(Room { bytes, lines }),
        error_exit: Exit::ERROR,
        ..Settings::default()
    }
}

/// The smallest tool there is: it pages through `lines`.
fn show(settings: Settings, buffers: &Buffers, lines: &[String], frame: Frame) -> Exit {
    let mut page = Page::new(settings, buffers.clone());
    let cursor = page.resume::<usize>("lines").unwrap();
    let (command, hints) = (page.command().clone(), page.hints());
    let mut pager = Pager::new(&mut page, cursor.as_ref().map(|cursor| cursor.progress));
    for (index, line) in lines.iter().enumerate().skip(cursor.map_or(0, |cursor| cursor.place)) {
        pager.push(&Row { text: Some(line.as_bytes()), ..Row::default() }, || index);
    }
    pager.finish(frame, |cut, frame| {
        frame.truncated = Some(format!("rows {} of {}", cut.rows, frame.total));
        frame.next = Some(hints.next(command.clone(), cut.progress, cut.place));
    })
}

fn numbers(count: u32) -> Vec<String> {
    (1..=count).map(|number| number.to_string()).collect()
}

#[test]
fn a_whole_result_keeps_its_notes_off_stdout() {
    let buffers = Buffers::default();
    let frame = Frame { notes: vec!["a remark".into()], ..Frame::default() };
    assert_eq!(show(capped(512, 4), &buffers, &numbers(3), frame), Exit::DONE);
    assert_eq!(buffers.text(), ["1\n2\n3\n", "[note: a remark]\n"]);
}

#[test]
fn a_cut_into_a_file_is_refused_as_data() {
    let destination = Destination { redirected: true, ..Destination::default() };
    let buffers = Buffers { destination, ..Buffers::default() };
    assert_eq!(show(capped(512, 5), &buffers, &numbers(9), Frame::default()), Exit::REFUSED);
    assert!(
        buffers.text()[0].starts_with("1\n2\n[truncated: rows 1-2 of 9]\n[next] tool --cursor ")
    );
}

#[test]
fn lost_output_is_an_error_unless_the_reader_left() {
    for (kind, exit) in
        [(io::ErrorKind::StorageFull, Exit::ERROR), (io::ErrorKind::BrokenPipe, Exit::DONE)]
    {
        let buffers = Buffers { stdout_error: Some(kind), ..Buffers::default() };
        assert_eq!(show(capped(512, 9), &buffers, &numbers(3), Frame::default()), exit);
        assert_eq!(buffers.text()[1].contains("cannot write"), exit == Exit::ERROR);
    }
}

#[test]
fn a_cap_with_no_room_for_a_row_names_the_limit_in_the_way() {
    let buffers = Buffers::default();
    assert_eq!(show(capped(7500, 2), &buffers, &numbers(9), Frame::default()), Exit::ERROR);
    assert!(buffers.text()[1].contains("raise --max-lines"));

    let buffers = Buffers::default();
    let mut page = Page::new(Settings { json: true, ..capped(512, 500) }, buffers.clone());
    let mut pager = Pager::new(&mut page, None);
    let fields = [("path", [b'n'; 500][..].into())];
    pager.push(&Row { fields: &fields, text: Some(b"text"), ..Row::default() }, || ());
    pager.finish(Frame::default(), |_, frame| frame.truncated = Some("cut".into()));
    assert!(buffers.text()[0].contains("raise --max-bytes"));
}

#[test]
fn an_overview_with_a_size_of_its_own_does_not_swell_with_the_cap() {
    let [usual, raised] = [7500, 28_000].map(|cap| {
        let buffers = Buffers::default();
        let mut page = Page::new(capped(cap, 5000), buffers.clone());
        let row = page.style().render(&Row { label: b"a row", ..Row::default() });
        page.overview_within(1000, |mut room| {
            let rows = std::iter::repeat(row.clone()).take_while(|row| room.take(Room::of(row)));
            (Frame { truncated: Some("some".into()), ..Frame::default() }, rows.collect())
        });
        buffers.text().concat()
    });
    assert_eq!(usual, raised);
    assert!((990..=1000).contains(&usual.len()), "{}", usual.len());
}

#[test]
fn only_a_capped_read_of_files_has_a_time_limit_by_default() {
    let limit = |settings, reads_stdin| {
        Page::new(settings, Buffers::default()).deadline(reads_stdin).remaining().is_some()
    };
    assert!(limit(capped(512, 9), false));
    assert!(!limit(capped(512, 9), true));
    assert!(!limit(Settings::default(), false));
}

#[test]
fn a_status_sheds_details_under_a_small_cap() {
    let status = Status::running("20s").with_details(["id 7".into(), "x".repeat(200)]);
    let buffers = Buffers::default();
    Page::new(capped(512, 9), buffers.clone()).announce(&status);
    assert_eq!(buffers.text(), ["", "[running 20s; id 7]\n"]);
}

proptest! {
    #![proptest_config(bounded_testing::seeded(200))]

    #[test]
    fn json_pages_stay_in_the_cap_and_join(
        lines in prop::collection::vec("[a-zé\"]{0,9}|x{700}", 1..60),
        bytes in 512..1500usize,
        note in "[a-z]{1,80}",
    ) {
        let (mut cursor, mut joined) = (None, String::new());
        loop {
            let buffers = Buffers::default();
            let frame = Frame { notes: vec![note.clone()], ..Frame::default() };
            show(Settings { json: true, cursor, ..capped(bytes, 500) }, &buffers, &lines, frame);
            let text = buffers.text().concat();
            prop_assert!(text.len() <= bytes);
            let page: Value = serde_json::from_str(&text).unwrap();
            for row in page["rows"].as_array().unwrap() {
                joined += row["text"].as_str().unwrap();
                joined += if row["continues"] == true { "" } else { "\n" };
            }
            cursor = page["next_cursor"].as_str().map(String::from);
            prop_assert_eq!(&page["total"], lines.len());
            prop_assert_eq!(&page["complete"], cursor.is_none());
            if cursor.is_none() {
                break;
            }
        }
        prop_assert_eq!(joined, lines.join("\n") + "\n");
    }
}
