use quick_xml::escape::partial_escape;
use sandtable_input::{Diagnostic, Severity};
use serde::{Deserialize, Serialize};

/// What the sender of a document is told.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Receipt {
    /// What came of it.
    pub status: Verdict,
    /// The same in words, with the reason.
    pub message: String,
    /// The logical time at which it is in the journal, if it was accepted.
    pub time_s: Option<f64>,
    /// The ids of an order's tasks that will not be played. The errors and warnings say why.
    pub refused_tasks: Vec<String>,
    /// What is wrong.
    pub errors: Vec<String>,
    /// What was assumed or ignored.
    pub warnings: Vec<String>,
    /// Set if it is refused only for want of a broker.
    #[serde(skip)]
    pub is_for_now: bool,
}

/// What has come of a document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// It is in the journal, and acts.
    Accepted,
    /// It was accepted before, and does not act again.
    Duplicate,
    /// It is sound, and has no part in the simulation.
    Ignored,
    /// It does not act.
    Refused,
}

impl Verdict {
    /// As in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::Duplicate => "duplicate",
            Self::Ignored => "ignored",
            Self::Refused => "refused",
        }
    }
}

impl Receipt {
    /// One with no time and no diagnostics.
    pub fn new(status: Verdict, message: impl Into<String>) -> Self {
        let (refused_tasks, errors, warnings, is_for_now) = Default::default();
        Self {
            status,
            message: message.into(),
            time_s: None,
            refused_tasks,
            errors,
            warnings,
            is_for_now,
        }
    }

    /// Adds errors and warnings.
    pub fn with(mut self, diagnostics: &[Diagnostic]) -> Self {
        for diagnostic in diagnostics {
            match diagnostic.severity {
                Severity::Error => self.errors.push(diagnostic.line()),
                Severity::Warning => self.warnings.push(diagnostic.line()),
            }
        }
        self
    }

    /// For clients that expect nothing but XML. No C2 standard has a message that gives reasons.
    pub(super) fn to_xml(&self) -> String {
        let element = |name: &str, text: &str| {
            format!("  <{name}>{}</{name}>\n", partial_escape(text.replace(char::is_control, " ")))
        };
        let mut xml = String::from("<Receipt xmlns=\"urn:sandtable:receipt:1\">\n");
        xml += &element("Status", self.status.name());
        xml += &element("Message", &self.message);
        xml.extend(self.time_s.map(|time| element("Time", &time.to_string())));
        xml.extend(self.refused_tasks.iter().map(|id| element("RefusedTask", id)));
        xml.extend(self.errors.iter().map(|text| element("Error", text)));
        xml.extend(self.warnings.iter().map(|text| element("Warning", text)));
        xml + "</Receipt>\n"
    }
}
