use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Choice, Encoding, Genome, Problem};

/// An individual that is kept for later searches.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Case {
    /// Made of its problem and its genome.
    pub id: String,
    /// The name of the problem that it was for.
    pub problem: String,
    /// That problem's.
    pub encoding: Encoding,
    /// Its bits.
    pub genome: Genome,
    /// In that problem, and not inflated.
    pub fitness: f64,
    /// The ids of those that it was bred from, which need not have been kept, or of the case that it was injected as.
    pub parents: Vec<String>,
    /// Who made it.
    pub source: Source,
}

/// Who made a [`Case`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// It was the best so far of a search.
    Search,
    /// It is a person's plan.
    Person,
}

impl Case {
    /// Evaluates a person's choice. [`Choice::fitted`] finds that from a plan.
    pub fn of_person<P: Problem>(problem: &P, choice: &Choice) -> Result<Self, P::Error> {
        let (name, encoding) = (problem.name(), problem.encoding());
        let genome = encoding.encode(choice);
        let fitness = problem.fitness(&problem.express(&encoding.decode(&genome)))?;
        let (id, parents, source) = (id_of(&name, &genome), Vec::new(), Source::Person);
        Ok(Self { id, problem: name, encoding, genome, fitness, parents, source })
    }

    /// Whether it can be injected into a search with an encoding.
    pub fn fits(&self, encoding: Encoding) -> bool {
        self.encoding == encoding && self.genome.0.len() == encoding.bits()
    }
}

pub(crate) fn id_of(problem: &str, genome: &Genome) -> String {
    format!("{:016x}", xxh3_64(format!("{problem} {genome}").as_bytes()))
}
