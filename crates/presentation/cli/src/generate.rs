//! `--generate`: the files that ship beside the binaries.

use clap::ValueEnum;
use clap_complete::{Generator, Shell};

use crate::{Tool, man, stand_in};

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Generated {
    Man,
    Bash,
    Zsh,
    Fish,
    Skill,
    AliasesBash,
    AliasesZsh,
    AliasesFish,
}

pub(crate) fn generate<T: Tool>(what: Generated) -> Vec<u8> {
    let mut definition = T::command().bin_name(T::NAME);
    definition.build();
    let completions = |shell: Shell| {
        let mut out = Vec::new();
        shell.generate(&definition, &mut out);
        out
    };
    match what {
        Generated::Man => man::page(definition).into(),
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
    let declined = stand_in::DECLINED.to_string();
    template.replace("@FLAG@", stand_in::FLAG).replace("@DECLINED@", &declined).into()
}
