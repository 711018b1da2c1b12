//! How a use case looks at the clients' files. Both functions block.

use super::repair;
use crate::engine::{Engine, Survey};
use crate::model::Query;

/// Stores nothing.
pub(super) fn read(engine: &Engine, query: &Query) -> Survey {
    let mut survey = engine.survey(query);
    for file in &mut survey.files {
        repair::notice_returned_faults(&engine.machine, file);
    }
    survey
}

/// Also keeps what was seen for the first time: an entry's new state, and the launch that a client's approval covers.
pub(super) fn read_and_record(engine: &Engine, query: &Query) -> Survey {
    let survey = read(engine, query);
    engine.record_survey(&survey);
    survey
}
