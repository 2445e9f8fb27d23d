//! The viewer's flags, and `sandtable replay`.

use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use sandtable_input::Diagnostic;
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::Viewer;

/// How a viewer is served.
#[derive(Debug, Default, clap::Args)]
pub struct Options {
    /// The loopback address to serve the viewer on [default: a free port]
    #[arg(long, value_name = "ADDRESS")]
    pub view_listen: Option<SocketAddr>,
    /// Show this map in the viewer: a GeoTIFF, or a PNG or JPEG file with a world file beside it
    #[arg(long, value_name = "FILE")]
    pub backdrop: Option<PathBuf>,
    /// Only print the viewer's address, and do not open it
    #[arg(long)]
    pub no_browser: bool,
}

/// Shows a run in the browser: scrub it, and play it either way at any speed.
#[derive(Debug, clap::Parser)]
#[command(version)]
pub struct Arguments {
    /// The folder of a run, or its recording
    #[arg(value_name = "DIR")]
    run: PathBuf,
    /// How it is served.
    #[command(flatten)]
    pub options: Options,
}

impl Arguments {
    /// Serves until it is interrupted.
    pub fn run(self) -> ExitCode {
        match self.serve() {
            Ok(()) => ExitCode::SUCCESS,
            Err(error) => {
                let _ = writeln!(io::stderr(), "{error}");
                ExitCode::FAILURE
            }
        }
    }

    /// A viewer that shows the run.
    pub fn open(&self) -> Result<Viewer, Diagnostic> {
        let viewer = Viewer::open(&self.options, None)?;
        viewer.replay(&self.run).map(|()| viewer)
    }

    fn serve(&self) -> Result<(), Diagnostic> {
        let viewer = self.open()?;
        let interrupt = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, interrupt.clone())
                .map_err(|error| Diagnostic::error(format!("cannot catch Ctrl-C: {error}")))?;
        }
        let _ = write!(io::stdout(), "{}", viewer.announce(&self.options));
        await_interrupt(&interrupt);
        Ok(())
    }
}

/// Keeps a viewer up until the flag is set, unless it is so already.
pub fn await_interrupt(interrupt: &AtomicBool) {
    if !interrupt.load(Ordering::Relaxed) {
        let _ = writeln!(io::stderr(), "The viewer is served until Ctrl-C.");
    }
    while !interrupt.load(Ordering::Relaxed) {
        std::thread::sleep(Duration::from_millis(50));
    }
}
