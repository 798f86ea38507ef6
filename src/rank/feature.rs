//! The features of the failure model. `weights/failure.txt` has a weight for each identifier.

/// Defines [`Feature`] from rows of the form `Variant = "identifier": "message",`.
macro_rules! define_features {
    ($($variant:ident = $identifier:literal $(: $message:literal)?,)*) => {
        /// A kind of evidence. Within a group, the more specific variants come first.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Feature {
            $($variant,)*
        }

        impl Feature {
            #[cfg(test)]
            pub const ALL: &[Feature] = &[$(Feature::$variant,)*];

            /// Returns the name that reports and the weights file use.
            pub fn get_identifier(self) -> &'static str {
                match self {
                    $(Feature::$variant => $identifier,)*
                }
            }

            /// Returns the sentence for reports, in which `{}` is the argument, `{name}` the suspect and `{error}` the
            /// cited error. It is empty for the features of alternatives, which are not suspects.
            pub fn get_message_template(self) -> &'static str {
                match self {
                    $(Feature::$variant => concat!($($message)?),)*
                }
            }
        }
    };
}

define_features! {
    // Known breakages and symptoms
    CatalogueSpecific = "catalogue_specific": "{}",
    CatalogueGeneric = "catalogue_generic": "{}",
    CatalogueContradicted = "catalogue_contradicted": "{} However, the good log has no such warning.",
    SymptomSpecific = "symptom_specific": "{}",
    SymptomLikely = "symptom_likely": "{}",
    SymptomWeak = "symptom_weak": "{}",

    // Stack frames
    InnermostFrame = "innermost_frame": "{error} is raised in `{}`, a file of {name}.",
    DeclarationFrame = "declaration_frame": "{error} refers to a declaration in `{}`, a file of {name}.",
    ImportingFrame = "importing_frame": "{error} is raised in `{}`, a file of {name} that requests the missing item.",
    ArgumentFrame = "argument_frame": "{error} is raised in `{}`, a file of {name}, on a value that may come from its caller.",
    RaisingFrame = "raising_frame": "{error} is raised in `{}`, a file of {name}, by a check that may be new.",
    NearestFrame = "nearest_frame": "{error} is raised in the standard library, called from `{}` of {name}.",
    RethrowingFrame = "rethrowing_frame": "{error} is raised in `{}`, a file of {name}, in response to an earlier exception.",
    OuterFrame = "outer_frame": "{error}'s trace includes `{}`, a file of {name}.",
    CallingFrame = "calling_frame": "{error}'s trace includes `{}`, a file of {name}, but only outside the project's own frames.",
    RunnerFrame = "runner_frame": "{error} is raised in {name}, which runs the build or the tests.",

    // Missing items
    RemovedProvider = "removed_provider": "{error} reports that `{}` is missing, which {name} provided.",
    UninstallablePackage = "uninstallable_package": "{error} reports that `{}` cannot be installed.",
    IncompatibleVersion = "incompatible_version": "{error} reports that `{}` cannot be used in this environment.",
    ProvidesMissingItem = "provides_missing_item": "{error} reports that `{}` is missing, which belongs to {name}.",
    MissingMember = "missing_member": "{error} reports that {}.",
    SymbolPrefix = "symbol_prefix": "{error} is about `{}`, which has the prefix of {name}.",
    RemovedPackageOfKind = "removed_package_of_kind": "{name} was removed, and the error reports a missing {}.",

    // Names
    OriginalException = "original_exception": "{error} follows from an exception that `{}` defines.",
    NameInMessage = "name_in_message": "{error} names `{}`.",
    CalledFunction = "called_function": "{error} is about the arguments of `{}`, a function of {name}.",
    ExceptionModule = "exception_module": "{error} is an exception that `{}` defines.",
    NameInAdjacentLine = "name_in_adjacent_line": "{error} is next to a line that has `{}`, which is associated with {name}.",
    NameInContext = "name_in_context": "{error}'s context has `{}`, which is associated with {name}.",
    NameInCommand = "name_in_command": "The failed command uses `{}`.",
    RunnerInMessage = "runner_in_message": "{error} names `{}`.",
    NameInTest = "name_in_test": "The name of the failed test, or of a file in the trace, contains `{}`, which is associated with {name}.",
    VersionInMessage = "version_in_message": "{error} names `{}`, a version that the good build did not have.",
    VersionInPath = "version_in_path": "{error} refers to a file of `{}`.",
    ApiName = "api_name": "{error} or its context has identifiers from the API of {name}: {}.",
    FailedPackage = "failed_package": "{name} is the package that failed to build.",

    // Dependencies
    DependencyOfUnchanged = "dependency_of_unchanged": "{error} involves {}, which did not change but depends on {name}.",
    DependencyOfChanged = "dependency_of_changed": "{error} involves {}, which depends on {name}.",
    ToolchainOfUnchanged = "toolchain_of_unchanged": "{error} is raised in {}, which did not change but is built or run by {name}.",
    IntroducesPackage = "introduces_package": "{error} involves {}, a new package or major version that {name} requires.",
    ProjectDependency = "project_dependency": "The project is known to depend on {name}.",

    // Tools
    FailedChecker = "failed_checker": "{}",
    EmittingTool = "emitting_tool": "{}",
    LanguageError = "language_error": "The error is about the language or the standard library of {name}.",
    StandardLibraryFrame = "standard_library_frame": "The error is raised in the standard library of {name}.",
    CompilerError = "compiler_error": "The error is a compile error, and {name} is the compiler for that language.",
    Toolchain = "toolchain": "{name} compiles or runs the language of the code that failed.",
    ToolReplaced = "tool_replaced": "The two builds use different programs.",
    FailedCommand = "failed_command": "The failed step runs {name}.",

    // Warnings
    PromotedWarning = "promoted_warning": "The good log has the same message as a warning.",
    NewWarningUnderWerror = "new_warning_under_werror": "The build already treated warnings as errors, and this version of {name} may report more of them.",
    DeprecationInGoodLog = "deprecation_in_good_log": "The good log has a deprecation warning for `{}`.",

    // Flags and variables
    FlagMakesWarningFatal = "flag_makes_warning_fatal": "The error is a warning, which the change of `{name}` makes fatal.",
    SettingInMessage = "setting_in_message": "The error names `{}`.",
    SettingInContext = "setting_in_context": "The error or its context contains `{}`.",
    ValueInMessage = "value_in_message": "The error contains `{}`, which only the bad value of `{name}` has.",
    LibraryNotLinked = "library_not_linked": "The library that has the missing symbol's prefix is no longer linked.",
    VariableWordInMessage = "variable_word_in_message": "The toolchain reads `{name}`, and both that name and the error contain `{}`.",
    ToolchainVariable = "toolchain_variable": "The toolchain of the code that failed reads `{name}`.",
    HighRiskVariable = "high_risk_variable": "`{name}` changes the behaviour of common build tools.",

    // Configure checks
    ProbeLost = "probe_lost": "The check for {} succeeded in the good build and failed in the bad build.",
    OwnsLostProbe = "owns_lost_probe": "The check for {}, which belongs to {name}, succeeded only in the good build.",

    // Platform
    PlatformError = "platform_error": "The error is about packages, libraries or permissions, which depend on the operating system.",
    OsRelease = "os_release": "The builds ran on different releases of the operating system.",
    ImageTag = "image_tag": "The builds use different tags of the container image.",
    ImageDigest = "image_digest": "The container image has the same tag and different contents.",
    ImageProvidesToolchain = "image_provides_toolchain": "The container image provides the toolchain of the code that failed.",
    ClockShift = "clock_shift": "The builds ran in different years, and the error involves TLS certificates, which expire.",

    // Priors
    NoLinkToError = "no_link_to_error": "Nothing in the error refers to {name}.",
    OverlappingEvidence = "overlapping_evidence": "Several of these reasons are not independent.",
    MajorUpgrade = "major_upgrade": "The upgrade is to a new major version.",
    VersionDistance = "version_distance": "The versions differ by more than a patch release.",
    PatchRelease = "patch_release": "The versions differ only by a patch release.",
    Rebuild = "rebuild": "The upstream release is the same, rebuilt or repackaged.",
    AddedPackage = "added_package": "Only the bad build has {name}.",
    RemovedPackage = "removed_package": "Only the good build has {name}.",
    Setting = "setting": "`{name}` is a build setting.",
    DirectDependency = "direct_dependency": "The project depends on {name} directly.",
    ExtendedPackage = "extended_package": "The project is named after {name}.",
    BuildDependency = "build_dependency": "The build requests {name} directly.",
    IndirectDependency = "indirect_dependency": "Another installed package requires {name}.",
    TestTool = "test_tool": "{name} only serves to run or check the build.",
    TypeStubs = "type_stubs": "{name} contains only type declarations, and the error is not from a type checker.",
    LanguageMismatch = "language_mismatch": "{name} belongs to a different language than the error.",
    LowRisk = "low_risk": "Changes to {name} rarely affect a build.",
    CiHost = "ci_host": "{name} changes with most updates of a CI machine.",
    ProjectUnderTest = "project_under_test": "{name} is the project under test, not a dependency.",
    OnlyInGoodLog = "only_in_good_log": "Only the good log shows {name}, so it may not have changed.",
    OnlyInBadLog = "only_in_bad_log": "Only the bad log shows {name}, so it may not have changed.",
    VersionNotShown = "version_not_shown": "Neither log shows the version of {name}, so it may not have changed.",
    GenericChange = "generic_change": "The change was found by comparing similar lines, without a rule for their format.",
    Circumstance = "circumstance": "`{name}` can differ between any two runs.",

    // The alternative `source`
    Source = "source",
    RevisionUnchanged = "revision_unchanged",
    ProjectVersionChanged = "project_version_changed",
    NoSourceFileChanged = "no_source_file_changed",
    ErrorInChangedFile = "error_in_changed_file",
    ConflictMarker = "conflict_marker",
    SyntaxError = "syntax_error",
    UndefinedName = "undefined_name",
    InvalidValue = "invalid_value",
    ProjectAttribute = "project_attribute",
    MissingProjectModule = "missing_project_module",
    ProjectFrame = "project_frame",
    ProjectBuildError = "project_build_error",
    SpellingSuggestion = "spelling_suggestion",
    ProjectInMessage = "project_in_message",
    TestAssertion = "test_assertion",
    TextAssertion = "text_assertion",
    DeprecationError = "deprecation_error",
    WarningAsError = "warning_as_error",
    SetupError = "setup_error",
    DependencyLoadError = "dependency_load_error",

    // The alternative `infrastructure`
    Infrastructure = "infrastructure",
    Outage = "outage",
    NetworkError = "network_error",
    ResourceError = "resource_error",
    TimeoutError = "timeout_error",

    // The alternative `not_in_logs`
    NotInLogs = "not_in_logs",
    NoPackageVersions = "no_package_versions",
    InstallationError = "installation_error",
    SameRevisionTestFailure = "same_revision_test_failure",
    FilteredChanges = "filtered_changes",
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_file_has_one_row_per_feature() {
        let rows = include_str!("weights/failure.txt").lines().filter(|row| !row.starts_with('#'));
        let identifiers: Vec<&str> = rows.filter_map(|row| row.split_whitespace().next()).collect();
        assert_eq!(identifiers, Feature::ALL.iter().map(|feature| feature.get_identifier()).collect::<Vec<_>>());
    }
}
