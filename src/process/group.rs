//! A child process together with its descendants.

use process_wrap::std::{ChildWrapper, CommandWrap};
use std::io;
use std::process::{Command, ExitStatus};
use std::time::Duration;

pub const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// A process group on Unix, or a job object on Windows. Dropping it terminates every process in it.
pub struct ProcessGroup(Box<dyn ChildWrapper>);

impl ProcessGroup {
    /// Spawns `command` as the leader of a new group. The error names the program.
    pub fn spawn(command: Command) -> io::Result<Self> {
        let program = command.get_program().display().to_string();
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        let hint = match program.contains(' ') {
            true => "\nhint: the command runs without a shell; pass each word as an argument, or use `sh -c`",
            false => "",
        };
        let add_program =
            |error: io::Error| io::Error::new(error.kind(), format!("cannot run {program}: {error}{hint}"));
        command.spawn().map(ProcessGroup).map_err(add_program)
    }

    /// Returns the exit status of the leader, if it has exited.
    pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        self.0.try_wait()
    }

    /// Sends `signal` to the group, and waits until the group is empty or the grace period has elapsed.
    #[cfg(unix)]
    pub fn request_exit(&mut self, signal: i32) {
        const GRACE_PERIOD: Duration = Duration::from_secs(2);
        let start = std::time::Instant::now();
        let mut is_running = self.0.signal(signal).is_ok();
        while is_running && start.elapsed() < GRACE_PERIOD {
            std::thread::sleep(POLL_INTERVAL);
            // SIGCONT fails once the group is empty, and lets a stopped process handle `signal`.
            is_running = self.0.try_wait().is_ok() && self.0.signal(signal_hook::consts::SIGCONT).is_ok();
        }
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        #[cfg(unix)]
        self.request_exit(signal_hook::consts::SIGTERM);
        // Both calls fail if the group is already empty.
        let _ = self.0.start_kill();
        let _ = self.0.wait();
    }
}
