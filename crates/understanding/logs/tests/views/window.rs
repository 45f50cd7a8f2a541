use crate::select;

fn lines(log: &str, since: &str, until: &str) -> Vec<u64> {
    let found = select(log, since, until).unwrap_or_else(|error| panic!("{error}: {log}"));
    found.lines.into_iter().flatten().collect()
}

/// One entry for each time.
fn log_at(times: &[&str]) -> String {
    times.iter().map(|time| format!("{time} tick\n")).collect()
}

#[test]
fn every_spelling_gives_the_same_entries() {
    // `{}` is the minute. Each is 2015-07-29 19:{}:00, in UTC where that matters.
    let spellings = [
        "2015-07-29T19:{}:00Z x",
        "2015-07-29 19:{}:00,000 - INFO x",
        "2015-07-29T21:{}:00.000000000+02:00 x",
        "2015-07-29 12:{}:00 -0700 x",
        "2015-07-29 19:{} x",
        "2015-07-29 21:{}:00,5+02:00 x",
        "2015-07-29\u{a0}21:{}:00\u{a0}+02:00 x",
        "Jul\u{a0}29, 2015, 7:{}:00\u{202f}PM x",
        "29/07/2015 7:{}:00 p.\u{a0}m. x",
        "2015/07/29 19:{}:00 [error] x",
        "2015-07-29-19.{}.00.000123 x",
        "29/07/2015 19:{}:00 x",
        "7/29/2015 7:{}:00 PM x",
        "29.07.2015 19:{}:00;x",
        "15/07/29 19:{}:00 INFO x",
        "29-Jul-2015 19:{}:00.000 INFO x",
        "Jul 29, 2015 7:{}:00 PM x",
        "Jul 29 19:{}:00 host x[1]: y",
        "<34>1 2015-07-29T19:{}:00Z host x",
        "[Wed Jul 29 19:{}:00.000001 2015] [core:error] x",
        "Wed Jul 29 19:{}:00 UTC 2015 x",
        "Wed, 29 Jul 2015 19:{}:00 GMT x",
        "1:M 29 Jul 2015 19:{}:00.000 * x",
        "10.0.0.1 - - [29/Jul/2015:19:{}:00 +0000] \"GET /2001-01-01 HTTP/1.1\" 200 5",
        "150729 19{}00 148 INFO x",
        "20150729-19:{}:0:6|x",
        "07-29 19:{}:00.000  2002  2395 D x",
        "[07.29 19:{}:00] x",
        "I0729 19:{}:00.000000 1 x.go:1] y",
        "19:{}:00.000 [main] x",
        "\x1b[2m2015-07-29T19:{}:00Z\x1b[0m x\r",
        "a.log.2001-01-01_01:01:01 2015-07-29 19:{}:00 x",
        "web_1  | INFO [main] 2015-07-29 19:{}:00 x",
        "7,ann,2015-07-29 19:{}:00,5",
        r#"level=info born="2001-01-01 01:01:01" ts=2015-07-29T19:{}:00Z"#,
        r#"{"m":"at 2001-01-01 01:01:01","o":{"time":1000000000},"time": "2015-07-29T19:{}:00Z"}"#,
        "[2015-07-29] [19:{}:00] x",
        "[2015-07-29][19:{}:00] x",
        "date=2015-07-29 time=19:{}:00 x=1",
        "2015-07-29_19-{}-00 x",
        "July 29, 2015 at 7:{}:00 PM x",
        "\x1b[2m2015-07-29\x1b[0m \x1b[32m19:{}:00\x1b[0m x",
        "19:{}:00 2015-07-29 x",
        "29Jul2015 19:{}:00 x",
        "2015年7月29日 19:{}:00 x",
        "2015-07-29 22:{}:00.000 +03 [12] LOG: x",
        "Wed Jul 29 22:{}:00 +03 2015 x",
        "Wed Jul 29 21:{}:00 2015 +0200 x",
        r#"{"date":"2015-07-29","time":"19:{}:00"}"#,
        r#"{"date":"2015-07-29","timestamp":"2015-07-29T19:{}:00Z"}"#,
        r#"{"id":1712345678,"at":"2015-07-29T19:{}:00Z"}"#,
        r#"{"time":"29\/Jul\/2015:19:{}:00 +0000"}"#,
        r#"{"Timestamp":"2015-07-29T21:{}:00\u002B02:00"}"#,
        r#"{"order":{"date":"2001-01-01"},"created_at":"2015-07-29T19:{}:00Z"}"#,
        r#"{"m":"{","took":"00:00:05","api_version":"2023-10-16","at":"2015-07-29T19:{}:00Z"}"#,
        r#"{"t":{"$date":"2015-07-29T19:{}:00Z"}}"#,
        "elapsed=00:00:05 started=2015-07-29T19:{}:00Z",
        r#"{"when":"2015-07-29T19:{}:00Z"}"#,
    ];
    for spelling in spellings {
        let log: String =
            (10..14).map(|at| spelling.replace("{}", &at.to_string()) + "\n").collect();
        assert_eq!(lines(&log, "2015-07-29 19:11Z", "2015-07-29 19:13Z"), [2, 3], "{spelling}");
    }
    for spelling in ["{} x", "[{}.000] x", "{}000 x", "9 node7 up {} 1", r#"{"ts":{}000000}"#] {
        let times = (10..14).map(|minute| (1_438_196_400 + 60 * minute).to_string());
        let log: String = times.map(|time| spelling.replace("{}", &time) + "\n").collect();
        assert_eq!(lines(&log, "19:11", "19:13"), [2, 3], "{spelling}");
    }
}

