//! Writes output to standard output, or atomically to a file.

use anyhow::Context;
use same_file::Handle;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// A callback that streams the output, which may be too large to buffer.
type Render<'a> = &'a dyn Fn(&mut BufWriter<&mut dyn Write>) -> io::Result<()>;

pub enum Destination {
    StandardOutput,
    File(PathBuf),
}

impl Destination {
    /// Fails early if `path` is one of `inputs` or is not writable, because the command may run for hours.
    pub fn new(path: Option<&Path>, inputs: &[PathBuf]) -> anyhow::Result<Self> {
        let Some(path) = path.filter(|path| *path != Path::new("-")) else { return Ok(Destination::StandardOutput) };
        let name = path.display();
        anyhow::ensure!(!path.is_dir(), "{name}: the output path is a directory\nhint: pass a file name to -o");
        if let Some(input) = inputs.iter().find(|input| is_read_from(path, input)) {
            anyhow::bail!("{name}: the output file is also an input ({}), so it was not overwritten", input.display());
        }
        // Replacing the file behind /dev/stdout would lose what the shell has already appended to it.
        if is_same_file(path, Handle::stdout()) {
            return Ok(Destination::StandardOutput);
        }
        if !is_device(path) {
            create_temporary_file(path).with_context(|| format!("{name}: the output file cannot be written"))?;
        }
        Ok(Destination::File(path.to_owned()))
    }

    /// Returns the maximum line width: `COLUMNS` if it is set, otherwise the width of the terminal, if any.
    pub fn get_width(&self) -> Option<usize> {
        let columns = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
        let get_terminal_size = || match self {
            Destination::StandardOutput => terminal_size::terminal_size_of(io::stdout()),
            Destination::File(_) => None,
        };
        columns.filter(|columns| *columns > 0).or_else(|| get_terminal_size().map(|(width, _)| usize::from(width.0)))
    }

    /// Strips ANSI styles from `text`, unless the destination is a terminal with color enabled.
    pub fn apply_color_choice(&self, text: String) -> String {
        let use_color = matches!(self, Destination::StandardOutput)
            && anstream::stdout().current_choice() != anstream::ColorChoice::Never;
        if use_color { text } else { anstream::adapter::strip_str(&text).to_string() }
    }

    pub fn write(&self, text: impl Display) -> anyhow::Result<()> {
        self.write_with(&|file| write!(file, "{text}"))
    }

    pub fn write_with(&self, render: Render) -> anyhow::Result<()> {
        let (name, written) = match self {
            Destination::StandardOutput => (Path::new("standard output"), write_to(io::stdout(), render)),
            Destination::File(path) if is_device(path) => {
                (&**path, File::create(path).and_then(|device| write_to(device, render)))
            }
            Destination::File(path) => (&**path, replace_atomically(path, render)),
        };
        match written {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            other => other.with_context(|| name.display().to_string()),
        }
    }
}

/// Whether reading `input` reads the file at `path`, under any name.
fn is_read_from(path: &Path, input: &Path) -> bool {
    if input == Path::new("-") {
        return is_same_file(path, Handle::stdin());
    }
    let files = walkdir::WalkDir::new(input).follow_links(true).into_iter().flatten();
    path.is_file()
        && files
            .filter(|file| file.file_type().is_file())
            .any(|file| is_same_file(path, Handle::from_path(file.path())))
}

/// Opens only regular files, because opening a named pipe blocks until its other end is open.
fn is_same_file(path: &Path, other: io::Result<Handle>) -> bool {
    path.is_file() && matches!((Handle::from_path(path), other), (Ok(one), Ok(other)) if one == other)
}

/// Whether `path` is a special file, such as /dev/null or a named pipe, which is written in place.
fn is_device(path: &Path) -> bool {
    path.exists() && !path.is_file()
}

/// Resolves symlinks in `path`. Returns an empty temporary file in the target's directory, and the target's path.
fn create_temporary_file(path: &Path) -> io::Result<(NamedTempFile, PathBuf)> {
    let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    // `create_new` applies the umask, whereas tempfile would create the file with mode 0600.
    let temporary_file = tempfile::Builder::new()
        .prefix(".envdiff-")
        .make_in(target.parent().unwrap_or(&target), |temporary_file| File::create_new(temporary_file))?;
    Ok((temporary_file, target))
}

fn write_to(mut file: impl Write, render: Render) -> io::Result<()> {
    let mut file = BufWriter::new(&mut file as &mut dyn Write);
    render(&mut file)?;
    file.flush()
}

fn replace_atomically(path: &Path, render: Render) -> io::Result<()> {
    let (mut temporary_file, target) = create_temporary_file(path)?;
    if let Ok(old) = target.metadata() {
        temporary_file.as_file().set_permissions(old.permissions())?;
    }
    write_to(&mut temporary_file, render)?;
    temporary_file.as_file().sync_all()?;
    temporary_file.persist(target)?;
    Ok(())
}
