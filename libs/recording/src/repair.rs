//! Mends a recording whose writer was killed, or ran out of room.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::FileExt;
use std::path::Path;

use mcap::MAGIC;
use mcap::records::op;
use sandtable_proto::rti::RecordedStep;

use crate::{Recorder, Recording};

/// A record begins with its kind, and the length of the rest.
const HEAD_BYTES: u64 = 9;

/// Gives a recording the index that other MCAP readers need or, with no room for that, at least an end.
pub fn repair(path: &Path) -> io::Result<()> {
    let recording = Recording::open(path)?;
    if recording.is_finished() {
        return Ok(());
    }
    let inputs = recording.inputs.iter().map(|(name, data)| (name.as_str(), data.as_slice()));
    let start =
        |draft: &Path| Recorder::create(draft, recording.seed, &recording.catalogue, inputs);
    rewrite(path, start, recording.steps()?, Recorder::finish).or_else(|_| seal(path))
}

/// Writes steps into a new recording, which then takes the place of a file. If that fails, the file stays.
pub fn rewrite<T>(
    path: &Path,
    start: impl FnOnce(&Path) -> io::Result<Recorder>,
    mut steps: impl Iterator<Item = io::Result<RecordedStep>>,
    finish: impl FnOnce(Recorder) -> io::Result<T>,
) -> io::Result<T> {
    let draft = path.with_extension("repairing");
    let _ = fs::remove_file(&draft);
    let write = || {
        let mut recorder = start(&draft)?;
        steps.try_for_each(|step| recorder.write(&step?))?;
        let finished = finish(recorder)?;
        fs::rename(&draft, path).map(|()| finished)
    };
    write().inspect_err(|_| drop(fs::remove_file(&draft)))
}

/// Ends a recording after its last whole record, with no index. It takes no more room than it had: on a
/// full disk, records give way to the end.
pub fn seal(path: &Path) -> io::Result<()> {
    let file = File::options().read(true).write(true).open(path)?;
    let empty = |kind: u8, length: usize| {
        [&[kind][..], &(length as u64).to_le_bytes(), &vec![0; length]].concat()
    };
    // Zeros stand for no checksums and no summary.
    let trailer = [&empty(op::DATA_END, 4), &empty(op::FOOTER, 20), MAGIC].concat();
    let mut sealed = Err(io::Error::other("it ends before its first record"));
    for end in ends_of_records(&file)?.into_iter().rev() {
        sealed = file
            .write_all_at(&trailer, end)
            .and_then(|()| file.set_len(end + trailer.len() as u64));
        if sealed.is_ok() {
            break;
        }
    }
    sealed
}

fn ends_of_records(file: &File) -> io::Result<Vec<u64>> {
    let (length, mut ends, mut at) = (file.metadata()?.len(), Vec::new(), MAGIC.len() as u64);
    let mut head = [0; HEAD_BYTES as usize];
    while file.read_exact_at(&mut head, at).is_ok() {
        let [kind, rest @ ..] = head;
        at = (at + HEAD_BYTES).saturating_add(u64::from_le_bytes(rest));
        if kind == op::DATA_END || at > length {
            break;
        }
        ends.push(at);
    }
    Ok(ends)
}

#[cfg(test)]
mod tests {
    use sandtable_proto::rti::Catalogue;

    use super::*;

    fn step(time_us: i64) -> RecordedStep {
        RecordedStep { time_us, sender: "a".into(), ..Default::default() }
    }

    #[test]
    fn a_recording_cut_anywhere_keeps_its_flushed_steps() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("whole.mcap");
        let inputs = [("order.xml", &b"<order/>"[..])];
        let mut recorder = Recorder::create(&path, 7, &Catalogue::default(), inputs).unwrap();
        recorder.write(&step(1)).unwrap();
        recorder.flush().unwrap();
        let flushed = fs::read(&path).unwrap().len();
        recorder.write(&step(2)).unwrap();
        recorder.finish().unwrap();
        let whole = fs::read(&path).unwrap();

        let lengths = (flushed..whole.len()).step_by(97).chain([whole.len()]);
        for (length, mend) in lengths.flat_map(|it| [(it, repair as fn(&Path) -> _), (it, seal)]) {
            fs::write(&path, &whole[..length]).unwrap();
            mend(&path).unwrap();
            let recording = Recording::open(&path).unwrap();
            let steps: Vec<_> = recording.steps().unwrap().map(Result::unwrap).collect();
            assert!(recording.is_finished());
            assert_eq!((recording.seed, &recording.inputs["order.xml"][..]), (7, inputs[0].1));
            assert!(steps == [step(1), step(2)] || (steps == [step(1)] && length < whole.len()));
        }
    }
}
