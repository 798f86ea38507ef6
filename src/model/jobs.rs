//! Manifests of CI runs that have several jobs.

use super::{ErrorCategory, Manifest, Status};
use std::hash::BuildHasher;

impl Manifest {
    /// Creates the manifest of a run from the masked and sorted manifests of its jobs, which must not be empty.
    ///
    /// The result is that of the job that decides the run's status, plus the facts whose names only other jobs show.
    pub(crate) fn from_jobs(mut jobs: Vec<Manifest>) -> Manifest {
        if jobs.len() == 1 {
            return jobs.remove(0);
        }
        let mut run = Manifest { facts: Vec::new(), ..find_deciding_job(&jobs).clone() };
        let mut seen_names = foldhash::HashSet::default();
        for job in std::iter::once(find_deciding_job(&jobs)).chain(&jobs) {
            let same_name_groups = job.facts.chunk_by(|a, b| a.kind == b.kind && a.name == b.name);
            let new_groups = same_name_groups.filter(|facts| seen_names.insert((facts[0].kind, &facts[0].name)));
            run.facts.extend(new_groups.flatten().cloned());
        }
        drop(seen_names);
        run.sort();
        Manifest { jobs, ..run }
    }

    /// Hashes the name, the result and the facts of a job, without their locations.
    pub(crate) fn compute_job_hash(&self) -> u64 {
        let facts = self.facts.iter().chain(&self.generic_facts).map(|fact| (fact.kind, &fact.name, &fact.value));
        let error = self.failure.as_ref().map(|failure| &failure.text);
        let content = (&self.job, self.status as u8, error, facts.collect::<Vec<_>>());
        foldhash::quality::FixedState::default().hash_one(content)
    }

    /// Returns the manifest of each job, or only `self` if the log has a single job.
    pub(crate) fn get_jobs(&self) -> &[Manifest] {
        if self.jobs.is_empty() { std::slice::from_ref(self) } else { &self.jobs }
    }

    /// Returns the job that decides the status of this run.
    pub(crate) fn get_deciding_job(&self) -> &Manifest {
        find_deciding_job(self.get_jobs())
    }

    /// Orders jobs by how well they explain a run, the best first. A job that was canceled because another one failed
    /// has no error of its own.
    pub(crate) fn get_job_priority(&self) -> u8 {
        match (self.status, &self.failure) {
            (Status::Failure, Some(failure)) if failure.text.contains("was canceled") => 2,
            (Status::Failure, Some(failure)) if failure.problem != ErrorCategory::Wrapper => 0,
            (Status::Failure, _) => 1,
            (Status::Unknown, _) => 3,
            (Status::Success, _) => 4,
        }
    }
}

fn find_deciding_job(jobs: &[Manifest]) -> &Manifest {
    jobs.iter().min_by_key(|job| job.get_job_priority()).expect("a run has at least one job")
}
