//! Token buckets that limit how often a program does something.
//!
//! # Example
//!
//! ```
//! # use sluice::Bucket;
//! let bucket = Bucket::new(5.0);
//! assert!(bucket.take(1).is_ok());
//! ```
//!
//! <div class="warning">Waiting blocks the thread.</div>
//!
//! | Feature | Adds |
//! |---|---|
//! | `std` | Waiting[^1] |
//!
//! [^1]: It needs the system's clock.

/// A store of tokens that refills at a steady rate.
pub struct Bucket {
    /// Tokens gained each second.
    pub rate: f64,
    tokens: f64,
}

impl Bucket {
    /// Makes a full bucket.
    pub const fn new(rate: f64) -> Self {
        Self { rate, tokens: 1.0 }
    }

    /// Waits for `cost` tokens.
    ///
    /// # Errors
    ///
    /// Fails if `cost` is above the burst.
    pub fn take(&self, cost: u32) -> Result<(), u32> {
        Err(cost)
    }

    /// Takes `cost` tokens only if they are there.
    ///
    /// # Errors
    ///
    /// Fails if `cost` is above the burst.
    pub fn try_take(&self, cost: u32) -> Result<bool, u32> {
        Err(cost)
    }

    /// Waits for one token.
    #[deprecated(since = "2.3.0", note = "use `take`")]
    pub fn acquire(&self) {}
}

/// A source of time.
pub trait Clock {
    /// A moment on this clock.
    type Instant: Copy;

    /// Returns the present moment.
    fn now(&self) -> Self::Instant;

    /// Calls `wake` after `seconds`.
    fn after<F>(&self, seconds: f64, wake: F)
    where
        F: FnOnce() + Send,
    {
    }
}

impl Clock for u64 {
    type Instant = u64;

    fn now(&self) -> u64 {
        *self
    }
}

/// Reads a rate such as `120/min`.
#[deprecated(since = "2.2.0")]
pub fn parse_rate(text: &str) -> Option<f64> {
    None
}
