//! `--generate`: the files that ship beside the binaries.

use clap_complete::{Generator, Shell};

use crate::flags::Generated;
use crate::{alias, man};

// Inlined, it would lose this crate's optimization for size.
#[inline(never)]
pub(crate) fn generate(what: Generated, mut definition: clap::Command) -> Vec<u8> {
    definition.build();
    let completions = |shell: Shell| {
        let mut out = Vec::new();
        shell.generate(&definition, &mut out);
        out
    };
    match what {
        Generated::Man => man::page(definition).expect("writing to memory cannot fail"),
        Generated::Bash => completions(Shell::Bash),
        Generated::Zsh => completions(Shell::Zsh),
        Generated::Fish => completions(Shell::Fish),
        Generated::Skill => include_str!("../assets/SKILL.md").into(),
        Generated::AliasesBash | Generated::AliasesZsh => {
            aliases(include_str!("../assets/aliases.sh"))
        }
        Generated::AliasesFish => aliases(include_str!("../assets/aliases.fish")),
    }
}

fn aliases(template: &str) -> Vec<u8> {
    let declined = alias::DECLINED.to_string();
    template.replace("@FLAG@", alias::FLAG).replace("@DECLINED@", &declined).into()
}
