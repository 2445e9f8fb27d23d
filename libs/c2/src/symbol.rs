//! The 15-letter symbol codes of APP-6 and MIL-STD-2525C, and what the later numeric ones come to.

use std::ops::Range;

use sandtable_proto::c2::Echelon;

use crate::model::Role;

const AFFILIATION: usize = 1;
const DIMENSION: usize = 2;
const FUNCTION: Range<usize> = 4..10;
const ECHELON: usize = 11;

/// The letters that C2SIM allows at the start of a code. The first stands in for any other.
const C2SIM_LETTERS: [&str; 4] = ["SGIWMO", "-PUAFNSHJKO", "-PAGMOSTUFVXLIZ", "-AP"];
const COUNTRY: Range<usize> = 12..14;

/// Whose side something is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Affiliation {
    /// Ours.
    Friendly,
    /// The enemy's.
    Hostile,
    /// Neither.
    Neutral,
}

impl Affiliation {
    /// Its JC3IEDM hostility code.
    pub(crate) fn code(self) -> &'static str {
        match self {
            Self::Friendly => "FR",
            Self::Hostile => "HO",
            Self::Neutral => "NEUTRL",
        }
    }

    pub(crate) fn from_code(code: &str) -> Option<Self> {
        match code.to_uppercase().as_str() {
            "FR" | "AFR" => Some(Self::Friendly),
            "HO" | "AHO" | "FAKER" | "JOKER" | "SUSPCT" => Some(Self::Hostile),
            "NEUTRL" | "ANT" => Some(Self::Neutral),
            _ => None,
        }
    }
}

/// In upper case, with `-` wherever the code says nothing.
#[derive(Clone, Debug)]
pub(crate) struct Symbol([u8; 15]);

impl Symbol {
    pub fn new(code: Option<&str>) -> Self {
        if let Some(code) = code.and_then(from_digits) {
            return Self::new(Some(&code));
        }
        let mut letters = [b'-'; 15];
        for (slot, letter) in letters.iter_mut().zip(code.unwrap_or_default().bytes()) {
            if letter.is_ascii_alphabetic() {
                *slot = letter.to_ascii_uppercase();
            }
        }
        Self(letters)
    }

    /// It with a battle dimension, unless it has one.
    pub fn in_dimension(mut self, letter: u8) -> Self {
        if self.0[DIMENSION] == b'-' {
            self.0[DIMENSION] = letter;
        }
        self
    }

    /// That of a ground unit.
    pub fn of_unit(affiliation: Affiliation, function: &str, echelon: Echelon) -> Self {
        let side = ['F', 'H', 'N'][affiliation as usize];
        let size = char::from(b"-ABCDEFGHIJ"[echelon as usize]);
        Self::new(Some(&format!("S{side}GP{function:-<6.6}-{size}")))
    }

    /// The symbol of a graphic that came with none.
    pub fn of_role(role: Role) -> Self {
        Self::new(Some(match role {
            Role::Objective => "GFGPOAO",
            Role::Area => "GFGPGAG",
            Role::Route => "GFGPOLKGM",
            Role::Axis => "GFGPOLAGM",
            Role::PhaseLine => "GFGPGLP",
            Role::Boundary => "GFGPGLB",
            Role::Screen => "GFTPUS",
            Role::Point => "GFGPGPP",
            Role::Other => "GFGPGL",
        }))
    }

    /// The code, in the letters that every dialect's schema allows.
    pub fn code(&self) -> String {
        let mut letters = self.0;
        letters[AFFILIATION] = match letters[AFFILIATION] {
            b'D' | b'M' => b'F',
            b'L' => b'N',
            other => other,
        };
        for (letter, allowed) in letters.iter_mut().zip(C2SIM_LETTERS.map(str::as_bytes)) {
            *letter = if allowed.contains(letter) { *letter } else { allowed[0] };
        }
        letters[COUNTRY].fill(b'-');
        if !b"AECGNSX".contains(&letters[COUNTRY.end]) {
            letters[COUNTRY.end] = b'-';
        }
        letters.map(char::from).iter().collect()
    }

    pub fn affiliation(&self) -> Option<Affiliation> {
        match self.0[AFFILIATION] {
            b'F' | b'A' | b'D' | b'M' => Some(Affiliation::Friendly),
            b'H' | b'S' | b'J' | b'K' => Some(Affiliation::Hostile),
            b'N' | b'L' => Some(Affiliation::Neutral),
            _ => None,
        }
    }

