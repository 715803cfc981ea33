//! Which column of a table holds which quantity of a model.

use std::fmt;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::error::{DataError, quoted};
use super::headers::{describes, names_time, says_time, words};
use super::table::Table;
use crate::model::Model;

/// What a column holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Ignored,
    Time,
    X,
    Y,
    Run,
    State(String),
    Parameter(String),
}

/// A role for each column. The user may change them before the table becomes a data set.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Matching {
    pub roles: Vec<Role>,
}

impl Role {
    /// Every role that a column can have for this model.
    pub fn choices(model: &Model) -> Vec<Self> {
        let states = model.states.iter().map(|state| Self::State(state.name.clone()));
        let parameters = model.parameters.iter().map(|parameter| Self::Parameter(parameter.name.clone()));
        [Self::Ignored, Self::Time]
            .into_iter()
            .chain(Self::axes(model))
            .chain(states)
            .chain([Self::Run])
            .chain(parameters)
            .collect()
    }

    pub(super) fn axes(model: &Model) -> impl Iterator<Item = Self> {
        [Self::X, Self::Y].into_iter().take(model.space.as_ref().map_or(0, |space| space.points.len()))
    }

    /// Its name in `[learn] columns`.
    pub fn name(&self) -> &str {
        match self {
            Self::Ignored => "",
            Self::Time => "t",
            Self::X => "x",
            Self::Y => "y",
            Self::Run => "run",
            Self::State(name) | Self::Parameter(name) => name,
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Ignored => f.write_str("ignored"),
            Self::Time => f.write_str("time t"),
            Self::Run => f.write_str("run"),
            Self::X | Self::Y => write!(f, "position {}", self.name()),
            Self::State(name) => write!(f, "state {name}"),
            Self::Parameter(name) => write!(f, "parameter {name}"),
        }
    }
}

impl Matching {
    /// Follows `[learn] columns`, then equal names, then headers that can mean only one thing.
    /// A parameter is taken from a column only where the model says so.
    pub fn guess(table: &Table, model: &Model) -> Self {
        let mut matching = Self { roles: vec![Role::Ignored; table.headers.len()] };
        let (mapped, observed) = (&model.learn.columns, &model.learn.observe);
        let mut wanted = Role::choices(model);
        wanted.retain(|role| match role {
            Role::Ignored => false,
            Role::State(name) => observed.is_empty() || observed.contains(name),
            Role::Parameter(name) => mapped.contains_key(name),
            _ => true,
        });
        for role in &wanted {
            let header = mapped.get(role.name()).filter(|header| table.headers.contains(header));
            matching.assign_all(table, role, header.map(String::as_str));
        }
        let spelled_alike =
            |role: &Role, header: &str| mapped.get(role.name()).is_some_and(|name| words(name) == words(header));
        matching.assign_if_unambiguous(table, &wanted, spelled_alike);
        for role in &wanted {
            matching.assign_all(table, role, Some(role.name()));
        }
        wanted.retain(|role| !mapped.contains_key(role.name()));
        let loosely = |test: fn(&Role, &str) -> bool| {
            move |role: &Role, header: &str| model.state_index(header).is_none() && test(role, header)
        };
        let tests: [fn(&Role, &str) -> bool; 5] = [
            |role, header| header.to_lowercase() == role.name().to_lowercase(),
            |role, header| *role == Role::Time && says_time(&words(header)),
            |role, header| header.starts_with(role.name()) && describes(&words(header), role.name()),
            |role, header| describes(&words(header), role.name()),
            |role, header| *role == Role::Time && names_time(&words(header)),
        ];
        for test in tests {
            matching.assign_if_unambiguous(table, &wanted, loosely(test));
        }
        matching
    }

    /// Two columns with this header both get the role, for [`Self::check`] to refuse.
    fn assign_all(&mut self, table: &Table, role: &Role, header: Option<&str>) {
        if self.column(role).is_none() {
            let named = self.roles.iter_mut().zip(&table.headers).filter(|(_, name)| Some(name.as_str()) == header);
            named.filter(|(taken, _)| **taken == Role::Ignored).for_each(|(taken, _)| *taken = role.clone());
        }
    }

