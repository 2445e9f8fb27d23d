//! `credentials.json`: all that one part of an exercise needs to prove itself and to know the others.

use std::fmt;
use std::fs::{self, File, Permissions};
use std::io::Write;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use ring::digest::{SHA256, digest};
use sandtable_input::{Diagnostic, Source};
use serde::{Deserialize, Serialize};

/// Names the credentials where no flag does.
pub const CREDENTIALS_VARIABLE: &str = "SANDTABLE_CREDENTIALS";

const FILE: &str = "credentials.json";
pub(crate) const FORMAT_VERSION: u32 = 1;

/// What one part holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Credentials {
    pub(crate) version: u32,
    /// Whose they are.
    pub name: String,
    /// For the broker.
    pub token: Secret,
    /// The certificate of the exercise's authority, in PEM.
    pub authority: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) server: Option<Identity>,
    /// Those whom a broker lets in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub guests: Vec<Guest>,
    /// What a C2 system shows the gateway.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gateway_token: Option<Secret>,
    /// What the keys in the viewer's links are made of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub viewer_secret: Option<Secret>,
}

/// A server's certificate and key, in PEM.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Identity {
    pub certificate: String,
    pub key: Secret,
}

/// The holder of a token, as the broker knows it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Guest {
    /// As in its own credentials.
    pub name: String,
    /// Any guest may also ask for the status and the metrics.
    pub rights: Vec<Right>,
    pub(crate) token_sha256: String,
}

/// What a guest may do at the broker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Right {
    /// Be the federate of its own name.
    Join,
    /// As a federate, stop the federation.
    Stop,
    /// Pause, resume, step, pace and end a federation.
    Clock,
    /// Bring in outside input.
    Inject,
    /// Read the recording, which has every audience's messages.
    Read,
    /// Put a request to the program that holds the broker.
    Petition,
    /// Add a federation.
    Create,
}

/// Text that stays out of logs.
#[derive(Clone, Serialize, Deserialize)]
pub struct Secret(pub(crate) String);

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("(secret)")
    }
}

impl Secret {
    /// 128 random bits, in hexadecimal.
    pub fn random() -> Result<Self, Diagnostic> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes)
            .map_err(|error| Diagnostic::error(format!("cannot make a secret: {error}")))?;
        Ok(Self(hex::encode(bytes)))
    }

    /// The text itself.
    pub fn reveal(&self) -> &str {
        &self.0
    }

    /// Hashes are compared, so the time taken does not tell how much of a guess is right.
    pub fn matches(&self, guess: &str) -> bool {
        sha256(&self.0) == sha256(guess)
    }

    /// One as long as a random one, which tells nothing of this one or of those for other purposes.
    pub fn derive(&self, purpose: &str) -> Self {
        Self(sha256(&format!("{purpose}/{}", self.0))[..32].into())
    }
}

pub(crate) fn sha256(text: &str) -> String {
    hex::encode(digest(&SHA256, text.as_bytes()))
}

impl Credentials {
    /// Reads the file, or the folder that holds it.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let path = if path.is_dir() { path.join(FILE) } else { path.into() };
        let wrong = |cause: String| {
            Diagnostic::error(format!("{} is not a file of credentials: {cause}", path.display()))
                .help("`sandtable credentials make` writes a folder of them for each part")
        };
        // The parser's own message could quote a secret.
        let at = |error: serde_json::Error| {
            wrong(format!("it cannot be read at line {}, column {}", error.line(), error.column()))
        };
        let credentials: Self = serde_json::from_str(Source::read(&path)?.text()).map_err(at)?;
        let is_token =
            |text: &str| !text.is_empty() && text.bytes().all(|it| it.is_ascii_graphic());
        match credentials.version {
            FORMAT_VERSION if is_token(credentials.token.reveal()) => Ok(credentials),
            FORMAT_VERSION => Err(wrong("its token is not one word of ASCII".into())),
            version => Err(wrong(format!("its format, version {version}, is not known here"))),
        }
    }

    /// Where a part's are, among those of an exercise.
    pub fn path(folder: &Path, name: &str) -> PathBuf {
        folder.join(name).join(FILE)
    }

    /// Writes them to their [`Credentials::path`]. Unless they are `shared`, only the owner can read them.
    pub fn write(&self, folder: &Path, shared: bool) -> Result<(), Diagnostic> {
        let path = Self::path(folder, &self.name);
        let write = || {
            fs::create_dir_all(folder.join(&self.name))?;
            fs::write(path.with_file_name(".gitignore"), format!("{FILE}\n"))?;
            let mut file =
                File::options().write(true).create(true).truncate(true).mode(0o600).open(&path)?;
            file.set_permissions(Permissions::from_mode(if shared { 0o644 } else { 0o600 }))?;
            file.write_all((serde_json::to_string_pretty(self)? + "\n").as_bytes())?;
            file.sync_all()
        };
        write().map_err(|error| Diagnostic::io("write", &path, &error))
    }

    /// The guest who holds a token.
    pub fn guest(&self, token: &str) -> Option<&Guest> {
        let hash = sha256(token);
        self.guests.iter().find(|guest| guest.token_sha256 == hash)
    }
}
