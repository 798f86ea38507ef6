//! Downloads from HTTP and HTTPS servers that each test starts on loopback.

use super::{compress_in_each_format, create_zip, extract_manifest, read_log};
use crate::support::{Run, TestDirectory, create_command, is_program_installed, run};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Command;
use std::sync::Arc;

/// Handles connections on a background thread, and returns `host:port`.
fn start_server(handle_connection: impl Fn(TcpStream) + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || listener.incoming().flatten().for_each(handle_connection));
    address
}

fn handle_request(mut stream: impl Read + Write) {
    let lines = BufReader::new(&mut stream).lines().map_while(Result::ok);
    let request: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let Some(target) = request.first().and_then(|line| line.split([' ', '?']).nth(1)) else { return };
    let with_body = |body: Vec<u8>| (format!("200 OK\r\nContent-Length: {}", body.len()), body);
    let without_body = |head: &str| (format!("{head}\r\nContent-Length: 0"), Vec::new());
    let (head, body) = match target {
        "/log" => with_body(read_log()),
        "/log.xz" => with_body(compress_in_each_format(&read_log()).remove(3)),
        "/logs.zip" => with_body(create_zip(&[("job.txt", &read_log())])),
        "/moved" => without_body("302 Found\r\nLocation: /log.xz"),
        "/loop" => without_body("302 Found\r\nLocation: /loop"),
        "/private" => without_body("403 Forbidden"),
        "/oversized" => ("200 OK\r\nContent-Length: 999999999999".into(), read_log()),
        "/truncated" => (format!("200 OK\r\nContent-Length: {}", read_log().len() + 1), read_log()),
        _ if target.starts_with('/') => without_body("404 Not Found"),
        // Only a request to a proxy has a host in its target.
        _ => without_body("502 Bad Gateway"),
    };
    let _ = stream.write_all(&[format!("HTTP/1.1 {head}\r\nConnection: close\r\n\r\n").as_bytes(), &body].concat());
}

fn download(url: &str, variables: &[(&str, &str)]) -> Run {
    run(create_command().env_clear().envs(variables.iter().copied()).args(["extract", "--format", "json", url]))
}

#[track_caller]
fn assert_download_error(path: &str, message: &str) {
    let url = format!("http://{}/{path}", start_server(handle_request));
    download(&url, &[]).assert_error(&[&format!("{url}: "), message]);
}

#[test]
fn reads_plain_compressed_and_redirected_urls() {
    let (server, expected) = (start_server(handle_request), extract_manifest(read_log()));
    let get_manifest = |path| download(&format!("http://{server}/{path}"), &[]).assert_status(0).parse_json();
    assert_eq!(get_manifest("log"), expected);
    assert_eq!(get_manifest("log.xz"), expected);
    assert_eq!(get_manifest("moved"), expected);
    assert_eq!(get_manifest("logs.zip")["failure"]["member"], "job.txt");
}

#[test]
fn http_error_names_url_and_status() {
    assert_download_error("missing", "HTTP status 404");
    assert_download_error("private", "\nhint: sign in");
}

#[test]
fn redirect_loop_exits_with_error() {
    assert_download_error("loop", "redirect count exceeds");
}

#[test]
fn oversized_download_exits_with_error() {
    assert_download_error("oversized", "(999999999999 bytes) exceeds");
}

#[test]
fn truncated_download_exits_with_error() {
    assert_download_error("truncated", "");
}

#[test]
fn error_masks_credentials_in_url() {
    let url = format!("http://me:hunter2@{}/private?token=hunter3", start_server(handle_request));
    let stderr = download(&url, &[]).assert_status(2).stderr;
    assert!(stderr.contains("me:***@") && !stderr.contains("hunter"), "{stderr}");
}

#[test]
fn unresponsive_server_times_out() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    download(&format!("http://{address}/log"), &[]).assert_error(&[&address, "limit of 30 seconds"]);
}

#[test]
fn proxy_is_selected_by_scheme_and_no_proxy() {
    let url = format!("http://{}/log", start_server(handle_request));
    let proxy = &format!("http://{}", start_server(handle_request));
    download(&url, &[("http_proxy", proxy)]).assert_error(&["502"]);
    download(&url, &[("ALL_PROXY", proxy)]).assert_error(&["502"]);
    download(&url, &[("https_proxy", proxy), ("HTTP_PROXY", proxy)]).assert_status(0);
    download(&url, &[("http_proxy", proxy), ("no_proxy", "example.org, 127.0.0.1")]).assert_status(0);
    download(&url.replace("http:", "https:"), &[("HTTPS_PROXY", proxy)]).assert_error(&["502"]);
    download(&url, &[("http_proxy", "ftp://127.0.0.1")]).assert_error(&["http_proxy is not a valid proxy URL"]);
}

#[test]
fn https_trusts_ssl_cert_file() {
    if !is_program_installed("openssl") {
        return;
    }
    let directory = TestDirectory::new();
    let arguments = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem \
                     -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    run(Command::new("openssl").args(arguments.split(' ')).current_dir(directory.root())).assert_status(0);
    let certificate = CertificateDer::from_pem_file(directory.path("cert.pem")).unwrap();
    let key = PrivateKeyDer::from_pem_file(directory.path("key.pem")).unwrap();
    #[expect(deprecated, reason = "ring is the only provider that is compiled")]
    let config = rustls::ServerConfig::builder().with_no_client_auth().with_single_cert(vec![certificate], key);
    let config = Arc::new(config.unwrap());
    let server = start_server(move |stream| {
        handle_request(rustls::StreamOwned::new(rustls::ServerConnection::new(config.clone()).unwrap(), stream));
    });
    let url = format!("https://{server}/log");
    download(&url, &[]).assert_error(&["certificate", "\nhint: ", "SSL_CERT_FILE"]);
    let trusted = download(&url, &[("SSL_CERT_FILE", &directory.path("cert.pem"))]);
    assert_eq!(trusted.assert_status(0).parse_json(), extract_manifest(read_log()));
}
