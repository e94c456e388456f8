//! A headless Chromium, driven through its DevTools pipe.

use std::{
    io::{BufRead, BufReader, Write},
    os::unix::fs::MetadataExt,
    path::Path,
    process::{Child, ChildStdout, Command, Stdio},
};

use serde_json::{Value, json};

pub struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Value,
    /// Every event since the page began to load.
    events: Vec<Value>,
    /// What stands for the page's latest load.
    loader: Value,
}

impl Browser {
    /// It keeps its files in `profile`, and ends when this process does, which closes its pipe.
    pub fn start(profile: &Path) -> Self {
        let is_root = profile.metadata().unwrap().uid() == 0;
        // The pipe is descriptors 3 and 4. The limit turns a hung browser into a failed test.
        let mut process = Command::new("sh")
            .args(["-c", r#"exec timeout 300 chromium "$@" 3<&0 4>&1 >/dev/null 2>&1"#, "sh"])
            .args(["--headless", "--remote-debugging-pipe", "--disable-gpu", "--no-first-run"])
            .args(["--disable-background-networking", "--disable-component-update"])
            .args(["--disable-sync", "--disable-quic"])
            // Each of these would start processes that no test needs.
            .arg("--disable-features=BackForwardCache,RenderDocument,SpareRendererForSitePerProcess,InitialWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup")
            .args(is_root.then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", profile.display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Self {
            process,
            replies,
            session: Value::Null,
            events: Vec::new(),
            loader: Value::Null,
        };
        let tab = browser.call("Target.createTarget", json!({ "url": "data:," }));
        let attach = json!({ "targetId": tab["targetId"], "flatten": true });
        browser.session = browser.call("Target.attachToTarget", attach)["sessionId"].take();
        for domain in ["Page", "Runtime", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser.call("Page.setLifecycleEventsEnabled", json!({ "enabled": true }));
        browser
    }

    /// Returns once `page` has loaded anew at `hash`, in a window of that `width` and colour `scheme`.
    pub fn visit(&mut self, page: &Path, hash: &str, width: u32, scheme: &str) {
        let size =
            json!({ "width": width, "height": 400, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", size);
        let features = json!([{ "name": "prefers-color-scheme", "value": scheme }]);
        self.call("Emulation.setEmulatedMedia", json!({ "features": features }));
        self.events.clear();
        // An address that differs only after the `#` would not load the page again.
        let url = format!(
            "file://{}?{}#{hash}",
            page.display(),
            self.loader.as_str().unwrap_or_default()
        );
        let loader = self.call("Page.navigate", json!({ "url": url }))["loaderId"].take();
        self.await_load(|it| *it == loader);
    }

    pub fn reload(&mut self) {
        let earlier = self.loader.clone();
        self.events.clear();
        self.call("Page.reload", json!({}));
        self.await_load(|it| *it != earlier);
    }

    fn await_load(&mut self, is_awaited: impl Fn(&Value) -> bool) {
        loop {
            let steps =
                self.events("Page.lifecycleEvent").into_iter().map(|event| &event["params"]);
            let mut loaders = steps.filter(|step| step["name"] == "load").map(|it| &it["loaderId"]);
            if let Some(loader) = loaders.find(|it| is_awaited(it)) {
                self.loader = loader.clone();
                return;
            }
            let event = self.receive();
            self.events.push(event);
        }
    }

    fn receive(&mut self) -> Value {
        let mut bytes = Vec::new();
        self.replies.read_until(0, &mut bytes).unwrap();
        assert!(bytes.pop().is_some(), "chromium has ended; is it installed?");
        serde_json::from_slice(&bytes).unwrap()
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        let mut request = json!({ "id": 1, "method": method, "params": params });
        if !self.session.is_null() {
            request["sessionId"] = self.session.clone();
        }
        self.process.stdin.as_ref().unwrap().write_all(format!("{request}\0").as_bytes()).unwrap();
        loop {
            let mut message = self.receive();
            if message["id"] == 1 {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
            self.events.push(message);
        }
    }

    /// The value of `expression`, or of its promise. The page must have thrown no exception.
    pub fn evaluate(&mut self, expression: &str) -> Value {
        let request =
            json!({ "expression": expression, "returnByValue": true, "awaitPromise": true });
        let mut reply = self.call("Runtime.evaluate", request);
        assert!(reply["exceptionDetails"].is_null(), "{expression}: {reply}");
        assert_eq!(self.events("Runtime.exceptionThrown"), [&Value::Null; 0]);
        reply["result"]["value"].take()
    }

    /// Does `act`, and waits until that has led to another entry of the page's history.
    fn navigate(&mut self, act: impl FnOnce(&mut Self)) {
        self.evaluate(
            "void (window.moved = new Promise(done => addEventListener('popstate', () => done())))",
        );
        act(self);
        self.evaluate("moved");
    }

    pub fn back(&mut self) {
        self.navigate(|browser| drop(browser.evaluate("history.back()")));
    }

    /// Clicks a link within the page.
    pub fn follow(&mut self, selector: &str, text: &str) {
        self.navigate(|browser| browser.click(selector, text));
    }

    /// Presses `Enter` or `Tab`.
    pub fn press(&mut self, key: &str) {
        let (code, text) = if key == "Enter" { (13, "\r") } else { (9, "") };
        for step in ["keyDown", "keyUp"] {
            let event =
                json!({ "type": step, "key": key, "windowsVirtualKeyCode": code, "text": text });
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    /// The text of the element that has the keyboard.
    pub fn focused(&mut self) -> String {
        serde_json::from_value(self.evaluate("document.activeElement.textContent")).unwrap()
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
            "{element}.scrollIntoView({{block: 'center'}}); {element}.getClientRects()[0].toJSON()"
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