    /// What it is, if it is not of the ground. Aviation units are drawn as ground units, but fly.
    pub fn other_domain(&self) -> Option<&'static str> {
        match self.0[DIMENSION] {
            b'A' | b'P' => Some("an aircraft"),
            _ if self.is_afloat() => Some("a ship"),
            _ if self.function().starts_with("UCV") => Some("an aviation unit"),
            _ => None,
        }
    }

    pub fn is_afloat(&self) -> bool {
        matches!(self.0[DIMENSION], b'S' | b'U')
    }

    pub fn function(&self) -> String {
        self.0[FUNCTION]
            .iter()
            .take_while(|&&letter| letter != b'-')
            .map(|&l| char::from(l))
            .collect()
    }

    pub fn echelon(&self) -> Option<Echelon> {
        match self.0[ECHELON] {
            letter @ b'A'..=b'J' => Echelon::try_from(i32::from(letter - b'A') + 1).ok(),
            b'K'..=b'N' => Some(Echelon::Corps),
            _ => None,
        }
    }

    /// What a graphic with this symbol is for, if the symbol tells.
    pub fn role(&self) -> Option<Role> {
        let function = self.function();
        Some(match (self.0[DIMENSION], function.as_str()) {
            (b'G', "OAO") => Role::Objective,
            (b'G', "GLP" | "OLT" | "OLC") => Role::PhaseLine,
            (b'G', "GLB") => Role::Boundary,
            (b'G', "GL" | "GLF" | "GLC") => Role::Other,
            (b'G', "GAG") => Role::Area,
            (b'G', "GPP") => Role::Point,
            (b'G', axis) if axis.starts_with("OLA") => Role::Axis,
            (b'G', direction) if direction.starts_with("OLK") => Role::Route,
            (b'S', "LRM" | "LRA") => Role::Route,
            (b'T', "US" | "UG" | "UC") => Role::Screen,
            _ => return None,
        })
    }
}

/// The letters for a numeric code of APP-6D or 2525D, as far as its side, domain, size and main arms go.
fn from_digits(code: &str) -> Option<String> {
    const ARMS: [(&str, &str); 10] = [
        ("101204", "UCAA"),
        ("101205", "UCA"),
        ("101206", "UCV"),
        ("10121102", "UCIZ"),
        ("101211", "UCI"),
        ("101213", "UCR"),
        ("101301", "UCD"),
        ("101303", "UCF"),
        ("101407", "UCE"),
        ("151202", "EVAT"),
    ];
    if code.len() < 20 || !code.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let side = "PUAFNSH".chars().nth(code[3..4].parse().ok()?).unwrap_or('-');
    let dimension = match &code[4..6] {
        "01" | "02" | "05" => 'A',
        "30" => 'S',
        "35" => 'U',
        _ => 'G',
    };
    let entity = [&code[4..6], &code[10..16]].concat();
    let function = ARMS.iter().find(|(start, _)| entity.starts_with(start)).map_or("", |it| it.1);
    let sizes = [11, 12, 13, 14, 15, 16, 17, 18, 21, 22].into_iter().zip('A'..='J');
    let size = sizes.into_iter().find(|(number, _)| code[8..10].parse() == Ok(*number));
    Some(format!("S{side}{dimension}P{function:-<6}-{}", size.map_or('-', |it| it.1)))
}

/// The word of MSDL and the code of C2SIM.
pub(crate) fn echelon_words(echelon: Echelon) -> [&'static str; 2] {
    match echelon {
        Echelon::Unspecified => ["NONE", "NOS"],
        Echelon::Team => ["TEAM", "TEAM"],
        Echelon::Squad => ["SQUAD", "SQUAD"],
        Echelon::Section => ["SECTION", "SECT"],
        Echelon::Platoon => ["PLATOON", "PLT"],
        Echelon::Company => ["COMPANY", "COY"],
        Echelon::Battalion => ["BATTALION", "BN"],
        Echelon::Regiment => ["REGIMENT", "RGT"],
        Echelon::Brigade => ["BRIGADE", "BDE"],
        Echelon::Division => ["DIVISION", "DIV"],
        Echelon::Corps => ["CORPS", "CORPS"],
    }
}

/// From the words of MSDL and the codes of C2SIM.
pub(crate) fn echelon_from_word(word: &str) -> Option<Echelon> {
    Some(match word.to_uppercase().as_str() {
        "TEAM" | "CREW" => Echelon::Team,
        "SQUAD" => Echelon::Squad,
        "SECT" | "SECTION" => Echelon::Section,
        "PLT" | "PLATOON" | "DETACHMENT" => Echelon::Platoon,
        "COY" | "COYG" | "COMPANY" | "BATTERY" | "TROOP" => Echelon::Company,
        "BN" | "BNG" | "BATGRP" | "BATTALION" | "SQUADRON" => Echelon::Battalion,
        "RGT" | "REGIMENT" | "GROUP" => Echelon::Regiment,
        "BDE" | "BDEGRP" | "BRIGADE" => Echelon::Brigade,
        "DIV" | "DIVISION" => Echelon::Division,
        "CORPS" => Echelon::Corps,
        _ => return None,
    })
}
