use super::pinned;
use crate::support::Sandbox;

pinned!("brun", Sandbox::new(), {
    success: "brun % seq 16",
    failure: "brun % sh -c 'seq 8; echo \"a.c:3:1: error: no such type\"; seq 8; exit 3'",
    matching_lines: "brun % --match 1 seq 50",
    tail: "brun % --tail 14 seq 50",
    missing_command: "brun % no-such-command",
});
