//! A mock HTTP server, and the logs and lock files that the mocks of every service return.

use crate::lock_files::read_lock_fixture;
use crate::repository::TYPESCRIPT_ERROR;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::os::unix::net::UnixListener;
use std::sync::{Arc, Mutex};

pub const GOOD_COMMIT: &str = "45b8997000000000000000000000000000000001";
pub const BAD_COMMIT: &str = "5233d58000000000000000000000000000000002";
pub const GOOD_LOG: &str = "> app@1.0.0 build\n> tsc\n";

pub fn create_bad_log() -> String {
    format!("{GOOD_LOG}\x1b[31m{TYPESCRIPT_ERROR}\x1b[0m\n")
}

/// Returns the good and the bad package-lock.json, which differ in `@types/node`.
pub fn create_lock_files() -> [String; 2] {
    let good = read_lock_fixture("npm-v3");
    [good.clone(), good.replace("20.11.24", "24.9.2")]
}

struct Route {
    /// A path, optionally with the query parameters that a request must have.
    target: String,
    /// The status code, optionally followed by header lines.
    head: String,
    body: String,
}

#[derive(Clone, Default)]
pub struct MockServer {
    routes: Arc<Mutex<Vec<Route>>>,
    /// The request line and headers of each request.
    requests: Arc<Mutex<Vec<String>>>,
}

impl MockServer {
    /// Returns `host:port`.
    pub fn listen_on_loopback(&self) -> String {
        let (listener, server) = (TcpListener::bind("127.0.0.1:0").unwrap(), self.clone());
        let address = listener.local_addr().unwrap().to_string();
        std::thread::spawn(move || listener.incoming().flatten().for_each(|stream| server.handle_request(stream)));
        address
    }

    pub fn listen_on_socket(&self, path: &str) {
        let (listener, server) = (UnixListener::bind(path).unwrap(), self.clone());
        std::thread::spawn(move || listener.incoming().flatten().for_each(|stream| server.handle_request(stream)));
    }

    /// Adds a route, which has priority over all earlier ones.
    pub fn add_response(&self, target: &str, head: &str, body: &str) {
        self.routes.lock().unwrap().push(Route { target: target.into(), head: head.into(), body: body.into() });
    }

    pub fn add_text(&self, target: &str, body: &str) {
        self.add_response(target, "200 OK\r\nContent-Type: text/plain", body);
    }

    pub fn add_json(&self, target: &str, body: serde_json::Value) {
        self.add_response(target, "200 OK\r\nContent-Type: application/json", &body.to_string());
    }

    pub fn add_error(&self, target: &str, status: &str, message: &str) {
        let head = format!("{status}\r\nContent-Type: application/json");
        self.add_response(target, &head, &serde_json::json!({"message": message}).to_string());
    }

    pub fn get_requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }

    fn handle_request(&self, mut stream: impl Read + Write) {
        let lines = BufReader::new(&mut stream).lines().map_while(Result::ok);
        let request = lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
        let parts: Vec<_> = request.split(' ').nth(1).unwrap_or_default().split(['?', '&']).collect();
        let routes = self.routes.lock().unwrap();
        let route = routes.iter().rfind(|route| {
            let mut expected = route.target.split(['?', '&']);
            expected.next() == Some(parts[0]) && expected.all(|parameter| parts.contains(&parameter))
        });
        let (head, body) = route.map_or(("404 Not Found", ""), |route| (&route.head, &route.body));
        self.requests.lock().unwrap().push(request.clone());
        let _ = write!(stream, "HTTP/1.1 {head}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{body}", body.len());
    }
}
