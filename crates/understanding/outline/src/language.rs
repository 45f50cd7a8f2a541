//! Which language a file is written in.

/// A language whose definitions can be found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    C,
    Cpp,
    Rust,
    Python,
    JavaScript,
    TypeScript,
    Go,
    Java,
    Ruby,
    Markdown,
}

impl Language {
    /// By the extension, in any letter case.
    pub fn of_path(path: &[u8]) -> Option<Language> {
        let file = path.rsplit(|&byte| byte == b'/').next()?;
        let Some(dot) = file.iter().rposition(|&byte| byte == b'.') else {
            return matches!(file, b"Rakefile" | b"Gemfile").then_some(Self::Ruby);
        };
        let extension = &file[dot + 1..];
        let mut buffer = [0; "markdown".len()];
        let lower = buffer.get_mut(..extension.len())?;
        lower.copy_from_slice(extension);
        lower.make_ascii_lowercase();
        Self::of_extension(lower)
    }

    /// By its name or one of its extensions, in any letter case.
    pub fn named(name: &str) -> Option<Language> {
        match name.to_ascii_lowercase().as_str() {
            "rust" => Some(Self::Rust),
            "python" => Some(Self::Python),
            "javascript" => Some(Self::JavaScript),
            "typescript" => Some(Self::TypeScript),
            "golang" => Some(Self::Go),
            "ruby" => Some(Self::Ruby),
            other => Self::of_extension(other.as_bytes()),
        }
    }

    /// By the interpreter that a `#!` line names, directly or through `env`.
    pub fn of_shebang(first_line: &[u8]) -> Option<Language> {
        let line = first_line.strip_prefix(b"#!")?.split(|&byte| byte == b'\n').next()?;
        let interpreter = std::str::from_utf8(line)
            .ok()?
            .split_ascii_whitespace()
            .filter(|word| !word.starts_with('-') && !word.contains('='))
            .filter_map(|word| word.rsplit('/').next())
            .find(|program| *program != "env")?;
        match interpreter.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
            "python" | "pypy" | "uv" => Some(Self::Python),
            "node" | "nodejs" => Some(Self::JavaScript),
            "deno" | "bun" | "tsx" | "ts-node" => Some(Self::TypeScript),
            "ruby" | "jruby" => Some(Self::Ruby),
            _ => None,
        }
    }

    /// The name that people know it by.
    pub fn name(self) -> &'static str {
        match self {
            Self::C => "C",
            Self::Cpp => "C++",
            Self::Rust => "Rust",
            Self::Python => "Python",
            Self::JavaScript => "JavaScript",
            Self::TypeScript => "TypeScript",
            Self::Go => "Go",
            Self::Java => "Java",
            Self::Ruby => "Ruby",
            Self::Markdown => "Markdown",
        }
    }

    /// C and C++ are read alike, because a `.h` file may be either.
    pub(crate) fn is_c(self) -> bool {
        matches!(self, Self::C | Self::Cpp)
    }

    /// Whether `word` cannot be a name, so that its many lines need no look for a definition.
    pub fn reserves(self, word: &[u8]) -> bool {
        match word {
            b"if" | b"else" | b"return" => true,
            b"break" | b"case" | b"char" | b"const" | b"enum" | b"for" | b"goto" | b"int"
            | b"long" | b"sizeof" | b"static" | b"struct" | b"union" | b"unsigned" | b"void"
            | b"while" => self.is_c(),
            _ => false,
        }
    }

    /// JavaScript and TypeScript are read alike, because `.js` files carry type annotations too.
    pub(crate) fn is_script(self) -> bool {
        matches!(self, Self::JavaScript | Self::TypeScript)
    }

    fn of_extension(lower: &[u8]) -> Option<Language> {
        Some(match lower {
            b"c" | b"h" => Self::C,
            b"cc" | b"cpp" | b"cxx" | b"c++" | b"hh" | b"hpp" | b"hxx" | b"h++" | b"tcc"
            | b"ipp" | b"inl" | b"cu" | b"cuh" => Self::Cpp,
            b"rs" => Self::Rust,
            b"py" | b"pyi" | b"pyw" => Self::Python,
            b"js" | b"mjs" | b"cjs" | b"jsx" => Self::JavaScript,
            b"ts" | b"mts" | b"cts" | b"tsx" => Self::TypeScript,
            b"go" => Self::Go,
            b"java" => Self::Java,
            b"rb" | b"rake" | b"gemspec" => Self::Ruby,
            b"md" | b"markdown" | b"mdx" => Self::Markdown,
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Language;

    #[test]
    fn only_the_extension_of_the_file_itself_counts() {
        assert_eq!(Language::of_path(b"docs/README.MarkDown"), Some(Language::Markdown));
        assert_eq!(Language::of_path(b"\xff/types.d.ts"), Some(Language::TypeScript));
        assert_eq!(Language::of_path(b"three.js/LICENSE"), None);
        assert_eq!(Language::of_path(b"go"), None);
        assert_eq!(Language::of_path(b"a.properties"), None);
    }

    #[test]
    fn names_and_extensions_both_name_a_language() {
        assert_eq!(Language::named("C++"), Some(Language::Cpp));
        assert_eq!(Language::named("py"), Language::named("Python"));
        assert_eq!(Language::named("log"), None);
    }

    #[test]
    fn a_shebang_is_read_past_env_and_versions() {
        let of = |line: &str| Language::of_shebang(line.as_bytes());
        assert_eq!(of("#!/usr/bin/env -S A=1 python3.12 -u\r\n"), Some(Language::Python));
        assert_eq!(of("#! /usr/bin/node"), Some(Language::JavaScript));
        assert_eq!(of("#!/bin/sh python"), None);
    }
}
