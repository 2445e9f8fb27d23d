//! `deploy/compose.yaml`, on an image of this build. That must be static: see `docs/development.md`.

mod faults;
mod uses;

use std::os::unix::fs::MetadataExt;
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};

use sandtable_sdk::Dial;

use crate::harness::{Desk, output_of, project};
use crate::hosting::Instructor;

/// Debian's `docker-compose`, which is version 1.
const OLD: &str = "docker-compose";
/// A later one.
const NEW: &str = "target/compose/bin/docker-compose";

/// Several exercises at once would be slow enough to look like faults.
static ENGINE: Mutex<()> = Mutex::new(());

/// A Compose project and its image, which are removed when this is dropped.
struct Stack {
    desk: Desk,
    name: String,
    program: &'static str,
    files: Vec<&'static str>,
    settings: Vec<(&'static str, String)>,
    _turn: MutexGuard<'static, ()>,
}

fn docker(arguments: &[&str]) -> String {
    output_of(Command::new("docker").args(arguments)).trim().into()
}

impl Stack {
    /// Nothing is started. The folder `work` on its desk is mounted.
    fn new(program: &'static str, settings: &[(&'static str, &str)]) -> Self {
        let (_turn, desk) = (ENGINE.lock().unwrap_or_else(PoisonError::into_inner), Desk::new());
        let folder = desk.path("").file_name().unwrap().to_string_lossy().to_lowercase();
        let name = format!("sandtable-test-{}", folder.trim_start_matches('.'));
        let mut script = Command::new(project("deploy/image.sh"));
        output_of(script.arg(&name).env("SANDTABLE", env!("CARGO_BIN_EXE_sandtable")));
        std::fs::create_dir(desk.path("work")).unwrap();
        let mut owner = desk.path("work").metadata().map(|it| (it.uid(), it.gid())).unwrap();
        if owner.0 == 0 {
            owner = (1000, 1000);
            std::os::unix::fs::chown(desk.path("work"), Some(1000), Some(1000)).unwrap();
        }
        let mut all = vec![
            ("SANDTABLE_IMAGE", name.clone()),
            ("SANDTABLE_FOLDER", desk.path("work").display().to_string()),
            ("SANDTABLE_USER", format!("{}:{}", owner.0, owner.1)),
        ];
        let ports = ["SANDTABLE_BROKER_PORT", "SANDTABLE_GATEWAY_PORT", "SANDTABLE_VIEWER_PORT"];
        let rest = ports.iter().map(|key| (*key, "0")).chain(settings.iter().copied());
        all.extend(rest.map(|(key, value)| (key, value.into())));
        Self { desk, name, program, files: vec!["compose.yaml"], settings: all, _turn }
    }

    fn command(&self, line: &str) -> Command {
        let program = if self.program == NEW { project(NEW) } else { OLD.into() };
        let mut command = Command::new(program);
        command.current_dir(project("deploy")).envs(self.settings.iter().cloned());
        command.args(["-p", &self.name]).args(self.files.iter().flat_map(|file| ["-f", file]));
        command.args(line.split(' '));
        command
    }

    #[track_caller]
    fn compose(&self, line: &str) -> String {
        output_of(&mut self.command(line))
    }

    fn up(&self) {
        self.compose("up -d");
        let (from, to) = (self.container("credentials"), self.desk.path("instructor"));
        docker(&["cp", &format!("{from}:/credentials/instructor"), to.to_str().unwrap()]);
    }

    fn container(&self, service: &str) -> String {
        let project = format!("--filter=label=com.docker.compose.project={}", self.name);
        let service = format!("--filter=label=com.docker.compose.service={service}");
        docker(&["ps", "--all", "--quiet", &project, &service])
    }

    fn inspect(&self, service: &str, format: &str) -> String {
        docker(&["inspect", "--format", format, &self.container(service)])
    }

    /// It changes when the container is started again.
    fn address_of(&self, service: &str) -> Option<String> {
        let format = "{{range .NetworkSettings.Ports}}{{range .}}{{.HostPort}}{{end}}{{end}}";
        let port = Some(self.inspect(service, format)).filter(|port| !port.is_empty())?;
        Some(format!("127.0.0.1:{port}"))
    }
}

impl Instructor for Stack {
    fn dial(&self) -> Option<Dial> {
        Some(Dial::new(&self.address_of("broker")?).credentials(self.desk.path("instructor")))
    }
}

impl Drop for Stack {
    fn drop(&mut self) {
        if let (true, Ok(logs)) =
            (std::thread::panicking(), self.command("logs --tail=30").output())
        {
            eprintln!("{}", String::from_utf8_lossy(&logs.stdout));
        }
        let all = "--profile=instructor --profile=batch --profile=third-side";
        let _ = self.command(&format!("{all} down --volumes --timeout=1")).output();
        for image in [format!("{}-cgf", self.name), self.name.clone()] {
            let _ = Command::new("docker").args(["rmi", &image]).output();
        }
    }
}
