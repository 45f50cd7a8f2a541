//! `--generate`: the files that come from the clap definitions.

use clap::ValueEnum;
use clap_complete::{Generator, Shell};

use crate::Tool;

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Generated {
    Man,
    Bash,
    Zsh,
    Fish,
}

pub(crate) fn generate<T: Tool>(what: Generated) -> Vec<u8> {
    let mut definition = T::command().bin_name(T::NAME);
    definition.build();
    let mut out = Vec::new();
    match what {
        Generated::Man => clap_mangen::Man::new(definition).render(&mut out).expect("memory"),
        Generated::Bash => Shell::Bash.generate(&definition, &mut out),
        Generated::Zsh => Shell::Zsh.generate(&definition, &mut out),
        Generated::Fish => Shell::Fish.generate(&definition, &mut out),
    }
    out
}
