//! How ids compare, and what stands for one where a schema wants a UUID.

use uuid::Uuid;

/// The UUID that an id is or, if it is none, one that is made of it.
///
/// Two ids are the same if their keys are, so a reference holds in either spelling. Letter case and the
/// kind of space do not count, since names are typed.
pub fn id_key(id: &str) -> Uuid {
    Uuid::try_parse(id.trim()).unwrap_or_else(|_| {
        let plain = Vec::from_iter(id.split_whitespace()).join(" ").to_lowercase();
        Uuid::new_v5(&Uuid::NAMESPACE_OID, plain.as_bytes())
    })
}

/// A task's id as people are shown it: only the start of a UUID, or the end if the start is all zeros.
pub fn short_id(id: &str) -> &str {
    match Vec::from_iter(id.split('-'))[..] {
        ["00000000", _, _, _, _] if id.len() == 36 && id.contains(|c| c != '0' && c != '-') => {
            id[9..].trim_start_matches(['0', '-']).trim_end_matches("-000000000000")
        }
        [start, _, _, _, _] if id.len() == 36 => start,
        _ => id,
    }
}

pub(crate) fn is_uuid(id: &str) -> bool {
    Uuid::try_parse(id).is_ok()
}

/// An id, or the name in its place if the id was made of that.
pub(crate) fn plainest<'a>(id: Option<&'a str>, name: Option<&'a str>) -> Option<&'a str> {
    let is_its_source = |name: &&str| id.is_none_or(|id| is_uuid(id) && id_key(id) == id_key(name));
    name.filter(is_its_source).or(id)
}

/// IBML09's labels allow few characters. Any other is written as its code point, like `_xF8_`.
pub(crate) fn to_label(id: &str) -> String {
    let is_plain =
        |byte: u8| byte.is_ascii_alphanumeric() | matches!(byte, b'/' | b'.' | b' ' | b'-');
    if id.bytes().fold(true, |all, byte| all & is_plain(byte)) {
        return id.into();
    }
    let mut label = String::with_capacity(id.len());
    for (index, character) in id.char_indices() {
        let is_allowed = u8::try_from(character).is_ok_and(is_plain) || character == '_';
        match is_allowed && !id[index..].starts_with("_x") {
            true => label.push(character),
            false => label += &format!("_x{:X}_", u32::from(character)),
        }
    }
    label
}

/// Undoes [`to_label`]. A label that it would not have written is left as it is.
pub(crate) fn from_label(label: &str) -> String {
    let (mut id, mut rest) = (String::new(), label);
    while let Some((before, after)) = rest.split_once("_x") {
        let Some((digits, after)) = after.split_once('_') else { return label.into() };
        let character = u32::from_str_radix(digits, 16).ok().and_then(char::from_u32);
        id.extend(before.chars().chain(character.filter(|it| !it.is_control())));
        rest = after;
    }
    id += rest;
    if to_label(&id) == label { id } else { label.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_and_the_uuid_that_is_made_of_it_are_the_same() {
        let made = id_key("B\u{a0} Coy").to_string();
        assert_eq!(made, "0183cb5d-385b-50c8-b5ce-bfacbde9289d");
        assert_eq!(id_key(&made.to_uppercase()), id_key("b coy"));
        assert_eq!(plainest(Some(&made), Some("B Coy")), Some("B Coy"));
        assert_eq!(plainest(Some(&made), Some("C Coy")), Some(made.as_str()));
    }

    #[test]
    fn labels_come_back_and_other_peoples_stay() {
        assert_eq!(to_label("Bodø <1>"), "Bod_xF8_ _x3C_1_x3E_");
        for id in ["Bodø <1>", "a_xF8_", "_ø", "第1"] {
            assert_eq!(from_label(&to_label(id)), id);
        }
        for label in ["coy_x41_b", "a_x1_b", "unit_xray", "a_xx_"] {
            assert_eq!(from_label(label), label);
        }
    }
}
