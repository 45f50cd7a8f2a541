//! Properties that hold for any input, tried on text that is built to look almost right.

use bounded_base::view::Collected;
use bounded_logs::{Window, entries, shape};
use proptest::prelude::*;

use crate::{counts, digest, select};

const FRAGMENTS: &str = "2015-07-29 19:00:00~2015-07-29~Feb 29~Dec 31 23:59:60~03/04/05~12/31~24:00\
    ~19:00:00~I0729 ~1438196400~2199~Z~+14:00~pm~T~ago~9999y~today~monday~dmy~Europe/Oslo~ERROR~sshd\
    ~\"time\":~\"level\":~ts=~\x1b[31m~\x1b[~é~用~\n~\n~\r~ ~ ~ ~[~]~(~)~{~}~\"~:~=~.~-~/~|~,~?";

fn text(most: usize) -> impl Strategy<Value = Vec<u8>> {
    let known = prop::sample::select(FRAGMENTS.split('~').collect::<Vec<_>>());
    let fragment = prop_oneof![
        12 => known.prop_map(|fragment| fragment.as_bytes().to_vec()),
        2 => "[0-9]{1,20}".prop_map(String::into_bytes),
        1 => any::<u8>().prop_map(|byte| vec![byte]),
    ];
    prop::collection::vec(fragment, 0..most).prop_map(|fragments| fragments.concat())
}

proptest! {
    #![proptest_config(bounded_testing::seeded(256))]

    #[test]
    fn a_summary_counts_every_line_once(log in text(120)) {
        let lines = log.split_inclusive(|&byte| byte == b'\n').count() as u64;
        prop_assert_eq!(counts(&digest(&log)).iter().sum::<u64>(), lines);
    }

    #[test]
    fn a_bound_splits_the_entries_in_two(rest in text(120)) {
        let log = [b"2015-07-29 10:00:00\n", &rest[..]].concat();
        let bound = "2015-07-29 19:00 ymd";
        if let (Ok(before), Ok(after)) = (select(&log, "", bound), select(&log, bound, "")) {
            let mut lines = [before.lines, after.lines].concat();
            lines.sort_unstable();
            let last = log.split_inclusive(|&byte| byte == b'\n').count() as u64;
            let first = last + 1 - lines.len() as u64;
            prop_assert_eq!(lines, (first..=last).map(Some).collect::<Vec<_>>());
        }
    }

    #[test]
    fn fixed_bounds_select_the_same(log in text(40), since in text(4), until in text(3)) {
        let [since, until] = [&since, &until].map(|bound| String::from_utf8_lossy(bound));
        let run = |window: &Window| {
            let mut sink = Collected::default();
            (entries(&mut &log[..], window, &mut sink).is_ok(), sink.rows, sink.notes)
        };
        let until = Some(&*until).filter(|until| !until.is_empty());
        if let Ok(window) = Window::parse(Some(&since), until) {
            let (since, until) = window.fixed();
            let fixed = Window::parse(since.as_deref(), until.as_deref()).unwrap();
            prop_assert_eq!(run(&window), run(&fixed));
        }
    }

    #[test]
    fn indentation_does_not_change_a_shape(line in text(30)) {
        prop_assert_eq!(shape(&line), shape(&[b" \t", &line[..]].concat()));
    }
}
