//! What a report says of its roster, and the listing that it points to.

use serde_json::json;

use super::sandbox;
use crate::support::numbers;

fn failing(cases: u32) -> String {
    format!(
        "sh -c 'seq 3000; seq -f \"case_%g FAILED\" {cases}; echo case_1 FAILED; seq 3000; exit 1'"
    )
}

#[test]
fn a_whole_roster_says_all_shown() {
    let sandbox = sandbox();
    let ran = sandbox.sh(&format!("brun {}", failing(14)));
    ran.exits(1).bounded().says("14 distinct, all shown").says(":case_14 FAILED");
    assert!(ran.notices("narrow").is_empty());
    let failures = json!({"distinct": 14, "shown": 14, "exact": true});
    assert_eq!(sandbox.sh(&format!("brun --json {}", failing(14))).json()["failures"], failures);
    let piped = sandbox.sh(&format!("{} | bread --errors --json", failing(14)));
    assert_eq!(piped.json()["failures"], failures);
}

#[test]
fn a_cut_roster_gives_both_numbers_and_a_listing_of_all() {
    let sandbox = sandbox();
    let ran = sandbox.sh(&format!("brun {}", failing(900)));
    ran.exits(1).bounded().says(":case_1 FAILED").says(":case_10 FAILED");
    let shown =
        ran.out.lines().filter(|line| line.ends_with("FAILED") && !line.starts_with("3901:"));
    ran.says(&format!("900 distinct, {} shown", shown.count()));
    assert!(!ran.all().contains("all shown"));

    let listing = ran.out.lines().find_map(|line| line.strip_prefix("[narrow] ")).unwrap();
    assert!(listing.starts_with("bread --errors --summary "), "{listing}");
    let rows: String = sandbox.pages(listing).iter().map(|page| page.data()).collect();
    let rest: String = (2..=900).map(|n| format!("{}:case_{n} FAILED\n", 3000 + n)).collect();
    assert_eq!(rows, format!("3001:[2 times] case_1 FAILED\n{rest}"));
}

#[test]
fn a_report_that_found_no_failure_does_not_claim_all() {
    let ran = sandbox().sh("brun sh -c 'seq 9000; exit 1'");
    assert!(!ran.exits(1).says("failures: 0 distinct").all().contains("all shown"));
}

#[test]
fn all_shown_is_not_said_while_likely_errors_are_left_out() {
    let sandbox = sandbox();
    let words = ["disk", "port", "host", "user", "lock", "pool", "page", "zone", "unit", "node"];
    let complaint = |word| format!("  {word}.c:3 has a {word} error {}\n", "and so on ".repeat(9));
    sandbox.write(
        "log",
        format!("{}sums FAILED\n{}", numbers(1..=3000), words.map(complaint).concat()),
    );
    let ran = sandbox.sh("brun --max-bytes 700 sh -c 'cat log; exit 1'");
    ran.says("sums FAILED").says("at least 1 distinct, 1 shown; line ");
    assert!(!ran.all().contains("all shown"));
}

#[test]
fn a_listed_failure_has_the_line_that_gives_its_place() {
    let sandbox = sandbox();
    sandbox.write("log", "error: bad\n --> a.rs:1:1\n\n/b.js\n  2:1  error  bad\n");
    let ran = sandbox.sh("bread --errors --summary log");
    assert_eq!(ran.data(), "1:error: bad ⏎ --> a.rs:1:1\n5:  2:1  error  bad ⏎ /b.js\n");
}
