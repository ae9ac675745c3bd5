//! What programs call.

mod search;
mod sweep;
mod watch;

pub use search::{Search, Shortest};
pub use sweep::{Sweep, SweptRow};
pub use watch::Event;
