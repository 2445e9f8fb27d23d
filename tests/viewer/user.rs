//! What a person does in the browser, with real input events.

use serde_json::json;

use super::browser::Browser;

impl Browser {
    /// Once it is to be seen.
    #[track_caller]
    fn element(&self, selector: &str) -> String {
        let found = self.until(&format!("[...document.querySelectorAll({})].find((it) => it.checkVisibility() || it.tagName === 'OPTION')", json!(selector)));
        format!(
            "/element/{}",
            found.as_object().unwrap().values().next().unwrap().as_str().unwrap()
        )
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        self.call(&(self.element(selector) + "/click"), json!({}));
    }

    #[track_caller]
    pub fn pick(&self, id: &str, value: &str) {
        self.click(&format!("#{id} option[value='{value}']"));
    }

    #[track_caller]
    pub fn type_in(&self, selector: &str, text: &str) {
        self.call(&(self.element(selector) + "/value"), json!({ "text": text }));
    }

    pub fn press(&self, key: &str) {
        let actions = ["keyDown", "keyUp"].map(|kind| json!({ "type": kind, "value": key }));
        self.call(
            "/actions",
            json!({ "actions": [{ "type": "key", "id": "keys", "actions": actions }] }),
        );
    }

    /// Presses at the first pixel of the page, and lets go at the last.
    pub fn drag(&self, pixels: &[[f64; 2]]) {
        let to = |[x, y]: &[f64; 2]| json!({ "type": "pointerMove", "x": x.round() as i32, "y": y.round() as i32 });
        let mut actions = Vec::from_iter(pixels.iter().map(to));
        actions.insert(1, json!({ "type": "pointerDown", "button": 0 }));
        actions.push(json!({ "type": "pointerUp", "button": 0 }));
        self.call(
            "/actions",
            json!({ "actions": [{ "type": "pointer", "id": "mouse", "actions": actions }] }),
        );
    }

    /// At a point of the plane, given as an expression.
    pub fn click_map(&self, point: &str) {
        let pixel = self.run(&format!(
            "await frame(); await frame();
             const [box, [x, y]] = [document.getElementById('map').getBoundingClientRect(), toScreen({point})];
             return [box.left + x, box.top + y];"
        ));
        self.drag(&[super::point(&pixel)]);
    }

    /// Answers a confirmation with yes.
    pub fn confirm(&self) {
        self.call("/alert/accept", json!({}));
    }

    #[track_caller]
    pub fn assert_console_is_clean(&self) {
        let log = self.call("/se/log", json!({ "type": "browser" }));
        assert_eq!(log, json!([]));
    }
}