    fn assign_if_unambiguous(&mut self, table: &Table, wanted: &[Role], fits: impl Fn(&Role, &str) -> bool) {
        let mut pairs = Vec::new();
        for role in wanted.iter().filter(|role| self.column(role).is_none()) {
            let free = (0..self.roles.len()).filter(|&column| self.roles[column] == Role::Ignored);
            pairs.extend(free.filter(|&column| fits(role, &table.headers[column])).map(|column| (role, column)));
        }
        for &(role, column) in &pairs {
            if pairs.iter().filter(|other| other.0 == role || other.1 == column).count() == 1 {
                self.roles[column] = role.clone();
            }
        }
    }

    pub fn column(&self, role: &Role) -> Option<usize> {
        self.roles.iter().position(|taken| taken == role)
    }

    /// The `[learn] columns` that repeat this matching.
    pub fn columns(&self, table: &Table) -> IndexMap<String, String> {
        let needs_saying = |(role, header): &(&Role, &String)| match role {
            Role::Ignored => false,
            Role::Parameter(_) => true,
            _ => role.name() != *header,
        };
        let pairs = self.roles.iter().zip(&table.headers).filter(needs_saying);
        pairs.map(|(role, header)| (role.name().to_owned(), header.clone())).collect()
    }

    /// That the roles belong to the model, that none is given twice, and that the needed ones are there.
    pub(super) fn check(&self, table: &Table, model: &Model) -> Result<(), DataError> {
        let choices = Role::choices(model);
        if self.roles.len() != table.headers.len() || !self.roles.iter().all(|role| choices.contains(role)) {
            return Err(DataError::new("the columns were matched for another table or model; match them again"));
        }
        for (column, role) in self.roles.iter().enumerate().filter(|(_, role)| **role != Role::Ignored) {
            if let Some(first) = self.column(role).filter(|&first| first != column) {
                let cause =
                    format!("columns {} and {} both hold the {role}; rename or ignore one", first + 1, column + 1);
                return Err(DataError::new(cause));
            }
        }
        if let Some(role) = [Role::Time].into_iter().chain(Role::axes(model)).find(|role| self.column(role).is_none()) {
            return Err(missing(table, &format!("the {role}"), role.name()));
        }
        if !self.roles.iter().any(|role| matches!(role, Role::State(_))) {
            let names: Vec<&str> = model.states.iter().map(|state| state.name.as_str()).collect();
            let example = model.learn.observe.first().map_or(names[0], String::as_str);
            return Err(missing(table, &format!("any of the states ({})", names.join(", ")), example));
        }
        Ok(())
    }

    /// That everything which the model file expects of the data is there.
    pub(super) fn check_expected(&self, table: &Table, model: &Model) -> Result<(), DataError> {
        let is_absent = |name: &str| self.roles.iter().all(|role| role.name() != name);
        if let Some((name, header)) = model.learn.columns.iter().find(|(name, _)| {
            let is_unobserved = model.state_index(name).is_some() && !model.learn.observe.is_empty();
            is_absent(name) && !is_unobserved
        }) {
            let cause = format!("[learn] columns takes {name} from {}, but {}", quoted(header), listing(table));
            return Err(DataError::new(cause));
        }
        match model.learn.observe.iter().find(|name| is_absent(name)) {
            Some(name) => Err(missing(table, &format!("the observed state {name}"), name)),
            None => Ok(()),
        }
    }
}

fn listing(table: &Table) -> String {
    let headers: Vec<String> = table.headers.iter().take(12).map(|header| quoted(header)).collect();
    format!("the columns are {}{}", headers.join(", "), if table.headers.len() > 12 { ", …" } else { "" })
}

fn missing(table: &Table, what: &str, name: &str) -> DataError {
    let fix = format!("Name one {name}, or add columns = {{ {name} = \"its header\" }} under [learn]");
    DataError::new(format!("no column clearly holds {what}: {}. {fix}", listing(table)))
}
