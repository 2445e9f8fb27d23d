//! `sandtable credentials`.

use std::path::PathBuf;

use sandtable_access::{CREDENTIALS_VARIABLE, Credentials, Right, cgf_of, issue, mas_of};
use sandtable_input::Diagnostic;

use crate::terminal;

/// The RPR FOM has thirty forces.
const MAX_SIDES: i64 = 30;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make the certificates and tokens of an exercise, in a folder for each part
    Make(Make),
    /// Print the links to the viewer
    Links {
        /// Where people reach the viewer
        #[arg(long, value_name = "HOST:PORT", env = "SANDTABLE_VIEWER")]
        viewer: String,
        #[command(flatten)]
        own: Own,
    },
    /// Print the token that a C2 system shows the gateway
    Token(Own),
    /// Print the certificate that a browser or a C2 system is to trust
    Authority(Own),
}

#[derive(clap::Args)]
pub struct Make {
    /// The folder to write them to
    dir: PathBuf,
    /// A name or address by which browsers and C2 systems will reach the servers; repeat it for several
    #[arg(long = "host", value_name = "NAME")]
    hosts: Vec<String>,
    /// How many sides get a MAS and a CGF
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u8).range(..=MAX_SIDES))]
    sides: u8,
    /// A federate of a federation of your own, which may also stop that; repeat it for several
    #[arg(long = "federate", value_name = "NAME")]
    federates: Vec<String>,
    /// For folders that are each a container's volume: keep a whole set that is there, and let any user read them
    #[arg(long)]
    volumes: bool,
}

#[derive(clap::Args)]
pub struct Own {
    /// The instructor's credentials
    #[arg(long, value_name = "DIR", env = CREDENTIALS_VARIABLE)]
    credentials: PathBuf,
}

impl Command {
    pub fn run(self) -> Result<(), Diagnostic> {
        terminal::print(&match self {
            Self::Make(make) => make.run()?,
            Self::Links { viewer, own } => sandtable_viewer::links(&own.read()?, &viewer)?,
            Self::Token(own) => format!("{}\n", gateway_token(&own.read()?)?),
            Self::Authority(own) => own.read()?.authority,
        });
        Ok(())
    }
}

impl Own {
    fn read(&self) -> Result<Credentials, Diagnostic> {
        Credentials::read(&self.credentials)
    }
}

pub fn gateway_token(credentials: &Credentials) -> Result<&str, Diagnostic> {
    credentials.gateway_token.as_ref().map(|token| token.reveal()).ok_or_else(|| {
        Diagnostic::error(format!(
            "the credentials of {} have no token for the gateway",
            credentials.name
        ))
        .help("give the instructor's")
    })
}

impl Make {
    fn run(self) -> Result<String, Diagnostic> {
        let sides = (1..=self.sides.into()).flat_map(|side| [mas_of(side), cgf_of(side)]);
        let own = self.federates.into_iter().map(|name| (name, &[Right::Join, Right::Stop][..]));
        let federates = Vec::from_iter(sides.map(|name| (name, &[Right::Join][..])).chain(own));
        let (all, folder) = (issue(&federates, &self.hosts)?, self.dir.display());
        let paths = Vec::from_iter(all.iter().map(|it| Credentials::path(&self.dir, &it.name)));
        match paths.iter().find(|path| path.exists()) {
            Some(_) if self.volumes && is_one_set(&paths) => {
                return Ok(format!("The credentials in {folder} are kept.\n"));
            }
            Some(taken) if !self.volumes => {
                let error = Diagnostic::error(format!("{} exists already", taken.display()));
                return Err(error.help("name another folder"));
            }
            _ => {
                all.iter().try_for_each(|credentials| credentials.write(&self.dir, self.volumes))?
            }
        }
        let names = Vec::from_iter(all.iter().map(|it| it.name.as_str())).join(", ");
        Ok(format!(
            "Wrote credentials into {folder}, in a folder for each of: {names}.\nGive each part its own, and no other.\n"
        ))
    }
}

fn is_one_set(paths: &[PathBuf]) -> bool {
    let authorities =
        Vec::from_iter(paths.iter().map(|it| Some(Credentials::read(it).ok()?.authority)));
    authorities.iter().all(|it| it.is_some() && *it == authorities[0])
}
