//! Runs short read-only commands, such as `gcc --version`, and returns their output.

use super::group::ProcessGroup;
use std::io::{self, ErrorKind, Read};
use std::process::{Command, Stdio};
use std::thread::ScopedJoinHandle;
use std::time::{Duration, Instant};

/// Long enough that only a hung program exceeds it, even on a loaded machine.
const QUERY_TIMEOUT: Duration = Duration::from_secs(10);
const QUERY_POLL_INTERVAL: Duration = Duration::from_millis(2);

/// Keeps a query from downloading a toolchain or writing to the working directory. The directory itself is not
/// changed, because version managers select the tool by it.
const QUERY_ENVIRONMENT: [(&str, &str); 6] = [
    ("LC_ALL", "C"),
    ("RUSTUP_AUTO_INSTALL", "0"),
    ("GOPROXY", "off"),
    ("COREPACK_ENABLE_NETWORK", "0"),
    ("PYTHONDONTWRITEBYTECODE", "1"),
    // A JVM that fails to start would write hs_err_pid*.log.
    ("JAVA_TOOL_OPTIONS", "-XX:+SuppressFatalErrorMessage"),
];

pub enum QueryResult {
    /// Standard output, or standard error if standard output is empty.
    Printed(String),
    NotInstalled,
    /// The command failed or timed out.
    Unknown,
}

impl QueryResult {
    pub fn into_output(self) -> Option<String> {
        if let QueryResult::Printed(text) = self { Some(text) } else { None }
    }
}

/// Runs the program `arguments[0]` with the remaining arguments.
pub fn run_query(arguments: &[&str]) -> QueryResult {
    match read_output(arguments) {
        Ok(text) => QueryResult::Printed(text),
        Err(error) if error.kind() == ErrorKind::NotFound => QueryResult::NotInstalled,
        Err(error) => {
            log::debug!("query {} failed: {error}", arguments[0]);
            QueryResult::Unknown
        }
    }
}

fn read_output(arguments: &[&str]) -> io::Result<String> {
    let mut command = Command::new(arguments[0]);
    let (stdout_pipe, stdout) = io::pipe()?;
    let (stderr_pipe, stderr) = io::pipe()?;
    command.args(&arguments[1..]).envs(QUERY_ENVIRONMENT).stdin(Stdio::null()).stdout(stdout).stderr(stderr);
    let mut group = ProcessGroup::spawn(command)?;
    let (sender, receiver) = std::sync::mpsc::channel();
    // The threads are detached, because a pipe stays open while any descendant of the program holds it.
    let readers = [stdout_pipe, stderr_pipe].map(|pipe| std::thread::spawn(|| read_lossy(pipe)));
    std::thread::spawn(move || sender.send(readers.map(|reader| reader.join().unwrap_or_default())));
    let start = Instant::now();
    let [stdout, stderr] = receiver.recv_timeout(QUERY_TIMEOUT).map_err(|_| ErrorKind::TimedOut)?;
    loop {
        match group.try_wait()? {
            Some(status) if status.success() => return Ok(if stdout.is_empty() { stderr } else { stdout }),
            Some(status) => return Err(io::Error::other(status.to_string())),
            None if start.elapsed() >= QUERY_TIMEOUT => return Err(ErrorKind::TimedOut.into()),
            None => std::thread::sleep(QUERY_POLL_INTERVAL),
        }
    }
}

/// Returns the text that was read before the end of `pipe` or an error.
fn read_lossy(mut pipe: impl Read) -> String {
    let mut bytes = Vec::new();
    let _ = pipe.read_to_end(&mut bytes);
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Calls `function` on each item in its own thread. Queries spend most of their time waiting for a child process.
pub fn map_in_parallel<T: Sync, R: Send>(items: &[T], function: impl Fn(&T) -> R + Sync) -> Vec<R> {
    std::thread::scope(|scope| {
        let threads: Vec<_> = items.iter().map(|item| scope.spawn(|| function(item))).collect();
        threads.into_iter().map(join_thread).collect()
    })
}

/// Joins `thread` and propagates its panic.
pub fn join_thread<R>(thread: ScopedJoinHandle<R>) -> R {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