#[test]
fn a_stack_trace_stays_with_its_entry_whatever_dates_it_mentions() {
    for lead in ["", "ERROR [main] "] {
        let log = format!(
            "{lead}2015-07-29 19:00:00 failed\n\
             java.lang.IllegalStateException: 2001-01-01 10:00:00 is past\n\
             \tat 2001-01-01 10:00:00\n\
             Caused by: 2001-01-01 10:00:00\n\
             Expires: Mon, 01 Jan 2001 10:00:00 GMT\n\
             the lease ran out on 2001-01-01 10:00:00\n\
             {{\"born\":\"2001-01-01T10:00:00Z\"}}\n\
             {lead}2015-07-29 20:00:00 failed\n\
             retry is due at 2015-07-29 19:10:00\n"
        );
        assert_eq!(lines(&log, "2015-07-29 19:00", "19:30"), [1, 2, 3, 4, 5, 6, 7], "{lead}");
    }
}

#[test]
fn a_log_that_goes_back_in_time_is_read_to_its_end() {
    let log = log_at(&["2015-07-29 19:05:00", "2015-07-30 19:05:00", "2015-07-29 19:06:00"]);
    let found = select(log.replace('\n', "\r\n"), "19:00", "19:15").unwrap();
    assert_eq!(found.rows, ["1:2015-07-29 19:05:00 tick", "3:2015-07-29 19:06:00 tick"]);
    assert!(found.notes[0].starts_with("from 2015-07-29 19:00:00 up to 2015-07-29 19:15:00: "));
}

#[test]
fn a_time_with_no_date_can_cross_midnight() {
    let times = ["22:00:00", "23:30:00", "00:30:00", "02:00:00"];
    let dated = [0, 1, 2, 3].map(|at| format!("2015-07-{} {}", 29 + at / 2, times[at]));
    for log in [log_at(&times), log_at(&dated.each_ref().map(String::as_str))] {
        assert_eq!(lines(&log, "23:00", "1am"), [2, 3]);
        assert_eq!(lines(&log, "00:15", ""), [3, 4]);
        assert_eq!(lines(&log, "21:00", ""), [1, 2, 3, 4]);
    }
    let log = log_at(&dated.each_ref().map(String::as_str));
    assert_eq!(lines(&log, "23:00", "2015-07-30 01:00"), [2, 3]);
}

#[test]
fn a_log_with_no_year_runs_on_into_january() {
    let log = log_at(&["Dec 30 10:00:00", "Jan  1 00:00:01", "Dec 31 23:59:59", "Jan  2 10:00:00"]);
    assert_eq!(lines(&log, "Dec 31", "Jan 2"), [2, 3]);
    assert_eq!(lines(&log, "Jan 1", ""), [2, 4]);
    assert_eq!(lines(&log, "2024-12-31", "2025-01-02"), [2, 3]);
    assert_eq!(lines(&log, "2000-06-01", "2025-01-01"), [1, 3]);
    let found = select(&log, "2025-01-02", "").unwrap();
    assert_eq!(found.lines, [Some(4)]);
    assert!(found.notes[0].ends_with("taken to start in 2024"), "{:?}", found.notes);
}

#[test]
fn zones_count_when_both_sides_have_one() {
    let log = log_at(&["2015-07-29T10:00:00+02:00", "2015-07-29T09:00:00Z"]);
    assert_eq!(lines(&log, "2015-07-29 08:30 UTC", ""), [2]);
    assert_eq!(lines(&log, "2015-07-29 09:30", ""), [1]);
}

#[test]
fn an_ambiguous_log_is_refused_until_something_settles_it() {
    let log = log_at(&["03/04/2024 10:00:00", "04/04/2024 10:00:00"]);
    let error = select(&log, "2024-04-01", "").unwrap_err();
    assert!(error.contains("mdy for 2024-03-04 or dmy for 2024-04-03"), "{error}");
    assert_eq!(lines(&log, "2024-04-01 dmy", ""), [1, 2]);
    assert_eq!(lines(&log, "2024-04-01 mdy", ""), [2]);
    let settled_late = log.repeat(2000) + "04/13/2024 10:00:00 tick\n";
    assert_eq!(lines(&settled_late, "", "2024-04-01").len(), 2000);
}

