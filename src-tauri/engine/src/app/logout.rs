//! Revokes and forgets Trilight's own sign-in to a server.

use std::io;

use super::error::Error;
use super::handle::App;
use super::survey;
use crate::engine::Server;
use crate::model::{Environment, Identity, Query, Revocation};
use crate::stages::probe::{self, Slot};

impl App {
    /// One outcome for each sign-in: that of the server's address, and any made for an address that it had before.
    pub async fn logout(&self, server: &Server) -> io::Result<Vec<Revocation>> {
        let present = server.remote().and_then(Slot::of).filter(Slot::is_filled);
        let mut slots = self.sign_ins_made_for(|id| id == server.id);
        slots.extend(present.filter(|slot| !slots.contains(slot)));
        // An entry that is not approved has no say in where tokens travel.
        let remote = server.remote().filter(|_| server.hold.is_none());
        end(&slots, remote.map_or(&self.machine().env, |remote| &remote.env)).await
    }

    /// For every server with this name or id, even one whose entry has since been removed.
    pub async fn logout_named(&self, query: &Query, name: &str) -> Result<io::Result<Vec<Revocation>>, Error> {
        let is_named = |id: &str| {
            Identity::read_id(id).is_some_and(|(client, own_name)| {
                (id == name || own_name == name) && query.client.is_none_or(|wanted| wanted == client)
            })
        };
        let servers = match survey::read(&self.engine, query).named(&[name.to_owned()]) {
            Err(unknown) if self.sign_ins_made_for(is_named).is_empty() => return Err(unknown.into()),
            found => found.unwrap_or_default(),
        };
        let ending = async {
            let mut outcomes = Vec::new();
            for server in &servers {
                outcomes.extend(self.logout(server).await?);
            }
            if servers.is_empty() {
                outcomes = end(&self.sign_ins_made_for(is_named), &self.machine().env).await?;
            }
            Ok(outcomes)
        };
        Ok(ending.await)
    }

    fn sign_ins_made_for(&self, is_meant: impl Fn(&str) -> bool) -> Vec<Slot> {
        let all = Slot::all(&self.machine().sign_in_folder()).into_iter();
        all.filter(|(id, _)| is_meant(id)).map(|(_, slot)| slot).collect()
    }
}

async fn end(slots: &[Slot], env: &Environment) -> io::Result<Vec<Revocation>> {
    let mut outcomes = Vec::new();
    for slot in slots {
        outcomes.push(probe::logout(slot, env).await?);
    }
    Ok(outcomes)
}

pub(super) fn is_signed_in(server: &Server) -> bool {
    server.remote().and_then(Slot::of).is_some_and(|slot| slot.is_filled())
}
