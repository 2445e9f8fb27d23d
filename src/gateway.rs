//! Finds a live exercise's gateway, and talks to it.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sandtable_access::{Credentials, ciphers};
use sandtable_c2_gateway::live::{ADDRESS_FILE, DEFAULT_ADDRESS, Receipt, Standing};
use sandtable_input::Diagnostic;
use ureq::Agent;
use ureq::tls::{Certificate, RootCerts, TlsConfig};

use crate::credentials::gateway_token;
use crate::setup::RUNS_FOLDER;

/// A gateway answers a `GET` at once.
const GREETING_PATIENCE: Duration = Duration::from_secs(5);
/// The first order of an exercise has the terrain prepared before it is answered.
const PATIENCE: Duration = Duration::from_mins(10);

pub struct Gateway {
    url: String,
    agent: Agent,
    /// With its scheme. It is empty if there is no token.
    authorization: String,
}

impl Gateway {
    /// Takes `host:port`, or either of the URLs that `serve` prints.
    pub fn at(address: &str) -> Self {
        Self::with(address, "http", TlsConfig::default(), String::new())
    }

    /// The same for one that has credentials, given the instructor's.
    pub fn secured(address: &str, credentials: &Credentials) -> Result<Self, Diagnostic> {
        let authority = Certificate::from_pem(credentials.authority.as_bytes())
            .map_err(|error| Diagnostic::error(format!("the credentials are damaged: {error}")))?;
        let tls = TlsConfig::builder().root_certs(RootCerts::new_with_certs(&[authority]));
        let tls = tls.unversioned_rustls_crypto_provider(ciphers()).build();
        Ok(Self::with(address, "https", tls, format!("Bearer {}", gateway_token(credentials)?)))
    }

    fn with(address: &str, scheme: &str, tls: TlsConfig, authorization: String) -> Self {
        let address = address.trim().split_once("://").map_or(address.trim(), |(_, rest)| rest);
        let config =
            Agent::config_builder().proxy(None).max_redirects(0).http_status_as_error(false);
        let agent = config.tls_config(tls).build().into();
        Self { url: format!("{scheme}://{address}"), agent, authorization }
    }

    /// The one that serves into a folder.
    pub fn of_run(folder: &Path) -> Result<Self, Diagnostic> {
        let address = fs::read_to_string(folder.join(ADDRESS_FILE)).map_err(|_| {
            Diagnostic::error(format!("no live exercise is being served into {}", folder.display()))
        })?;
        Ok(Self::at(&address))
    }

    /// Those that serve into `runs/` and answer, with their folders.
    pub fn in_runs() -> Vec<(PathBuf, Self)> {
        let entries = fs::read_dir(RUNS_FOLDER).into_iter().flatten().flatten();
        let open = |folder: PathBuf| {
            Some((Self::of_run(&folder).ok().filter(|it| it.standing().is_ok())?, folder))
        };
        let found = entries.filter_map(|entry| open(entry.path()));
        let mut found = Vec::from_iter(found.map(|(gateway, folder)| (folder, gateway)));
        found.sort_by(|a, b| a.0.cmp(&b.0));
        found
    }

    /// The only one in `runs/` or, if there is none, the one at the usual address.
    pub fn find() -> Result<Self, Diagnostic> {
        let mut found = Self::in_runs();
        if found.len() > 1 {
            let names =
                Vec::from_iter(found.iter().map(|(folder, _)| folder.display().to_string()));
            let message = format!("several exercises are being served: {}", names.join(", "));
            return Err(Diagnostic::error(message).help("name one with --run"));
        }
        Ok(found.pop().map_or_else(|| Self::at(&DEFAULT_ADDRESS.to_string()), |(_, it)| it))
    }

    pub fn standing(&self) -> Result<Standing, Diagnostic> {
        let request =
            self.authorise(self.agent.get(&self.url)).header("Accept", "application/json");
        let request = request.config().timeout_global(Some(GREETING_PATIENCE));
        let text = self.text(request.build().call())?;
        serde_json::from_str(&text).map_err(|_| match serde_json::from_str::<Receipt>(&text) {
            Ok(refusal) => Diagnostic::error(refusal.message),
            Err(_) => self.stranger(),
        })
    }

    pub fn send(&self, name: &str, document: &[u8]) -> Result<Receipt, Diagnostic> {
        let request = self.authorise(self.agent.post(&self.url)).query("name", name);
        let request = request.content_type("application/xml").header("Accept", "application/json");
        let response = request.config().timeout_global(Some(PATIENCE)).build().send(document);
        serde_json::from_str(&self.text(response)?).map_err(|_| self.stranger())
    }

    fn authorise<B>(&self, request: ureq::RequestBuilder<B>) -> ureq::RequestBuilder<B> {
        match self.authorization.as_str() {
            "" => request,
            value => request.header("Authorization", value),
        }
    }

    fn text(
        &self,
        response: Result<ureq::http::Response<ureq::Body>, ureq::Error>,
    ) -> Result<String, Diagnostic> {
        response.and_then(|mut response| response.body_mut().read_to_string()).map_err(|error| {
            Diagnostic::error(format!("cannot reach a gateway at {}: {error}", self.url))
                .help("start one with `sandtable serve`, and name it with --to or --run")
        })
    }

    fn stranger(&self) -> Diagnostic {
        Diagnostic::error(format!("what answers at {} is not a Sandtable gateway", self.url))
            .help("for one that has credentials, give the instructor's with --credentials")
    }
}
