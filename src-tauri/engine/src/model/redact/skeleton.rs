//! What stays of a text however it is escaped.
//!
//! URLs, JSON, HTML, shells and `repr` all rewrite punctuation and what is not ASCII, each in its own way, and leave
//! letters and digits alone. Comparing only those finds a secret under any of them, nested or wrapped over lines.

/// The ASCII letters and digits of `text` that are no part of an escape, each with its offset.
pub(super) fn of(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let bytes = text.as_bytes();
    let mut next = 0;
    std::iter::from_fn(move || {
        loop {
            let (at, byte) = (next, *bytes.get(next)?);
            let after = &bytes[at + 1..];
            next += 1 + match byte {
                b'%' => percent_escape(after),
                b'\\' => backslash_escape(after),
                b'&' => entity(after),
                _ => 0,
            };
            if byte.is_ascii_alphanumeric() {
                return Some((at, byte));
            }
        }
    })
}

fn starts_with_hex(bytes: &[u8], count: usize) -> bool {
    bytes.get(..count).is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit))
}

/// `%26`, or `%2526` where it was encoded twice.
fn percent_escape(after: &[u8]) -> usize {
    let mut length = 0;
    while starts_with_hex(&after[length..], 2) && (length == 0 || after[..length].ends_with(b"25")) {
        length += 2;
    }
    length
}

fn backslash_escape(after: &[u8]) -> usize {
    match after {
        [b'x', rest @ ..] if starts_with_hex(rest, 2) => 3,
        [b'u', rest @ ..] if starts_with_hex(rest, 4) => 5,
        [b'U', rest @ ..] if starts_with_hex(rest, 8) => 9,
        [b'u', b'{', rest @ ..] => 2 + rest.iter().take(6).take_while(|digit| digit.is_ascii_hexdigit()).count(),
        [b'0'..=b'3', b'0'..=b'7', b'0'..=b'7', ..] => 3,
        [b'n' | b'r' | b't', ..] => 1,
        _ => 0,
    }
}

/// `&amp;` or `&#x27;`.
fn entity(after: &[u8]) -> usize {
    const LONGEST: usize = 8;
    let name = after.iter().take(LONGEST).take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'#').count();
    if after.get(name) == Some(&b';') { name } else { 0 }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_escaping_leaves_the_same() {
        for text in [
            "a'b é&c",
            "a%27b+%C3%A9%26c",
            "a%2527b%2520%25C3%25A9%2526c",
            r"a\'b \xc3\xa9\u0026c",
            r"a'\''b \303\251\\u0026c",
            r"a'b\n\u{e9}&c",
            "a&#x27;b &eacute;&amp;c",
        ] {
            assert_eq!(Vec::from_iter(super::of(text).map(|(_, letter)| letter)), b"abc", "{text}");
        }
    }
}
