//! C2SIM system commands.

use sandtable_input::Diagnostic;
use sandtable_input::xml::Element;

use super::position;
use crate::Command;
use crate::model::Documents;

pub(super) fn read(body: Element, documents: &mut Documents) {
    let command = documents.note(command(body));
    documents.commands.extend(command);
}

/// The first editions name the command in a code, and the later ones by an element.
fn command(body: Element) -> Result<Command, Diagnostic> {
    let first = body.children().map(Element::name).find(|name| !name.ends_with("Code"));
    let name = body.child_text("SystemCommandTypeCode").or(first);
    let name = name.ok_or_else(|| body.error("this system message names no command"))?;
    let is_it = |command: &Command| command.name().eq_ignore_ascii_case(name);
    if !is_it(&Command::Speed(1.0)) {
        return Ok(Command::PLAIN.into_iter().find(is_it).unwrap_or(Command::Other(name.into())));
    }
    match position::optional_number(body.find("SimulationRealtimeMultiple"))? {
        Some(multiple) if multiple > 0.0 => Ok(Command::Speed(multiple)),
        _ => Err(body.error("this command needs a SimulationRealtimeMultiple above zero")),
    }
}
