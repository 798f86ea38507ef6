//! Finds the first bad release of a culprit by binary search.

use super::journal::{Purpose, TrialKey};
use super::resolver::InstallResult;
use super::search::ChangeSet;
use super::session::Session;
use super::{Event, VersionBoundary};
use crate::ecosystem::compare_versions;
use crate::installer::{InstallRequest, VersionRange};
use crate::model::{Change, Pair, normalize_package_name};
use crate::workflow::judge::JudgeResult;
use std::io::{self, ErrorKind};

impl Session<'_, '_> {
    /// Searches the releases between the good and bad values of `change`, with the rest of `failing_set` applied.
    /// The result is empty unless `change` is a version change of a package that envdiff installs.
    pub fn find_version_boundary(&mut self, change: &Change, failing_set: &ChangeSet) -> io::Result<VersionBoundary> {
        let endpoints = change.values().transpose().filter(|_| change.ecosystem.is_some());
        let Some((resolver, endpoints @ Pair { good, bad })) = self.resolver.as_ref().zip(endpoints) else {
            return Ok(VersionBoundary::default());
        };
        let is_upgrade = compare_versions(endpoints, change.ecosystem).is_lt();
        let (lower, upper) = if is_upgrade { (good, bad) } else { (bad, good) };
        let mut versions =
            match resolver.environment.list_versions(&change.name, VersionRange { lower, upper }, &self.options.runner)
            {
                Err(error) if error.kind() != ErrorKind::Interrupted => {
                    (self.options.on_event)(Event::VersionsUnavailable { name: &change.name, error: &error });
                    return Ok(VersionBoundary::default());
                }
                versions => versions?,
            };
        if !is_upgrade {
            versions.reverse();
        }
        let versions = [vec![good.to_owned()], versions, vec![bad.to_owned()]].concat();
        let (mut good_index, mut bad_index) = (0, versions.len() - 1);
        let mut untested_indexes: Vec<usize> = (1..bad_index).collect();
        while let Some(&index) = untested_indexes.get(untested_indexes.len() / 2) {
            let remaining_count = untested_indexes.len().ilog2() as usize;
            match self.test_version(change, &versions[index], failing_set, remaining_count)? {
                JudgeResult::Good => good_index = index,
                JudgeResult::Bad => bad_index = index,
                JudgeResult::Skip => {}
            }
            untested_indexes.retain(|other| *other != index && (good_index..bad_index).contains(other));
        }
        Ok(VersionBoundary {
            first_bad_version: Some(versions[bad_index].clone()),
            last_good_version: Some(versions[good_index].clone()),
            skipped_versions: versions[good_index + 1..bad_index].to_vec(),
        })
    }

    /// A version that cannot be resolved costs no trial.
    fn test_version(
        &mut self,
        change: &Change,
        version: &str,
        set: &ChangeSet,
        remaining_count: usize,
    ) -> io::Result<JudgeResult> {
        let Some(request) = self.resolve_version(change, version, set)? else { return Ok(JudgeResult::Skip) };
        let purpose = Purpose::Version { name: change.name.clone(), version: version.to_owned() };
        Ok(self.run_trial(TrialKey { bad_set: set.clone(), purpose }, request, remaining_count)?.ruling.result)
    }

    /// Returns the request for `set` with `version` in place of the bad one, and without the pins that conflict with it.
    fn resolve_version(
        &mut self,
        change: &Change,
        version: &str,
        set: &ChangeSet,
    ) -> io::Result<Option<InstallRequest>> {
        let mut request = self.create_request(set);
        for fact in request
            .requirements
            .iter_mut()
            .filter(|fact| fact.name == change.name && Some(&fact.value) == change.bad.as_ref())
        {
            fact.value = version.to_owned();
            fact.details_mut().build = None;
        }
        while let InstallResult::Conflict(mut conflict) = self.install(request.clone())? {
            conflict.packages.remove(&normalize_package_name(&change.name));
            let previous = request.clone();
            for facts in [&mut request.requirements, &mut request.preferences] {
                facts.retain(|fact| !conflict.packages.contains(&normalize_package_name(&fact.name)));
            }
            if request == previous {
                return Ok(None);
            }
        }
        Ok(Some(request))
    }
}
