use std::io::{self, Read};

use bounded_base::view::{Collected, Error};
use bounded_logs::summarize;

use crate::{counts, digest, window};

/// A different word for each number, with no digit and no meaning.
fn word(number: usize) -> String {
    format!("{number:05}").bytes().map(|digit| char::from(digit - b'0' + b'k')).collect()
}

#[test]
fn facts_come_first_and_then_a_row_for_each_pattern() {
    let found = digest(
        "2015-07-29 19:00:02 INFO [main] app.Store: saved 12 rows to /data/a\r\n\
         2015-07-29 19:00:01 ERROR [pool worker] app.Store: disk is full\r\n\
         2015-07-29 19:00:03 INFO [timer] app.Store: saved 7 rows to b.csv\r\n\r\n",
    );
    assert_eq!(
        found.summary,
        [
            "4 lines in 3 patterns; each row is COUNTx FIRST-LINE:example, and «this» varies",
            "time: 2015-07-29 19:00:01 to 2015-07-29 19:00:03",
            "levels: 1 error, 2 info, 1 with none",
            "first: 1:2015-07-29 19:00:02 INFO [main] app.Store: saved 12 rows to /data/a",
            "last: 3:2015-07-29 19:00:03 INFO [timer] app.Store: saved 7 rows to b.csv",
        ]
    );
    assert_eq!(
        found.rows,
        [
            "1x 2:ERROR app.Store: disk is full",
            "2x 1:INFO app.Store: saved «12» rows to «/data/a»",
            "1x 4:(blank)"
        ]
    );
}

#[test]
fn an_example_keeps_the_words_and_the_order_of_its_line() {
    let found = digest("Jul  1 01:00:00 oak rotate[7]: ALERT gave up");
    assert_eq!(found.rows, ["1x 1:rotate[7]: ALERT gave up"]);
}

#[test]
fn headers_and_values_do_not_split_a_pattern() {
    for log in [
        "Jun 30 23:00:00 oak cron[1]: job done\nJul  1 01:00:00 elm cron[22]: job done",
        "2015-07-29T19:00:00Z oak cron[1]: done\n2015-07-29T19:00:00Z elm cron[2]: done",
        "[Sun Dec 04 04:47:44 2005] [notice] up\n[Mon Jan 02 04:47:44 2006] [notice] up",
        "2015-07-29 19:00:00 oak MAIN INFO up\n2015-07-29 19:00:00 n7 MAIN INFO up",
        "INFO app.api [-] all is well\nINFO app.api [req-1f 2e - -] all is well",
        "sent 403 bytes in 2 s\nsent 9000 bytes (8.7 KB) in 20 ms",
        "synced to 10.0.0.1 at last\nsynced to LOCAL(0) at last",
        "\x1b[32mINFO\x1b[0m job aB3xk9 done\nINFO job Zq7 done",
        "用户17登录\n用户204登录",
        "{\"msg\":\"paid\",\"user\":\"ann\"}\n{\"msg\":\"paid\",\"user\":\"bo li\"}",
    ] {
        assert_eq!(counts(&digest(log)), [2], "{log}");
    }
}

#[test]
fn what_a_reader_must_tell_apart_stays_apart() {
    for log in [
        "link state is up\nlink state is down",
        "the VM started ok\nthe VM stopped ok\nthe VM paused ok\nthe VM resumed ok",
        "Jul  1 01:00:00 oak cron: stop\nJul  1 01:00:00 oak nginx: stop",
        "[  OK  ] mount home\n[FAILED] mount home",
        "I0729 19:00:00.1 1 a.go:1] sync\nE0729 19:00:00.1 1 a.go:1] sync",
        "\x1b[32mINFO\x1b[0m sync\n\x1b[31mERROR\x1b[0m sync",
        "\"GET /a HTTP/1.1\" 200 5\n\"GET /a HTTP/1.1\" 503 5",
        "{\"level\":30,\"msg\":\"sync\"}\n{\"level\":50,\"msg\":\"sync\"}",
        "用户17登录\n用户17退出",
    ] {
        assert_eq!(digest(log).rows.len(), log.lines().count(), "{log}");
    }
}

#[test]
fn a_word_with_many_values_becomes_a_slot_but_a_failure_is_not_one_of_them() {
    let mut log: String = (0..5).map(|at| format!("the nightly backup {}\n", word(at))).collect();
    log += "the nightly backup failed\n";
    assert_eq!(
        digest(log).rows,
        ["1x 6:the nightly backup failed", "5x 1:the nightly backup «kkkkk»"]
    );
}

#[test]
fn trouble_leads_and_neither_the_rare_nor_the_frequent_is_drowned() {
    let mut log = "heartbeat\n".repeat(900) + "ALERT logs were not rotated\nno errors\n";
    for at in 0..100 {
        log += &format!("{} failed\n{} ran\n", word(at), word(at)).repeat(5);
    }
    log += "access denied\nlicence renewed\n";
    let rows = digest(log).rows;
    assert_eq!(rows[0], "1x 901:ALERT logs were not rotated");
    for wanted in ["heartbeat", "access denied", "licence renewed"] {
        assert!(rows[..21].iter().any(|row| row.ends_with(wanted)), "{wanted}");
    }
    assert!(!rows[..13].iter().any(|row| row.ends_with("no errors")));
}

