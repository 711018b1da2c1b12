//! Trilight's own OAuth sign-in. Only [`Login`] registers a client or involves a browser; a probe reads documents,
//! and uses and refreshes a sign-in that already exists.

mod bearer;
mod callback;
mod challenge;
mod discovery;
mod grant;
mod keychain;
mod login;
mod logout;
mod register;
mod store;

pub(super) use self::bearer::Bearer;
pub(super) use self::challenge::Challenge;
pub(super) use self::discovery::obstacle_to_clients;
pub use self::login::Login;
pub(crate) use self::logout::logout;
pub(crate) use self::store::Slot;
