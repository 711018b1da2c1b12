//! Makes readable text of a server's bytes, and shortens it without cutting through a secret.

use std::borrow::Cow;
use std::sync::LazyLock;

use encoding_rs::{BIG5, EUC_KR, Encoding, GBK, IBM866, SHIFT_JIS, UTF_16LE, WINDOWS_1252};

/// The code page of the user's own language, where it is one that a guess would miss.
static LOCAL_CODE_PAGE: LazyLock<Option<&Encoding>> = LazyLock::new(|| {
    let locale = sys_locale::get_locale()?.to_lowercase();
    let pages = [("ko", EUC_KR), ("zh-tw", BIG5), ("zh-hk", BIG5), ("zh-hant", BIG5), ("zh", GBK), ("ru", IBM866)];
    pages.into_iter().find(|(prefix, _)| locale.starts_with(prefix)).map(|(_, page)| page)
});

/// One line, in UTF-8 or in a Windows code page.
pub(crate) fn decode_line(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return Cow::Borrowed(text);
    }
    // UTF-8 with a stray byte: another code page rarely forms two long sequences by chance.
    let long_sequences = bytes.utf8_chunks().flat_map(|chunk| chunk.valid().chars()).filter(|c| c.len_utf8() > 2);
    let stray_bytes = bytes.utf8_chunks().map(|chunk| chunk.invalid().len()).sum::<usize>();
    if long_sequences.count() > stray_bytes.max(1) {
        return String::from_utf8_lossy(bytes);
    }
    let strictly = |page: &'static Encoding| page.decode_without_bom_handling_and_without_replacement(bytes);
    // Read as cp932, Chinese turns into half-width kana, and a Western accent into one lone kanji.
    let is_japanese = |text: &Cow<'_, str>| {
        let half_width = text.chars().filter(|c| ('\u{ff61}'..='\u{ff9f}').contains(c)).count();
        let kana = text.chars().any(|c| ('\u{3041}'..='\u{30ff}').contains(&c));
        kana || (half_width == 0 && has_wide_word(text))
    };
    LOCAL_CODE_PAGE
        .and_then(strictly)
        .or_else(|| strictly(SHIFT_JIS).filter(is_japanese))
        .or_else(|| strictly(GBK).filter(|text| has_wide_word(text)))
        .unwrap_or_else(|| WINDOWS_1252.decode_without_bom_handling(bytes).0)
}

/// Line by line, since a Windows program may mix its own UTF-8 with the system's messages in a code page.
pub(crate) fn decode_lines(bytes: &[u8]) -> String {
    bytes.split_inclusive(|byte| *byte == b'\n').map(decode_line).collect()
}

fn has_wide_word(text: &str) -> bool {
    text.chars().zip(text.chars().skip(1)).any(|(one, next)| !one.is_ascii() && !next.is_ascii())
}

/// `bytes` as UTF-8, if they are the UTF-16 that PowerShell and `wsl.exe` write.
pub(crate) fn from_utf16(bytes: &[u8]) -> Option<String> {
    if !bytes.contains(&0) {
        return None;
    }
    let units = || bytes.chunks_exact(2);
    let ascii_units = units().filter(|unit| unit[0] != 0 && unit[1] == 0).count();
    let narrow_line = bytes.split(|byte| *byte == 0).next().is_some_and(|start| {
        start.split_last().is_some_and(|(_, start)| start.contains(&b'\n') && str::from_utf8(start).is_ok())
    });
    let wide = units().any(|unit| unit == b"\n\0") || ascii_units * 4 >= bytes.len();
    (bytes.starts_with(b"\xff\xfe") || (wide && !narrow_line))
        .then(|| UTF_16LE.decode_with_bom_removal(&bytes[..bytes.len() & !1]).0.into_owned())
}

/// At most `limit` bytes of `text`, and an ellipsis. It ends at whitespace, since the redactor knows a secret only whole.
pub(crate) fn clip(text: &str, limit: usize) -> String {
    if text.len() <= limit {
        return text.to_owned();
    }
    let start = &text[..text.floor_char_boundary(limit)];
    format!("{} …", start.rfind(char::is_whitespace).map_or("", |space| &start[..space])).trim_start().to_owned()
}

/// JSON on one line, with the spaces that `clip` needs.
pub(crate) fn clip_json(value: &serde_json::Value, limit: usize) -> String {
    let mut start = vec![0; limit * 8];
    let mut space = start.as_mut_slice();
    let whole = serde_json::to_writer_pretty(&mut space, value).is_ok();
    let written = limit * 8 - space.len();
    let text = String::from_utf8_lossy(&start[..written]).lines().map(str::trim_start).collect::<Vec<_>>().join(" ");
    clip(&text, if whole { limit } else { limit.min(text.len().saturating_sub(1)) })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn code_pages_are_told_apart() {
        let samples = [
            (SHIFT_JIS, "'uvx' は、内部コマンドまたは外部コマンド、"),
            (SHIFT_JIS, "接続失敗: 10061"),
            (GBK, "'uvx' 不是内部或外部命令，也不是可运行的程序"),
            (GBK, "[WinError 2] 系统找不到指定的文件。"),
            (WINDOWS_1252, "Le fichier spécifié est introuvable"),
        ];
        for (page, text) in samples {
            assert_eq!(decode_line(&page.encode(text).0), text);
        }
    }

    #[test]
    fn a_stray_byte_does_not_garble_utf8() {
        assert_eq!(decode_line(&["設定がない".as_bytes(), b"\xff"].concat()), "設定がない\u{fffd}");
    }

    #[test]
    fn utf16_is_known_without_its_mark() {
        let text = "指定された名前のディストリビューションは上にありません。\r\n";
        let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(from_utf16(&bytes).as_deref(), Some(text));
        assert_eq!(from_utf16(b"one\ntwo\0three\n"), None);
    }

    #[test]
    fn a_cut_never_leaves_part_of_a_word() {
        assert_eq!(clip("key is abcdef123456", 12), "key is …");
        assert_eq!(clip("abcdef123456", 6), "…");
        assert_eq!(clip("鍵 abcdef", 2), "…");
        assert_eq!(clip_json(&json!({ "a": 1, "key": "abcdef123456" }), 22), r#"{ "a": 1, "key": …"#);
        assert_eq!(clip_json(&json!({ "key": "x".repeat(900) }), 40), r#"{ "key": …"#);
    }
}
