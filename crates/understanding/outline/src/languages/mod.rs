//! The table of languages. A new language is one module here and one row.

mod c;
mod csharp;
mod defaults;
mod go;
mod indented;
mod java;
mod javascript;
mod kotlin;
mod markdown;
mod php;
mod python;
mod ruby;
mod rust;
mod shell;
mod swift;

use std::fmt;
use std::sync::LazyLock;

use bounded_base::hash::Map;

use crate::rules::Rules;
use crate::text::is_listed;

/// A name, extensions and whole file names, the programs of a `#!` line, and the rules.
struct Row(&'static str, &'static str, &'static str, &'static Rules);

/// Of two rows with one name, `--as` takes the first.
static TABLE: &[Row] = &[
    Row("other code", OTHER_CODE, "perl lua fish awk tclsh Rscript", &indented::RULES),
    Row("C", ".c .h", "", &c::RULES),
    Row("C++", ".cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .tcc .ipp .inl .cu .cuh", "", &c::RULES),
    Row("C#", ".cs .csx .csharp", "", &csharp::RULES),
    Row("Go", ".go .golang", "", &go::RULES),
    Row("Java", ".java", "", &java::RULES),
    Row("JavaScript", ".js .mjs .cjs .jsx", "node nodejs", &javascript::RULES_WITH_JSX),
    Row("Kotlin", ".kt .kts", "kotlin", &kotlin::RULES),
    Row("Markdown", ".md .markdown .mdx", "", &markdown::RULES),
    Row("PHP", ".php .phtml", "php", &php::RULES),
    Row("Python", ".py .pyi .pyw", "python pypy uv", &python::RULES),
    Row("Ruby", ".rb .rake .gemspec Rakefile Gemfile", "ruby jruby", &ruby::RULES),
    Row("Rust", ".rs", "", &rust::RULES),
    Row(
        "shell",
        ".sh .bash .zsh .ksh .bats .bashrc .bash_profile .zshrc .profile",
        "sh bash dash ash ksh mksh zsh bats",
        &shell::RULES,
    ),
    Row("Swift", ".swift", "swift", &swift::RULES),
    Row("TypeScript", ".tsx", "", &javascript::RULES_WITH_JSX),
    Row("TypeScript", ".ts .mts .cts", "deno bun tsx ts-node", &javascript::RULES),
];

/// Source files that have no rules of their own, and go by indentation.
const OTHER_CODE: &str = ".ada .adb .ads .astro .awk .bzl .clj .cljs .cr .dart .el .elm .erl .ex .exs .f90 .fish .fs .gd .gradle .graphql .groovy .hs .jl .lisp .lua .m .ml .mm .nim .nix .pas .pl .pm .proto .ps1 .pyx .r .rkt .scala .scm .sol .sv .svelte .tcl .vb .vim .vue .zig";

/// The language of each extension and file name. A search asks this of every file.
static BY_FILE: LazyLock<Map<&[u8], Language>> = LazyLock::new(|| {
    let names = |language: Language| {
        language.row().1.split(' ').map(move |name| (name.as_bytes(), language))
    };
    Language::all().flat_map(names).collect()
});

/// A language whose definitions can be found.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Language(u8);

impl Language {
    /// Any language without rules of its own. Its blocks are told from indentation.
    pub const OTHER: Self = Self(0);

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..TABLE.len() as u8).map(Self)
    }

    /// By the extension, in any letter case, or by a name such as `Rakefile`.
    pub fn of_path(path: &[u8]) -> Option<Self> {
        let file = path.rsplit(|&byte| byte == b'/').next()?;
        let Some(dot) = file.iter().rposition(|&byte| byte == b'.') else {
            return BY_FILE.get(file).copied();
        };
        let mut buffer = [0; 16];
        let lower = buffer.get_mut(..file.len() - dot)?;
        lower.copy_from_slice(&file[dot..]);
        lower.make_ascii_lowercase();
        BY_FILE.get(&*lower).copied()
    }

    /// By its name or one of its extensions, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::all()
            .find(|language| language.name().eq_ignore_ascii_case(name))
            .or_else(|| Self::of_path(format!(".{name}").as_bytes()))
    }

    /// By the interpreter that a `#!` line at the start of `text` names, directly or through `env`.
    pub fn of_shebang(text: &[u8]) -> Option<Self> {
        let line = text.strip_prefix(b"#!")?.split(|&byte| byte == b'\n').next()?;
        let program = std::str::from_utf8(line)
            .ok()?
            .split_ascii_whitespace()
            .filter(|word| !word.starts_with('-') && !word.contains('='))
            .filter_map(|word| word.rsplit('/').next())
            .find(|program| *program != "env")?
            .trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        Self::all()
            .find(|language| !program.is_empty() && is_listed(program.as_bytes(), language.row().2))
    }

    /// By the file's name, or failing that by the start of its text.
    pub fn of_file(path: &[u8], text: &[u8]) -> Option<Self> {
        Self::of_path(path).or_else(|| Self::of_shebang(text))
    }

    /// The name that people know it by.
    pub fn name(self) -> &'static str {
        self.row().0
    }

    /// Whether its files are documents with sections, and not code.
    pub fn is_prose(self) -> bool {
        std::ptr::eq(self.rules(), &markdown::RULES)
    }

    /// Whether `word` cannot be a name, so that its many lines need no look for a definition.
    pub fn reserves(self, word: &[u8]) -> bool {
        ["if", "else", "return"]
            .iter()
            .chain(self.rules().reserved)
            .any(|each| each.as_bytes() == word)
    }

    pub(crate) fn rules(self) -> &'static Rules {
        self.row().3
    }

    fn row(self) -> &'static Row {
        &TABLE[usize::from(self.0)]
    }
}

impl fmt::Debug for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::Language;

    #[test]
    fn only_the_extension_of_the_file_itself_counts() {
        let of = |path: &[u8]| Language::of_path(path).map(Language::name);
        assert_eq!(of(b"docs/README.MarkDown"), Some("Markdown"));
        assert_eq!(of(b"\xff/types.d.ts"), Some("TypeScript"));
        assert_eq!(of(b"a/Rakefile"), Some("Ruby"));
        assert_eq!([of(b"three.js/LICENSE"), of(b"go"), of(b"a.properties")], [None; 3]);
    }

    #[test]
    fn names_and_extensions_both_name_a_language() {
        for (name, extension) in
            [("C++", "cpp"), ("Python", "py"), ("c#", "csharp"), ("shell", "bash")]
        {
            assert_eq!(Language::named(name).unwrap(), Language::named(extension).unwrap());
        }
        assert_eq!(Language::named("log"), None);
    }

    #[test]
    fn a_shebang_is_read_past_env_and_versions() {
        let of = |line: &str| Language::of_shebang(line.as_bytes()).map(Language::name);
        assert_eq!(of("#!/usr/bin/env -S A=1 python3.12 -u\r\n"), Some("Python"));
        assert_eq!(of("#! /usr/bin/node"), Some("JavaScript"));
        assert_eq!(of("#!/bin/sh python"), Some("shell"));
        assert_eq!(of("#!/usr/bin/make -f"), None);
    }
}
