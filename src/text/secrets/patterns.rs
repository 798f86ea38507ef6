//! Finds secrets by their format, or by their position in a URL, header or command.

use crate::text::literal_index::LiteralIndex;
use crate::text::pattern::{Captures, Pattern, pattern};
use std::collections::BTreeSet;
use std::sync::LazyLock;

/// A regex whose first non-empty group is the secret. A match without such a group is an exception to the rule.
struct SecretPattern {
    /// Case-insensitive literals of at least three bytes, separated by `|`. The regex is run only on a text that contains one.
    literals: &'static str,
    get_regex: fn() -> &'static Pattern,
}

macro_rules! secret_pattern {
    ($literals:literal, $regex:expr) => {
        SecretPattern { literals: $literals, get_regex: || pattern!($regex) }
    };
}

/// A pattern for the shell word that follows `$prefix`.
macro_rules! argument_pattern {
    ($literals:literal, $prefix:literal) => {
        secret_pattern!($literals, concat!("(?:", $prefix, r#")(?:'([^']+)|"([^"]+)|([^\s'"<-]\S*))"#))
    };
}

const PATTERNS: &[SecretPattern] = &[
    // Credentials in URLs and data source names. See also `find_address_credentials`.
    secret_pattern!("oracle:|sqlplus ", r"(?:oracle:\w+:|sqlplus (?:-\w+ )*)\w+/([^\s@]+)@"),
    secret_pattern!(
        "hooks.slack|api/webhooks|/t/|telegram.org/bot",
        r"(?:\.com/services|api/webhooks)/([\w/-]{20,})|/t/(\w\w-[\w-]{30,})/|\.org/bot(\d+:[\w-]+)"
    ),
    // Tokens with a vendor prefix.
    secret_pattern!(
        "ghp_|gho_|ghu_|ghs_|ghr_|github_pat_|glpat-|glcbt-|glrt-|gldt-|glptt-",
        r"((?:gh[pousr]_|github_pat_|gl(?:pat|cbt|rt|dt|ptt)-)[\w.-]{15,}\w)"
    ),
    secret_pattern!(
        "xoxb-|xoxp-|xoxa-|pypi-Ag|k_live_|AIza|dckr_pat_|rubygems_|ya29.|hvs.|squ_|sqp_|sqa_|dop_v1_|shpat_",
        r"((?:xox[bpa]-|pypi-Ag|[sr]k_live_|AIza|dckr_pat_|(?:rubygems|sq[upa]|dop_v1|shpat)_[0-9a-f]{8}|ya29\.|hvs\.)[\w-]{16,})"
    ),
    secret_pattern!(
        "npm_|hf_|sk-|AKIA|ASIA",
        r"\b((?:npm|hf)_[A-Za-z0-9]{30,}|sk-(?:[a-z]+-[\w-]{32,}|[A-Za-z0-9]{32,})|A[KS]IA[A-Z0-9]{16})"
    ),
    secret_pattern!("eyJ", r"(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)"),
    secret_pattern!("PRIVATE KEY", r"BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----\s*([^-]{16,})"),
    // HTTP headers.
    secret_pattern!(
        "bearer |authorization:|-token:|-key:|-apikey:|cookie:",
        concat!(
            r"(?i)(?:authorization: ?(?:[a-z]+ )?|bearer )([\w.~+/=:-]{8,})",
            r#"|(?:^|[\s'"])(?:x|private|job|deploy|api|dd|ocp)(?:-[a-z]+)*-(?:token|(?:api)?key): ?([\w.~+/=:-]{8,})"#,
            r#"|cookie: ?([\w-]+=[^'"]+)"#,
        )
    ),
    // Commands.
    secret_pattern!(
        "curl |http |https |smbclient |bundle config",
        r#"(?:curl(?: .*?)? (?:-[a-zA-Z]*[uU] ?|--(?:proxy-)?user[ =])|https?(?: .*?)? -a |smbclient.* -U ?|bundle config .*\.\w+ )(?:'[^\s:%']+[:%]([^']+)|"[^\s:%"]+[:%]([^"]+)|[^\s:%]+[:%]([^\s'"]+))"#
    ),
    argument_pattern!(
        "login |sshpass |twine |mongo|-keychain ",
        r"\b(?:login|sshpass|twine|mongo\w*|\w+-keychain)(?: .*?)? -p ?"
    ),
    argument_pattern!(" -p", r"\b(?:mysql\w*|mariadb[\w-]*|7z\w?)(?: .*?)? -p"),
    argument_pattern!(
        "sqlcmd |zip -|security import |ipmitool ",
        r"\b(?:sqlcmd|zip|unzip|security import|ipmitool)(?: .*?)? -P "
    ),
    argument_pattern!(
        "nuget |openssl |set-key-partition-list|choco push",
        r"\b(?:nuget|openssl|set-key-partition-list|choco push)(?: .*?)? -k |\bopenssl .*\bpass:|nuget setApiKey "
    ),
    argument_pattern!(
        "redis-cli |ldap|codecov|signtool",
        r"redis-cli(?: .*?)? -a |\bldap[a-z]+(?: .*?)? -w |codecov\S*(?: .*?)? -t |signtool.* /p "
    ),
    argument_pattern!(
        "cargo login |vault login |snyk auth |htpasswd -|secret set |::add-mask::|http-basic.|github-oauth.",
        r"(?:cargo login|vault login|snyk auth|htpasswd -\w*b\w* \S+ \S+|secret set .*(?:-b|--body)|http-basic\.\S+ \S+|github-oauth\.\S+) |::add-mask::"
    ),
    argument_pattern!(" password |identified by ", r"\blogin \S+ password |(?:IDENTIFIED BY|WITH PASSWORD) "),
    secret_pattern!(
        "-stdin|--with-token|chpasswd|passphrase-fd",
        r#"echo (?:-n )?(?:'([^']+)'|"([^"]+)"|(\S+)) *\|.*(?:password-stdin|--with-token|chpasswd|passphrase-fd)"#
    ),
    secret_pattern!(" set to ", r"variable \w*(?:TOKEN|SECRET|PASSWORD|_KEY) set to (.+?)(?: \(previous|$)"),
    // XML elements, and name-value records in XML and JSON.
    secret_pattern!(
        "password>|passphrase>|token>|secret>|apikey>",
        r"(?i)<[\w.]*(?:password|passphrase|token|secret|apikey)>([^<]+)</"
    ),
    secret_pattern!(
        r#"" value="|"value":"#,
        r#"(?i)(?:password|token|secret|[_.]key|apikey)"(?: value=|, ?"value": ?)"([^"]+)"#
    ),
];

/// Returns the secrets that `PATTERNS` match in `text`, and the credentials in addresses, as slices of `text`.
pub fn find_pattern_matches(text: &str) -> impl Iterator<Item = &str> {
    static PREFILTER: LazyLock<LiteralIndex<{ 1 << 13 }>> = LazyLock::new(|| {
        let patterns = (0..).zip(PATTERNS);
        patterns
            .flat_map(|(index, pattern)| {
                pattern.literals.split('|').map(move |text| (index, text.to_ascii_lowercase()))
            })
            .collect()
    });
    let mut candidates = BTreeSet::new();
    PREFILTER.find_all(&text.as_bytes().to_ascii_lowercase(), |index, _| _ = candidates.insert(usize::from(index)));
    let matches = candidates.into_iter().flat_map(|index| (PATTERNS[index].get_regex)().captures_iter(text));
    matches.chain(find_address_credentials(text)).map(|found| found.any())
}

/// Finds the credentials before the `@` of a URL or a data source name.
fn find_address_credentials(text: &str) -> impl Iterator<Item = Captures<'_>> {
    let words = text.contains('@').then(|| text.split_ascii_whitespace()).into_iter().flatten();
    let addresses = words.filter(|word| word.rsplit_once('@').is_some_and(|(user, _)| user.contains(':')));
    addresses.flat_map(|address| {
        pattern!(concat!(
            r"://([^/\s:@]+):(?:x-oauth-basic)?@|://[^/\s:@]*:([^/\s]+)@|://[^/\s:@]*:(\d*[^\d/\s@][^\s@]*)@",
            r"|://([\w-]{20,})@|(?i:mailto|from|to|author|e?mail):\S+",
            r#"|\w:([^\s:@/'"]+)@(?:tcp\(|unix\(|localhost\b|[a-z][\w-]*:\d{2,5}\b|(?:\d+\.){3}\d|[a-z][\w.-]*\.[a-z]{2,}\b)"#,
        ))
        .captures_iter(address)
    })
}
