//! Finds the servers and checks their configuration, and launches none.

use super::error::Error;
use super::handle::App;
use super::results::Results;
use super::survey;
use crate::model::Query;

impl App {
    /// The servers with these names or ids, or all of them if none is given.
    pub fn list(&self, query: &Query, names: &[String]) -> Result<Results, Error> {
        let mut survey = survey::read_and_record(&self.engine, query);
        survey.narrow_to(names)?;
        Ok(Results::unprobed(survey))
    }
}
