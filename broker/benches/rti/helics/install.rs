//! Finds or installs HELICS, and compiles `program.c` against it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::{env, fs};

use sandtable_sdk::Failure;

const VERSION: &str = "3.6.1";
const HEADER: &str = "include/helics/helics.h";
const SCRATCH: &str = env!("CARGO_TARGET_TMPDIR");

/// The compiled program. The first call builds it.
pub fn program() -> Result<&'static Path, Failure> {
    static PROGRAM: OnceLock<Result<PathBuf, Failure>> = OnceLock::new();
    match PROGRAM.get_or_init(|| compile(&installation()?)) {
        Ok(program) => Ok(program),
        Err(error) => Err(format!("{error}\nhelp: `--only sandtable,tcp` needs no HELICS").into()),
    }
}

fn installation() -> Result<PathBuf, Failure> {
    if let Some(folder) = env::var_os("HELICS_INSTALL").map(PathBuf::from) {
        if !folder.join(HEADER).exists() {
            return Err(format!("HELICS_INSTALL is {folder:?}, which has no {HEADER}").into());
        }
        return Ok(folder.canonicalize()?);
    }
    let packages = Path::new(SCRATCH).join(format!("helics-{VERSION}"));
    let folder = packages.join("helics/install");
    if !folder.join(HEADER).exists() {
        eprintln!("Installing HELICS {VERSION} in {}", packages.display());
        let mut pip = Command::new("python3");
        pip.args(["-m", "pip", "install", "--no-deps", "--upgrade", "--target"]).arg(&packages);
        complete(pip.arg(format!("helics=={VERSION}")))?;
    }
    Ok(folder)
}

fn compile(installation: &Path) -> Result<PathBuf, Failure> {
    let libraries = ["lib64", "lib"].map(|name| installation.join(name));
    let libraries = libraries.iter().find(|folder| folder.exists());
    let libraries = libraries.ok_or_else(|| format!("{installation:?} has no lib64 or lib"))?;
    fs::create_dir_all(SCRATCH)?;
    let program = Path::new(SCRATCH).join("rti-helics");
    let mut cc = Command::new("cc");
    cc.args(["-O2", "-Wall", "-pthread", &format!("-DVERSION={VERSION:?}"), "-o"]).arg(&program);
    cc.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/rti/helics/program.c"));
    cc.arg("-isystem").arg(installation.join("include")).arg("-L").arg(libraries);
    complete(cc.args(["-Xlinker", "-rpath", "-Xlinker"]).arg(libraries).arg("-lhelics"))?;
    Ok(program)
}

fn complete(command: &mut Command) -> Result<(), Failure> {
    let output = command.output().map_err(|error| format!("cannot run {command:?}: {error}"))?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        return Err(format!("{command:?} failed:\n{}", complaint.trim_end()).into());
    }
    Ok(())
}
