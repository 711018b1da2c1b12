//! A launch inside a job object.