#[test]
fn more_values_than_the_table_holds_still_count_exactly() {
    let log: String = (0..20_000).map(|at| format!("login by {} ok\n", word(at))).collect();
    assert_eq!(digest(log).rows, ["20000x 1:login by «kkkkk» ok"]);
}

#[test]
fn more_patterns_than_the_table_holds_are_admitted() {
    let line = |at| if at == 15_000 { "panic\n".to_owned() } else { word(at) + "\n" };
    let found = digest((0..20_000).map(line).collect::<String>());
    let dropped = 20_000 - counts(&found).iter().sum::<u64>();
    assert!(found.summary[0].starts_with("20000 lines in at least "));
    assert!(found.summary[1].starts_with("counts are not exact"));
    assert!(found.summary[1].ends_with(&format!(" {dropped} lines are in no row")));
    assert_eq!(found.rows[0], "1x 15001:panic");
}

#[test]
fn a_window_keeps_real_line_numbers() {
    let log = "10:00:00 tick 1\n11:00:00 tick 2\n11:30:00 tick 3\n12:00:00 tick 4\n";
    let mut sink = Collected::default();
    summarize(&mut log.as_bytes(), Some(&window("11:00", "12:00")), &mut sink).unwrap();
    assert_eq!(sink.rows, ["2x 2:tick «2»"]);
    assert_eq!(sink.summary[1], "time: 11:00:00 to 11:30:00");
}

#[test]
fn what_was_read_before_a_failure_is_still_described() {
    struct Damaged;
    impl Read for Damaged {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::UnexpectedEof.into())
        }
    }
    let mut sink = Collected::default();
    let ending = summarize(&mut b"tick 1\ntick 2\n".chain(Damaged), None, &mut sink);
    assert!(matches!(ending, Err(Error::Io(_))));
    assert!(sink.summary[0].starts_with("at least 2 lines"));
    assert_eq!(sink.rows, ["2x 1:tick «1»"]);
}

#[test]
fn statuses_have_rows_of_their_own() {
    for form in [
        "10.0.0.1 - - [29/Jul/2015:19:00:05 +0000] \"GET /a HTTP/1.1\" {} 5",
        "\"GET /a HTTP/2\" {} 5",
        "{\"path\":\"/a\",\"statusCode\":{}}",
        "at=info status={} bytes=5",
        "GET /a {} 12 ms",
        "upstream said HTTP {}",
    ] {
        let line = |status| form.replace("{}", status) + "\n";
        assert_eq!(counts(&digest(line("500") + &line("504").repeat(299))), [299, 1], "{form}");
    }
}

#[test]
fn only_what_varies_is_marked_however_late_it_does() {
    let log = "job 7 took 30 ms on disk 2\n".repeat(500) + "job 7 took 31 ms on disk 2\n";
    assert_eq!(digest(&log).rows, ["501x 1:job 7 took «30» ms on disk 2"]);
    let log = log + "job 7 took 30 ms on disk 3\njob 7 took 2 s on disk 2\n";
    assert_eq!(digest(log).rows, ["503x 1:job 7 took «30 ms» on disk «2»"]);
}

#[test]
fn counts_stay_and_a_count_of_zero_is_no_trouble() {
    let rows = digest("start\n0 errors found\n5 failed, 2 passed\n").rows;
    assert_eq!(rows, ["1x 3:5 failed, 2 passed", "1x 1:start", "1x 2:0 errors found"]);
    let log =
        "2015-07-29 19:00:00 0 errors found\n".repeat(9) + "2015-07-29 19:00:00 3 errors found\n";
    assert_eq!(digest(log).rows, ["1x 10:3 errors found", "9x 1:0 errors found"]);
}

#[test]
fn a_new_word_in_each_line_hides_neither_trouble_nor_a_changed_number() {
    let line = |user: &str, port| format!("the login of {user} on port {port} is ok\n");
    let log: String = (0..5000).map(|at| line(&word(at), 22)).collect();
    let rows = digest(log + &line("failed", 22) + &line("someone", 80)).rows;
    let marked = "5001x 1:the login of «kkkkk» on port «22» is ok";
    assert_eq!(rows, ["1x 5001:the login of failed on port 22 is ok", marked]);
}

#[test]
fn statuses_stay_apart_in_every_kind_of_access_log() {
    for line in [
        "[GIN] 2024/03/04 - 10:00:00 | {} | 1ms | ::1 | GET \"/a\"",
        "2024-03-04 10:00:00 [{}] GET /a",
        "1709546400.120 35 10.0.0.1 TCP_MISS/{} 412 GET http://example.org/ - DIRECT",
        "Mar  4 10:00:00 lb haproxy[7]: 10.0.0.1:33 in web/a 10/0/30/69/109 {} 2750 - - \"GET /a\"",
        "2024-03-04 10:00:00 10.0.0.2 GET /a - 80 - 10.0.0.1 curl - {} 0 0 15",
    ] {
        let log = ["200", "200", "200", "500", "504", "504"]
            .map(|status| line.replace("{}", status) + "\n");
        let found = digest(log.concat());
        assert_eq!(counts(&found), [2, 1, 3], "{:?}", found.rows);
    }
}
