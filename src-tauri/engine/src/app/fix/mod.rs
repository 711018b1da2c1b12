//! Probes, offers a repair for each finding that has one, and applies those that get a yes.

mod attempt;
mod outcome;
mod request;
mod session;

pub use self::attempt::Attempt;
pub use self::outcome::Fixed;
pub use self::request::{Dialogue, FixRequest};
use self::session::Session;
use super::error::Error;
use super::handle::App;
use super::repair::Repairer;
use super::survey;
use crate::model::Query;

impl App {
    /// For a door that shows a repair in one request and applies it in another.
    pub fn repairer(&self, query: Query) -> Repairer {
        Repairer::new(self.engine.clone(), query)
    }

    /// Goes on until nothing is left to offer.
    pub async fn fix<D: Dialogue>(&self, request: &FixRequest, dialogue: &D) -> Result<Fixed, D::Error> {
        let mut survey = survey::read_and_record(&self.engine, &request.query);
        survey.named(&request.names).map_err(Error::from)?;
        let mut session = Session::new(&self.engine, request, dialogue);
        // A repair can uncover the next fault, or mend other servers too, so each is followed by a fresh look.
        while session.round(&survey).await? {
            survey = survey::read_and_record(&self.engine, &request.query);
        }
        let fixed = session.finish(self, survey);
        match &request.id {
            Some(id) if fixed.attempts.is_empty() => Err(Error::UnknownRepair(id.clone()).into()),
            _ => Ok(fixed),
        }
    }
}
