//! `sandtable replay`, and the live branches that any viewer's "Branch from here" starts.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use sandtable_input::Diagnostic;
use sandtable_viewer::{Brancher, Options, await_interrupt};

use crate::run::catch_interrupts;
use crate::{serve, terminal};

/// Each has a thread here and processes of its own. When this is dropped, all are stopped in good order.
pub struct Branches(Starter);

#[derive(Clone)]
pub struct Starter {
    pub backdrop: Option<PathBuf>,
    pub interrupt: Arc<AtomicBool>,
    threads: Arc<Mutex<Vec<JoinHandle<()>>>>,
}

pub fn replay(arguments: &sandtable_viewer::Arguments) -> Result<(), Diagnostic> {
    let (viewer, interrupt) = (arguments.open()?, catch_interrupts()?);
    let branches = Branches::new(&arguments.options, &interrupt);
    viewer.offer_branches(branches.starter());
    terminal::print(&viewer.announce(&arguments.options));
    await_interrupt(&interrupt);
    Ok(())
}

impl Branches {
    pub fn new(viewing: &Options, interrupt: &Arc<AtomicBool>) -> Self {
        let (backdrop, interrupt) = (viewing.backdrop.clone(), interrupt.clone());
        Self(Starter { backdrop, interrupt, threads: Arc::default() })
    }

    pub fn starter(&self) -> Starter {
        self.0.clone()
    }
}

impl Drop for Branches {
    fn drop(&mut self) {
        self.0.interrupt.store(true, Ordering::Relaxed);
        let next = || self.0.threads.lock().unwrap_or_else(PoisonError::into_inner).pop();
        std::iter::from_fn(next).for_each(|thread| drop(thread.join()));
    }
}

impl Brancher for Starter {
    fn branch(&self, run: &Path, at: Duration) -> Result<String, Diagnostic> {
        let ((sender, answer), run, starter) = (mpsc::channel(), run.to_owned(), self.clone());
        let thread = thread::spawn(move || {
            let held = serve::hold_branch(&run, at, &starter, &|link| drop(sender.send(Ok(link))));
            if let Err(error) = held {
                terminal::complain(std::slice::from_ref(&error));
                let _ = sender.send(Err(error));
            }
        });
        self.threads.lock().unwrap_or_else(PoisonError::into_inner).push(thread);
        answer.recv().unwrap_or_else(|_| Err(Diagnostic::error("the branch ended before it began")))
    }
}
