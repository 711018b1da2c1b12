//! Turns a file's bytes into text and back without changing one of them.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Encoding {
    Utf8,
    Utf8Bom,
    /// What Windows PowerShell's `>` writes.
    Utf16 {
        big_endian: bool,
        bom: bool,
    },
}

pub(crate) struct Text {
    pub content: String,
    pub encoding: Encoding,
}

/// A byte that is not UTF-8, as in a comment saved as Shift_JIS, stands in the text as this private-use
/// character plus its value.
const STRAY_BYTES: u32 = 0x10_FE00;

fn stray_byte(character: char) -> Option<u8> {
    u32::from(character).checked_sub(STRAY_BYTES).and_then(|value| u8::try_from(value).ok())
}

impl Text {
    /// `None` unless encoding the result would give the same bytes.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let utf16 = |big_endian, bom| Encoding::Utf16 { big_endian, bom };
        let (encoding, body) = match bytes {
            [0xEF, 0xBB, 0xBF, body @ ..] => (Encoding::Utf8Bom, body),
            [0xFF, 0xFE, body @ ..] => (utf16(false, true), body),
            [0xFE, 0xFF, body @ ..] => (utf16(true, true), body),
            [1..=255, 0, ..] => (utf16(false, false), bytes),
            [0, 1..=255, ..] => (utf16(true, false), bytes),
            _ => (Encoding::Utf8, bytes),
        };
        let content = if let Encoding::Utf16 { big_endian, .. } = encoding {
            let unit = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
            char::decode_utf16(body.as_chunks().0.iter().copied().map(unit)).collect::<Result<_, _>>().ok()?
        } else {
            let mut content = String::with_capacity(body.len());
            for chunk in body.utf8_chunks() {
                content.push_str(chunk.valid());
                content
                    .extend(chunk.invalid().iter().filter_map(|&byte| char::from_u32(STRAY_BYTES + u32::from(byte))));
            }
            content
        };
        Some(Self { content, encoding }).filter(|text| text.encode() == bytes)
    }

    pub fn encode(&self) -> Vec<u8> {
        let marked = matches!(self.encoding, Encoding::Utf8Bom | Encoding::Utf16 { bom: true, .. });
        let mut bytes = Vec::with_capacity(self.content.len());
        for character in marked.then_some('\u{FEFF}').into_iter().chain(self.content.chars()) {
            if let Encoding::Utf16 { big_endian, .. } = self.encoding {
                let unit = if big_endian { u16::to_be_bytes } else { u16::to_le_bytes };
                bytes.extend(character.encode_utf16(&mut [0; 2]).iter().copied().flat_map(unit));
            } else if let Some(byte) = stray_byte(character) {
                bytes.push(byte);
            } else {
                bytes.extend(character.encode_utf8(&mut [0; 4]).as_bytes());
            }
        }
        bytes
    }
}
