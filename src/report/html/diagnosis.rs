//! The HTML report of a single log.

use super::failure::FailureSection;
use super::{Fix, Page, render_prose};
use crate::report::diagnosis::SingleLog;
use crate::report::outline;
use askama::Template;
use std::fmt::{self, Display};

#[derive(Template)]
#[template(path = "diagnosis.html", config = "src/report/html/askama.toml")]
struct DiagnosisSection<'a> {
    log: SingleLog<'a>,
    failure: FailureSection<'a>,
}

pub fn render_diagnosis(log: SingleLog) -> impl Display {
    fmt::from_fn(move |formatter| {
        let diagnosis = &log.report.diagnosis;
        let failure =
            FailureSection { failure: diagnosis.failure.as_ref(), step: log.get_failing_step(), log_name: log.name };
        Page { title: &diagnosis.summary, sections: &[&DiagnosisSection { log, failure }] }.fmt(formatter)
    })
}
