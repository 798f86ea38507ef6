//! Downloads an input over HTTP or HTTPS, with the trust store and proxy variables that curl uses.

use crate::limits;
use crate::model::Reason;
use std::io::{self, Read};
use ureq::Proxy;
use ureq::tls::{Certificate, RootCerts, TlsConfig};

pub fn is_url(input: &str) -> bool {
    input.starts_with("http://") || input.starts_with("https://")
}

/// Sends a GET request for `url` and returns a reader of the response body. The `authorization` header is not
/// forwarded on a redirect.
pub fn download(url: &str, authorization: Option<&str>) -> Result<Box<dyn Read>, Reason> {
    let agent = ureq::Agent::config_builder()
        .tls_config(create_tls_config())
        .proxy(select_proxy(url)?)
        .user_agent(concat!("envdiff/", env!("CARGO_PKG_VERSION")))
        .max_redirects(limits::MAX_REDIRECTS)
        .timeout_resolve(Some(limits::RESPONSE_TIMEOUT))
        .timeout_connect(Some(limits::RESPONSE_TIMEOUT))
        .timeout_recv_response(Some(limits::RESPONSE_TIMEOUT))
        .timeout_recv_body(Some(limits::DOWNLOAD_TIMEOUT))
        .build()
        .new_agent();
    let request =
        authorization.into_iter().fold(agent.get(url), |request, value| request.header("Authorization", value));
    let body = request.call().map_err(convert_error)?.into_body();
    if let Some(length) = body.content_length().filter(|length| *length > limits::MAX_DOWNLOAD_BYTES) {
        return Err(Reason::LimitExceeded {
            quantity: format!("the download size ({length} bytes)"),
            limit: format!("{} MB", limits::MAX_DOWNLOAD_BYTES >> 20),
            hint: Some("download the file and pass its path"),
        });
    }
    Ok(Box::new(body.into_with_config().limit(limits::MAX_DOWNLOAD_BYTES).reader()))
}

/// Trusts `SSL_CERT_FILE` and `SSL_CERT_DIR` if either is set, and the system's trust store otherwise.
fn create_tls_config() -> TlsConfig {
    let trust_store = rustls_native_certs::load_native_certs();
    log::debug!("loaded {} root certificates; errors: {:?}", trust_store.certs.len(), trust_store.errors);
    let certificates = trust_store.certs.iter().map(|der| Certificate::from_der(der).to_owned());
    #[expect(deprecated, reason = "aws-lc-rs takes minutes to compile, and requires CMake on some systems")]
    let provider = rustls::crypto::ring::default_provider().into();
    TlsConfig::builder().root_certs(RootCerts::from(certificates)).unversioned_rustls_crypto_provider(provider).build()
}

/// Selects the proxy by the scheme of `url`. ureq's default uses any proxy variable for every scheme.
fn select_proxy(url: &str) -> Result<Option<Proxy>, Reason> {
    // Like curl, ignore `HTTP_PROXY`: under CGI, a request header sets it.
    let scheme_variables: &[&str] =
        if url.starts_with("https://") { &["https_proxy", "HTTPS_PROXY"] } else { &["http_proxy"] };
    let Some((name, address)) = find_variable(scheme_variables).or_else(|| find_variable(&["all_proxy", "ALL_PROXY"]))
    else {
        return Ok(None);
    };
    log::debug!("using the proxy in {name}");
    let create_proxy = || {
        let parsed = Proxy::new(&address)?;
        let mut builder = Proxy::builder(parsed.protocol()).host(parsed.host()).port(parsed.port());
        if let Some(username) = parsed.username() {
            builder = builder.username(username).password(parsed.password().unwrap_or_default());
        }
        // In curl, an entry matches both that host and its subdomains.
        let (_, exclusions) = find_variable(&["no_proxy", "NO_PROXY"]).unwrap_or_default();
        for host in exclusions.split([',', ' ']).filter(|host| !host.is_empty()) {
            let host = host.trim_start_matches('.');
            builder = builder.no_proxy(host).no_proxy(&format!(".{host}"));
        }
        builder.build()
    };
    create_proxy().map(Some).map_err(|_| io::Error::other(format!("{name} is not a valid proxy URL")).into())
}

/// Returns the name and value of the first variable in `names` that is not empty.
fn find_variable<'n>(names: &[&'n str]) -> Option<(&'n str, String)> {
    names.iter().find_map(|name| Some((*name, std::env::var(name).ok().filter(|value| !value.is_empty())?)))
}

fn convert_error(error: ureq::Error) -> Reason {
    let exceed = |quantity: &str, limit| Reason::LimitExceeded { quantity: quantity.into(), limit, hint: None };
    match error {
        ureq::Error::StatusCode(status) => Reason::HttpStatus(status),
        ureq::Error::Timeout(_) => {
            exceed("the response time", format!("{} seconds", limits::RESPONSE_TIMEOUT.as_secs()))
        }
        ureq::Error::TooManyRedirects => exceed("the redirect count", limits::MAX_REDIRECTS.to_string()),
        other => {
            let error = other.into_io();
            match error.get_ref().and_then(|source| source.downcast_ref()) {
                Some(rustls::Error::InvalidCertificate(cause)) => Reason::InvalidCertificate(cause.to_string()),
                _ => io::Error::other(format!("the download failed: {error}")).into(),
            }
        }
    }
}
