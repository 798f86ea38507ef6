//! Local package registries, and projects that install from them with the real tools.

use crate::support::{BINARY, Run, TestDirectory, run};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::process::Command;

/// One release of a test package.
#[derive(Clone, Copy)]
pub struct Release {
    pub name: &'static str,
    pub version: &'static str,
    /// A package and its minimum version.
    pub dependency: Option<(&'static str, &'static str)>,
    /// Whether the release has the `spin` function that the project calls.
    pub works: bool,
}

pub const fn release(name: &'static str, version: &'static str) -> Release {
    Release { name, version, dependency: None, works: true }
}

/// A project in `app/`, beside its registry and caches.
pub struct Project {
    pub directory: TestDirectory,
    variables: Vec<(&'static str, String)>,
    npm_registry_url: String,
}

impl Project {
    pub fn new() -> Self {
        let directory = TestDirectory::new();
        let npm_registry_url = serve_directory(directory.path("npm"));
        let mut variables = vec![
            ("PIP_NO_INDEX", "1".to_owned()),
            ("PYTHONDONTWRITEBYTECODE", "1".to_owned()),
            ("GIT_CONFIG_GLOBAL", "/dev/null".to_owned()),
            ("CARGO_TERM_COLOR", "never".to_owned()),
            ("npm_config_registry", npm_registry_url.clone()),
            ("pnpm_config_registry", npm_registry_url.clone()),
            ("npm_config_audit", "false".to_owned()),
            ("npm_config_update_notifier", "false".to_owned()),
            ("NO_PROXY", "127.0.0.1".to_owned()),
            ("no_proxy", "127.0.0.1".to_owned()),
        ];
        let paths = [
            ("PIP_FIND_LINKS", "wheels"),
            ("UV_CONFIG_FILE", "uv.toml"),
            ("CARGO_HOME", "cargo-home"),
            ("XDG_CACHE_HOME", "cache"),
            ("XDG_DATA_HOME", "data"),
            ("npm_config_cache", "cache/npm"),
            ("MAMBA_ROOT_PREFIX", "mamba"),
            ("CONDARC", "condarc"),
        ];
        variables.extend(paths.map(|(name, path)| (name, directory.path(path))));
        directory.write("uv.toml", format!("no-index = true\nfind-links = [{:?}]", directory.path("wheels")));
        directory
            .write("condarc", format!("channel_alias: file://{}\nchannels: [channel]", directory.root().display()));
        directory.write(
            "cargo-home/config.toml",
            "[source.crates-io]\nreplace-with = 'local'\n[source.local]\nlocal-registry = 'crates'",
        );
        directory.write("app/.gitignore", "node_modules\ntarget\n.venv\n");
        Project { directory, variables, npm_registry_url }
    }

    /// Runs `script` in `app/`, where `envdiff` is the binary under test.
    pub fn run_script(&self, script: &str) -> Run {
        let mut shell = Command::new("sh");
        shell.args(["-ec", &format!("envdiff() {{ \"$0\" \"$@\"; }}; {script}"), BINARY]);
        for name in ["CARGO_TARGET_DIR", "CLICOLOR_FORCE", "NPM_CONFIG_REGISTRY", "VIRTUAL_ENV", "UV_FIND_LINKS"] {
            shell.env_remove(name);
        }
        run(shell.envs(self.variables.clone()).current_dir(self.directory.path("app")))
    }

    /// Runs `script`, which must succeed, and returns its standard output.
    #[track_caller]
    pub fn shell(&self, script: &str) -> String {
        self.run_script(script).assert_status(0).stdout
    }

    pub fn commit(&self) {
        self.shell("git init -q; git add -A; git -c user.name=test -c user.email=test@example.org commit -qm good");
    }

    pub fn publish_wheel(&self, release: &Release) {
        self.publish_module(release, if release.works { "def spin(): pass" } else { "" });
    }

    /// Publishes a wheel whose only module contains `code`.
    pub fn publish_module(&self, Release { name, version, dependency, .. }: &Release, code: &str) {
        let path = self.directory.write(&format!("wheels/{name}-{version}-py3-none-any.whl"), "");
        let mut archive = zip::ZipWriter::new(std::fs::File::create(path).unwrap());
        let requires = dependency.map(|(name, minimum)| format!("Requires-Dist: {name}>={minimum}\n"));
        let metadata =
            format!("Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{}", requires.unwrap_or_default());
        let info = format!("{name}-{version}.dist-info");
        for (member, content) in [
            (format!("{name}.py"), code),
            (format!("{info}/METADATA"), &metadata),
            (format!("{info}/WHEEL"), "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"),
            (format!("{info}/RECORD"), ""),
        ] {
            archive.start_file(member, zip::write::SimpleFileOptions::default()).unwrap();
            archive.write_all(content.as_bytes()).unwrap();
        }
        archive.finish().unwrap();
    }

