//! How the names of programs, variables and keys are read, the same way in every stage.

/// What a shell takes for the name of a variable.
pub(crate) fn is_variable_name(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// The name of a flag, a header, a tool or a line of an env file.
pub(crate) fn is_plain_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c))
}

/// The name and the value in a shell's `NAME=value`.
pub(crate) fn assignment(word: &str) -> Option<(&str, &str)> {
    word.split_once('=').filter(|(name, _)| is_variable_name(name))
}

/// In lower case: `getAPIKey2`, `--get-api-key` and `GET_API_KEY` all give `get api key`.
pub(crate) fn words_of(name: &str) -> String {
    let bytes = name.as_bytes();
    let is_lower = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_lowercase);
    let mut words = String::with_capacity(name.len() + 2);
    for (at, byte) in bytes.iter().enumerate() {
        if byte.is_ascii_uppercase() && (is_lower(at.wrapping_sub(1)) || is_lower(at + 1)) {
            words.push(' ');
        }
        words.push(if byte.is_ascii_alphabetic() { char::from(byte.to_ascii_lowercase()) } else { ' ' });
    }
    words
}

/// The last part of a path of any system.
pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// A command's file name in lower case, without a Windows extension.
pub(crate) fn program_stem(command: &str) -> String {
    without_extension(file_name(command).to_lowercase(), &["exe", "cmd", "bat", "ps1"])
}

/// The same, and without a script's extension or Python's version: `C:\Python\Python3.12.exe` is `python`.
pub(crate) fn program_name(command: &str) -> String {
    let name = without_extension(program_stem(command), &["js", "mjs", "cjs", "py"]);
    let is_python = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') == "python";
    if is_python { "python".to_owned() } else { name }
}

fn without_extension(mut name: String, extensions: &[&str]) -> String {
    if let Some(dot) = name.rfind('.').filter(|dot| extensions.contains(&&name[dot + 1..])) {
        name.truncate(dot);
    }
    name
}

/// A server's or a tool's name as clients give it to a model, which allows only letters, digits, `_` and `-`.
pub(crate) fn model_name(name: &str) -> String {
    let is_allowed = |unit: &u8| unit.is_ascii_alphanumeric() || *unit == b'-';
    name.encode_utf16().map(|unit| u8::try_from(unit).ok().filter(is_allowed).map_or('_', char::from)).collect()
}

/// `*` in the pattern stands for any text, and `?` for one character.
pub(crate) fn fits_wildcards(pattern: &str, text: &str) -> bool {
    wildmatch::WildMatch::new(pattern).matches(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_has_the_same_words_in_every_style() {
        for name in ["getAPIKey2", "--get-api-key", "GET_API_KEY", "Get.Api.Key"] {
            assert_eq!(Vec::from_iter(words_of(name).split_whitespace()), ["get", "api", "key"], "{name}");
        }
    }

    #[test]
    fn a_program_has_one_name_however_it_is_installed() {
        let commands = [r"C:\Python\Python3.12.exe", "/usr/bin/python3", "NPX.CMD", "lib/npx-cli.js", "web3", "a.b"];
        assert_eq!(commands.map(program_name), ["python", "python", "npx", "npx-cli", "web3", "a.b"]);
        assert_eq!(program_stem("lib/npx-cli.js"), "npx-cli.js");
    }
}
