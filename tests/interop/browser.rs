//! A headless Chromium, driven through its DevTools pipe.

use std::{
    io::{BufRead, BufReader, Write},
    os::unix::fs::MetadataExt,
    path::Path,
    process::{Child, ChildStdout, Command, Stdio},
};

use serde_json::{Value, json};
use tempfile::TempDir;

pub struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Value,
    /// Every event so far.
    events: Vec<Value>,
    _profile: TempDir,
}

impl Browser {
    /// Returns once `page` has loaded.
    pub fn open(page: &Path) -> Self {
        let profile = TempDir::new().unwrap();
        let is_root = profile.path().metadata().unwrap().uid() == 0;
        // The pipe is descriptors 3 and 4. The limit turns a hung browser into a failed test.
        let mut process = Command::new("sh")
            .args(["-c", r#"exec timeout 300 chromium "$@" 3<&0 4>&1 >/dev/null 2>&1"#, "sh"])
            .args(["--headless", "--remote-debugging-pipe", "--disable-gpu", "--no-first-run"])
            .args(["--disable-background-networking", "--disable-component-update"])
            .args(["--disable-sync", "--disable-quic", "--window-size=1200,900"])
            .args(is_root.then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut browser =
            Self { process, replies, session: Value::Null, events: Vec::new(), _profile: profile };
        let tab = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attach = json!({ "targetId": tab["targetId"], "flatten": true });
        browser.session = browser.call("Target.attachToTarget", attach)["sessionId"].take();
        for domain in ["Page", "Runtime", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser.call("Page.navigate", json!({ "url": format!("file://{}", page.display()) }));
        let loaded = "location.protocol == 'file:' && document.readyState == 'complete'";
        while browser.evaluate(loaded) != true {}
        browser
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        let mut request = json!({ "id": 1, "method": method, "params": params });
        if !self.session.is_null() {
            request["sessionId"] = self.session.clone();
        }
        self.process.stdin.as_ref().unwrap().write_all(format!("{request}\0").as_bytes()).unwrap();
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            assert!(bytes.pop().is_some(), "chromium has ended; is it installed?");
            let mut message: Value = serde_json::from_slice(&bytes).unwrap();
            if message["id"] == 1 {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
            self.events.push(message);
        }
    }

    pub fn evaluate(&mut self, expression: &str) -> Value {
        let request = json!({ "expression": expression, "returnByValue": true });
        let mut reply = self.call("Runtime.evaluate", request);
        assert!(reply["exceptionDetails"].is_null(), "{expression}: {reply}");
        reply["result"]["value"].take()
    }

    /// The text of each visible element that `selector` matches.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let texts = format!("{}.map(it => it.textContent)", visible(selector));
        serde_json::from_value(self.evaluate(&texts)).unwrap()
    }

    /// Clicks, with the mouse, the first such element that has `text`.
    pub fn click(&mut self, selector: &str, text: &str) {
        let element =
            format!("{}.find(it => it.textContent.includes({}))", visible(selector), json!(text));
        let place = self.evaluate(&format!(
            "{element}.scrollIntoView({{block: 'center'}}); {element}.getBoundingClientRect().toJSON()"
        ));
        let [x, y] = ["x", "y"].map(|axis| place[axis].as_f64().unwrap() + 8.0);
        for step in ["mousePressed", "mouseReleased"] {
            let event = json!({ "type": step, "x": x, "y": y, "button": "left", "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    /// Types `text` over what the field `selector` holds.
    pub fn enter(&mut self, selector: &str, text: &str) {
        self.click(selector, "");
        self.evaluate("document.activeElement.select()");
        self.call("Input.insertText", json!({ "text": text }));
    }

    pub fn events(&self, method: &str) -> Vec<&Value> {
        self.events.iter().filter(|event| event["method"] == method).collect()
    }
}

fn visible(selector: &str) -> String {
    format!(
        "[...document.querySelectorAll({})].filter(it => it.checkVisibility())",
        json!(selector)
    )
}

impl Drop for Browser {
    /// Chromium ends when its pipe closes.
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        let _ = self.process.wait();
    }
}