    pub fn publish_npm(&self, Release { name, version, dependency, works }: &Release) {
        let dependencies = dependency.map_or(json!({}), |(name, minimum)| json!({name: format!("^{minimum}")}));
        let mut package = json!({"name": name, "version": version, "dependencies": dependencies});
        self.directory.write("package/package.json", package.to_string());
        self.directory.write("package/index.js", if *works { "exports.spin = () => {};" } else { "" });
        let file = format!("{name}-{version}.tgz");
        let checksum = self.shell(&format!("cd ..; mkdir -p npm; tar czf npm/{file} package; sha1sum npm/{file}"));
        package["dist"] = json!({"tarball": format!("{}/{file}", self.npm_registry_url), "shasum": checksum[..40]});
        self.update_json(&format!("npm/{name}"), |document| {
            (document["name"], document["dist-tags"]) = (json!(name), json!({"latest": version}));
            document["time"][version] = json!("2020-01-01T00:00:00.000Z");
            document["versions"][version] = package;
        });
    }

    pub fn publish_crate(&self, Release { name, version, dependency, works }: &Release) {
        let source = format!("{name}-{version}");
        let requirement = dependency.map(|(name, minimum)| format!("{name} = '{minimum}'")).unwrap_or_default();
        let manifest = format!("[package]\nname = '{name}'\nversion = '{version}'\n[dependencies]\n{requirement}");
        self.directory.write(&format!("{source}/Cargo.toml"), manifest);
        self.directory.write(&format!("{source}/src/lib.rs"), if *works { "pub fn spin() {}" } else { "" });
        let (file, index) = (format!("crates/{source}.crate"), format!("crates/index/{}/{}", &name[..2], &name[2..4]));
        let checksum = self.shell(&format!("cd ..; mkdir -p {index}; tar czf {file} {source}; sha256sum {file}"));
        let dependencies = Vec::from_iter(dependency.map(|(name, minimum)| {
            json!({"name": name, "req": minimum, "features": [], "optional": false, "default_features": true})
        }));
        let entry =
            json!({"name": name, "vers": version, "deps": dependencies, "features": {}, "cksum": checksum[..64]});
        self.shell(&format!("echo '{entry}' >>../{index}/{name}"));
    }

    /// Publishes a conda package whose only file is a program with the package's name.
    pub fn publish_conda(&self, Release { name, version, dependency, works }: &Release) {
        let (source, depends) =
            (format!("{name}-{version}-0"), dependency.map(|(name, minimum)| format!("{name} >={minimum}")));
        let mut record = json!({
            "name": name, "version": version, "build": "0", "build_number": 0,
            "subdir": "noarch", "noarch": "generic", "depends": Vec::from_iter(depends),
        });
        self.directory.write(&format!("{source}/info/index.json"), record.to_string());
        self.directory.write(&format!("{source}/info/files"), format!("bin/{name}\n"));
        let body = if *works { "" } else { "echo 'Error: spin is not supported'; exit 1" };
        self.directory.write(&format!("{source}/bin/{name}"), format!("#!/bin/sh\n{body}\n"));
        let file = format!("../channel/noarch/{source}.tar.bz2");
        let script = format!(
            "cd ../{source}; chmod +x bin/*; mkdir -p ../channel/noarch; tar cjf {file} info bin; sha256sum {file}"
        );
        record["sha256"] = json!(self.shell(&script)[..64]);
        record["size"] = json!(std::fs::metadata(self.directory.path(&file[3..])).unwrap().len());
        self.update_json("channel/noarch/repodata.json", |document| {
            document["packages"][format!("{source}.tar.bz2")] = record
        });
    }

    fn update_json(&self, path: &str, update: impl FnOnce(&mut Value)) {
        let existing = std::fs::read(self.directory.path(path));
        let mut document = existing.map_or(Value::Null, |bytes| serde_json::from_slice(&bytes).unwrap());
        update(&mut document);
        self.directory.write(path, document.to_string());
    }
}

/// Serves the files in `root` over HTTP on loopback, and returns the URL.
fn serve_directory(root: String) -> String {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head: Vec<String> =
                BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
            let name = head.first().and_then(|request| request.split(['/', ' ']).nth(2)).unwrap_or_default();
            let (status, body) = std::fs::read(format!("{root}/{name}")).map_or((404, Vec::new()), |body| (200, body));
            let headers = format!("Connection: close\r\nCache-Control: no-store\r\nContent-Length: {}", body.len());
            let _ = write!(stream, "HTTP/1.1 {status} -\r\n{headers}\r\n\r\n").and_then(|()| stream.write_all(&body));
        }
    });
    url
}
