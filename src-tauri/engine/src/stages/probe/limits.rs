//! How much of a server's output a probe takes. Each limit stands well above real use.

use crate::model::{Bound, Breakdown};

const MIB: usize = 1 << 20;

/// One message, in bytes.
pub(crate) const MESSAGE_BYTES: usize = 16 * MIB;
/// The JSON values of one message, and of the whole tool list. A parsed value costs far more memory than its text.
pub(crate) const MESSAGE_VALUES: usize = 500_000;
pub(crate) const TOOLS: usize = 10_000;
/// All pages of the tool list together.
pub(crate) const LIST_BYTES: usize = 32 * MIB;
pub(crate) const PAGES: usize = 1_000;
/// Output that answers nothing: stray lines, notifications, a server's own requests.
pub(crate) const NOISE_BYTES: usize = 32 * MIB;
const NOISE_ITEMS: usize = 100_000;
/// Kept of the start of stderr, and as much again of its end.
pub(crate) const KEPT_BYTES: usize = 32 * 1024;

/// Counts output that answers nothing.
#[derive(Default)]
pub(super) struct NoiseMeter {
    items: usize,
    bytes: usize,
}

impl NoiseMeter {
    pub fn add(&mut self, bytes: usize) -> Result<(), Breakdown> {
        self.items += 1;
        self.bytes += bytes;
        if self.items > NOISE_ITEMS || self.bytes > NOISE_BYTES {
            return Err(Breakdown::LimitExceeded(Bound::Noise));
        }
        Ok(())
    }
}