#[test]
fn nothing_found_is_never_silent() {
    let error = select("built 1234567890 objects\nin 12:30\nv1.2.3\n", "1h", "").unwrap_err();
    assert!(error.starts_with("no timestamps"), "{error}");
    let log = format!("banner\n{}", log_at(&["2015-07-29 19:05:00", "2015-07-28 01:00:00"]));
    assert_eq!(
        select(&log, "2016-01-01", "").unwrap().notes,
        [
            "no entries from 2016-01-01 00:00:00; the log runs from 2015-07-28 01:00:00 to \
             2015-07-29 19:05:00",
            "line 1 is before the first timestamp, so in no window"
        ]
    );
    let error = select(&log, "2015-07-30", "2015-07-29").unwrap_err();
    assert!(error.ends_with("--until must be after --since"), "{error}");
}

#[test]
fn a_log_with_no_year_does_not_start_in_the_future() {
    let then = jiff::Zoned::now().checked_add(jiff::Span::new().days(60)).unwrap();
    let log = format!("{} host sshd[1]: old news\n", then.strftime("%b %d %H:%M:%S"));
    assert_eq!(lines(&log, "15m", ""), [0; 0]);
}

#[test]
fn bounds_the_wrong_way_round_are_refused() {
    let refusal = select("2024-03-04 18:07:00 up\n", "18:10", "18:05").unwrap_err();
    assert!(refusal.contains("swap"), "{refusal}");
}

#[test]
fn a_name_after_the_time_is_no_part_of_it() {
    for host in
        ["pm01", "am-db", "pm.example.org", "pm_2", "pm[7]:", "EST-WEB1", "CET2", "UTC-a", "2001-a"]
    {
        let log = format!("Jan  5 09:00:01 {host} cron: a\nJan  5 12:00:01 {host} cron: b\n");
        assert_eq!(lines(&log, "2024-01-05 08:00Z", "2024-01-05 09:30Z"), [1], "{host}");
        assert_eq!(lines(&log, "2024-01-05 11:59Z", "2024-01-05 12:01Z"), [2], "{host}");
    }
}

#[test]
fn in_a_log_of_two_formats_each_entry_has_its_own_time() {
    let formats = [
        "2015-07-29T19:{}:00Z x",
        "10.0.0.1 - - [29/Jul/2015:19:{}:00 +0000] \"GET / HTTP/1.1\" 200 5",
        "Jul 29 19:{}:00 host x: y",
        "{\"time\":\"2015-07-29T19:{}:00Z\"}",
        "level=info ts=2015-07-29T19:{}:00Z",
        "WARN [main] 2015-07-29 19:{}:00 x",
        "web_1  | 2015-07-29 19:{}:00 x",
        "19:{}:00.000 [main] x",
    ];
    for (first, second) in formats.iter().flat_map(|first| formats.map(|second| (first, second))) {
        let line = |at: usize| [first, second][at % 2].replace("{}", &at.to_string()) + "\n";
        let log: String = (10..14).map(line).collect();
        for (since, until) in [
            ("19:11", "19:13"),
            ("2015-07-29 19:11", "2015-07-29 19:13"),
            ("Jul 29 19:11", "19:13"),
        ] {
            assert_eq!(lines(&log, since, until), [2, 3], "{since}\n{log}");
        }
    }
}

#[test]
fn a_line_is_judged_by_its_own_time_or_its_entrys_and_a_record_by_its_own() {
    let log = "2024-03-02 10:00:00 a\n00:00:05 elapsed\n[GIN] 2024/03/02 - 13:00:00 | 500\n";
    assert_eq!(lines(log, "2024-03-02 09:00", "2024-03-02 11:00"), [1, 2]);
    assert_eq!(lines(log, "2024-03-02 12:00", ""), [3]);
    let payload = "2024-03-05 10:00:00 bad:\n{\"time\":\"2020-01-01T00:00:00Z\"}\n  at main\n";
    assert_eq!(lines(payload, "2024-03-05", ""), [1, 2, 3]);
    assert!(select("{\"userId\":1712345678}\n", "2024-01-01", "").is_err());
    let records = "{\"closed\":\"2024-03-01T10:00:00Z\"}\n{\"closed\":null}\n{\"closed\":null}\n";
    assert_eq!(lines(records, "2024-01-01", ""), [1]);
    let notes = select(records, "2024-01-01", "").unwrap().notes;
    assert!(notes.contains(&"left out 2 records with no date in field closed".into()), "{notes:?}");
    assert!(
        select("2024-03-02 a\n", "2024-03-02 12:00", "").unwrap().notes[0].contains("midnight")
    );
}

#[test]
fn the_night_after_february_28_ends_on_the_logs_next_day() {
    for next in ["Feb 29", "Mar  1"] {
        let log = log_at(&["Feb 28 23:30:00", &format!("{next} 00:10:00"), "Mar  2 00:10:00"]);
        assert_eq!(lines(&log, "23:00", "01:00"), [1, 2], "{next}");
    }
}
