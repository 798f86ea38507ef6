//! Headless Chromium, driven through its DevTools protocol over a pair of pipes.

use crate::support::TestDirectory;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::process::{Child, ChildStdout, Command, Stdio};

pub struct Browser {
    process: Child,
    responses: BufReader<ChildStdout>,
    session: Option<String>,
    request_id: u64,
    /// The name of each event so far, such as a request or an uncaught exception.
    pub events: Vec<String>,
    _profile: TestDirectory,
}

impl Browser {
    /// `None` where Chromium is not installed.
    pub fn open(page: &str) -> Option<Self> {
        if !crate::support::is_program_installed("chromium") {
            return None;
        }
        let profile = TestDirectory::new();
        let is_root = profile.root().metadata().unwrap().uid() == 0;
        let mut process = Command::new("sh")
            .args(["-c", r#"exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#, "sh"])
            .args(["--headless", "--remote-debugging-pipe", "--disable-gpu", "--no-first-run", "--disable-quic"])
            .args(["--disable-background-networking", "--disable-component-update", "--disable-sync"])
            .arg(format!("--user-data-dir={}", profile.root().display()))
            .args(is_root.then_some("--no-sandbox"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let responses = BufReader::new(process.stdout.take().unwrap());
        let mut browser =
            Browser { process, responses, session: None, request_id: 0, events: Vec::new(), _profile: profile };
        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let attached = browser.call("Target.attachToTarget", json!({"targetId": target["targetId"], "flatten": true}));
        browser.session = attached["sessionId"].as_str().map(String::from);
        for domain in ["Page", "Runtime", "Network", "Log"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser.resize(1200);
        browser.visit(page);
        Some(browser)
    }

    pub fn visit(&mut self, page: &str) {
        self.events.clear();
        self.call("Page.navigate", json!({"url": format!("file://{page}")}));
        while !self.events.iter().any(|event| event == "Page.loadEventFired") {
            self.receive();
        }
    }

    pub fn resize(&mut self, width: u32) {
        let metrics = json!({"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", metrics);
    }

    pub fn prefer(&mut self, scheme: &str) {
        self.call(
            "Emulation.setEmulatedMedia",
            json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]}),
        );
    }

    /// Presses `Tab`, `Enter` or `ArrowRight`, or else types each character of `keys`.
    pub fn press(&mut self, keys: &str) {
        let named = [("Tab", 9, ""), ("Enter", 13, "\r"), ("ArrowRight", 39, "")];
        let presses = match named.iter().find(|(name, ..)| *name == keys) {
            Some((key, code, text)) => vec![json!({"key": key, "windowsVirtualKeyCode": code, "text": text})],
            None => keys.chars().map(|key| json!({"key": key, "text": key})).collect(),
        };
        for mut press in presses {
            for phase in ["keyDown", "keyUp"] {
                press["type"] = phase.into();
                self.call("Input.dispatchKeyEvent", press.clone());
            }
        }
    }

    /// The value of a script, once the page has been drawn.
    pub fn evaluate(&mut self, script: &str) -> Value {
        let drawn = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))";
        let expression = format!("{drawn}.then(() => {script})");
        let mut response = self
            .call("Runtime.evaluate", json!({"expression": expression, "awaitPromise": true, "returnByValue": true}));
        assert!(response["exceptionDetails"].is_null(), "{script}: {response}");
        response["result"]["value"].take()
    }

    /// The text of each element that `selector` picks and a reader can see.
    pub fn visible(&mut self, selector: &str) -> Vec<String> {
        let script = format!(
            r"[...document.querySelectorAll({selector:?})].filter(element => element.checkVisibility())
                .map(element => element.textContent.trim().replace(/\s+/g, ' '))"
        );
        serde_json::from_value(self.evaluate(&script)).unwrap()
    }

    /// Presses Tab until the focus is on an element that `selector` picks.
    pub fn tab_to(&mut self, selector: &str) {
        for _ in 0..100 {
            self.press("Tab");
            if self.evaluate(&format!("document.activeElement.matches({selector:?})")) == true {
                return;
            }
        }
        panic!("the keyboard does not reach {selector}");
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.request_id += 1;
        let mut request = json!({"id": self.request_id, "method": method, "params": params});
        if let Some(session) = &self.session {
            request["sessionId"] = session.as_str().into();
        }
        self.process.stdin.as_mut().unwrap().write_all(format!("{request}\0").as_bytes()).unwrap();
        loop {
            let mut message = self.receive();
            if message["id"] == self.request_id {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
        }
    }

    fn receive(&mut self) -> Value {
        let mut bytes = Vec::new();
        self.responses.read_until(0, &mut bytes).unwrap();
        assert_eq!(bytes.pop(), Some(0), "Chromium has ended");
        let message: Value = serde_json::from_slice(&bytes).unwrap();
        self.events.extend(message["method"].as_str().map(String::from));
        message
    }
}

impl Drop for Browser {
    /// Chromium ends when its pipe is closed, which `wait` does.
    fn drop(&mut self) {
        let _ = self.process.wait();
    }
}
