use bounded_failure::{Budget, Focus};
use proptest::prelude::*;

use crate::report::{digest, select};

fn log() -> impl Strategy<Value = Vec<u8>> {
    let tokens = vec![
        "\n",
        "\n",
        "\n",
        "\n  ",
        "error:",
        "warning: ",
        "a.c:1:",
        "at ",
        ":\n",
        "| ",
        "1) ",
        "é",
        "$ ",
        "exit code 1",
        "'",
        "10:00:00 ",
        "0 failed",
        "#",
        "✗ ",
        "\t",
    ];
    let token = prop_oneof![
        60 => prop::sample::select(tokens).prop_map(|token| token.as_bytes().to_vec()),
        20 => prop::collection::vec(any::<u8>(), 0..6),
        1 => (0..3000usize).prop_map(|length| vec![b'x'; length]),
    ];
    prop::collection::vec(token, 0..600).prop_map(|tokens| tokens.concat())
}

proptest! {
    #![proptest_config(bounded_testing::seeded(256))]

    #[test]
    fn any_log_gives_a_true_report_within_any_budget(
        log in log(),
        push_bytes in 1..200usize,
        focus in prop_oneof![
            Just(Focus::Failure),
            Just(Focus::Success),
            (1..99u64).prop_map(Focus::Tail),
        ],
        bytes in prop_oneof![100..400usize, 400..9000usize, Just(usize::MAX)],
        lines in prop_oneof![2..20usize, Just(500), Just(usize::MAX)],
    ) {
        let budget = Budget { bytes, lines };
        let (whole, cut) = (digest(&log, usize::MAX), digest(&log, push_bytes));
        prop_assert_eq!(select(&whole, &log, focus, budget), select(&cut, &log, focus, budget));
    }
}
