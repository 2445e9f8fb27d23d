//! Makes the credentials of an exercise.

use rcgen::{
    BasicConstraints, CertificateParams, CertifiedIssuer, DnType, ExtendedKeyUsagePurpose, IsCa,
    KeyPair, KeyUsagePurpose,
};
use sandtable_input::Diagnostic;

use crate::credentials::{FORMAT_VERSION, Identity, sha256};
use crate::{BROKER_NAME, Credentials, Guest, Right, Secret};

/// The name of the broker's own credentials.
pub const BROKER: &str = "broker";
/// That of the gateway's.
pub const GATEWAY: &str = "gateway";
/// That of the viewer's.
pub const VIEWER: &str = "viewer";
/// That of the credentials with which a person runs the exercise.
pub const INSTRUCTOR: &str = "instructor";

const PARTS: [(&str, &[Right]); 4] = [
    (
        BROKER,
        &[Right::Join, Right::Clock, Right::Inject, Right::Read, Right::Petition, Right::Create],
    ),
    (INSTRUCTOR, &[Right::Clock, Right::Inject, Right::Read, Right::Petition, Right::Create]),
    (GATEWAY, &[Right::Join, Right::Stop, Right::Petition]),
    (VIEWER, &[Right::Clock, Right::Inject, Right::Read, Right::Petition]),
];
const THIS_MACHINE: [&str; 3] = ["localhost", "127.0.0.1", "::1"];
/// Apple's systems refuse a server's certificate that is valid for more than 825 days.
const VALID_DAYS: u32 = 800;

/// The name of the credentials of a side's MAS, counting from 1.
pub fn mas_of(side: usize) -> String {
    format!("mas-{side}")
}

/// The same of its CGF.
pub fn cgf_of(side: usize) -> String {
    format!("cgf-{side}")
}

/// The broker's come first. `hosts` are the names and addresses by which people reach the servers.
pub fn issue(
    federates: &[(String, &[Right])],
    hosts: &[String],
) -> Result<Vec<Credentials>, Diagnostic> {
    let cannot = |error| Diagnostic::error(format!("cannot make a certificate: {error}"));
    let authority = authority(&Secret::random()?.0[..8]).map_err(cannot)?;
    let (gateway_token, viewer_secret) = (Secret::random()?, Secret::random()?);
    let (mut all, mut guests) = (Vec::<Credentials>::new(), Vec::new());
    for (name, rights) in PARTS.into_iter().chain(federates.iter().map(|it| (&*it.0, it.1))) {
        check(name, &all)?;
        let token = Secret::random()?;
        let token_sha256 = sha256(token.reveal());
        guests.push(Guest { name: name.into(), rights: rights.into(), token_sha256 });
        let serves = [BROKER, GATEWAY, VIEWER].contains(&name);
        let held_by =
            |part, secret: &Secret| [part, INSTRUCTOR].contains(&name).then(|| secret.clone());
        all.push(Credentials {
            version: FORMAT_VERSION,
            name: name.into(),
            token,
            authority: authority.pem(),
            server: serves
                .then(|| identity(name, hosts, &authority))
                .transpose()
                .map_err(cannot)?,
            guests: Vec::new(),
            gateway_token: held_by(GATEWAY, &gateway_token),
            viewer_secret: held_by(VIEWER, &viewer_secret),
        });
    }
    all[0].guests = guests;
    Ok(all)
}

/// A name becomes that of a folder.
fn check(name: &str, earlier: &[Credentials]) -> Result<(), Diagnostic> {
    let is_plain = |it: char| it.is_alphanumeric() || "-_.".contains(it);
    let fault = match name {
        _ if earlier.iter().any(|other| other.name == name) => "another part has that name",
        _ if name.is_empty() || name.starts_with('.') || !name.chars().all(is_plain) => {
            "a name has only letters, digits, hyphens, underscores and inner dots"
        }
        _ => return Ok(()),
    };
    Err(Diagnostic::error(format!("cannot make credentials for {name:?}: {fault}")))
}

fn authority(serial: &str) -> Result<CertifiedIssuer<'static, KeyPair>, rcgen::Error> {
    let mut parameters = parameters(&format!("Sandtable exercise {serial}"), Vec::new())?;
    parameters.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
    parameters.key_usages = vec![KeyUsagePurpose::KeyCertSign];
    CertifiedIssuer::self_signed(parameters, KeyPair::generate()?)
}

fn identity(
    name: &str,
    hosts: &[String],
    authority: &CertifiedIssuer<KeyPair>,
) -> Result<Identity, rcgen::Error> {
    let own = [name].into_iter().chain((name == BROKER).then_some(BROKER_NAME));
    let names = own.chain(THIS_MACHINE).map(String::from).chain(hosts.iter().cloned());
    let mut parameters = parameters(&format!("Sandtable {name}"), names.collect())?;
    parameters.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
    parameters.use_authority_key_identifier_extension = true;
    let key = KeyPair::generate()?;
    let certificate = parameters.signed_by(&key, authority)?.pem();
    Ok(Identity { certificate, key: Secret(key.serialize_pem()) })
}

/// Valid from yesterday, for the hosts whose clocks are behind.
fn parameters(title: &str, names: Vec<String>) -> Result<CertificateParams, rcgen::Error> {
    let day = std::time::Duration::from_hours(24);
    let mut parameters = CertificateParams::new(names)?;
    parameters.distinguished_name.push(DnType::CommonName, title);
    parameters.not_before = (std::time::SystemTime::now() - day).into();
    parameters.not_after = parameters.not_before + day * VALID_DAYS;
    Ok(parameters)
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    fn with(name: &str) -> Result<Vec<Credentials>, Diagnostic> {
        issue(&[(name.into(), &[Right::Join])], &[])
    }

    #[test]
    fn a_part_holds_no_secret_of_another_and_shows_none_of_its_own() {
        let (all, folder) = (with("mas-1").unwrap(), tempfile::tempdir().unwrap());
        for own in &all {
            own.write(folder.path(), false).unwrap();
            let path = Credentials::path(folder.path(), &own.name);
            assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
            let text = std::fs::read_to_string(&path).unwrap();
            let held = all.iter().filter(|other| text.contains(other.token.reveal()));
            assert_eq!(Vec::from_iter(held.map(|it| &it.name)), [&own.name]);
            let read = Credentials::read(path.parent().unwrap()).unwrap();
            assert_eq!(all[0].guest(read.token.reveal()).unwrap().name, own.name);
            let shown = format!("{read:?}");
            assert!(!shown.contains(own.token.reveal()) && !shown.contains("PRIVATE KEY"));
        }
        let federate = all.last().unwrap();
        assert!(federate.server.is_none() && federate.viewer_secret.is_none());
        assert!(all[0].guest("").is_none());
    }

    #[test]
    fn a_name_that_is_taken_or_is_a_path_is_refused() {
        assert!(["viewer", "../x", "..", ""].iter().all(|name| with(name).is_err()));
    }
}
