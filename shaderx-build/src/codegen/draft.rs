//! A draft: generated modules before equal items are merged.
//!
//! A draft is one string, so that a folder's is its programs' joined, with nothing to parse. When it is
//! printed, the first module with an item defines it and the others re-export it.

use std::collections::BTreeSet;

use shaderx::host::Stages;

/// Ends a record. No generated text has control characters: names and paths are escaped.
const END: char = '\0';
/// Parts a record's fields.
const NEXT: char = '\x1f';

#[derive(Default)]
pub struct Draft {
    records: String,
    /// The names of the structs that the setting `types` has replaced, or could.
    pub type_names: BTreeSet<String>,
}

pub enum Record<'a> {
    Item(&'a str),
    Shared {
        name: &'a str,
        key: &'a str,
        text: &'a str,
    },
    Once {
        key: &'a str,
        text: &'a str,
    },
    Set(SetModule<'a>),
    Relative(Relative<'a>),
    Open {
        name: &'a str,
        doc: &'a str,
    },
    Close,
    /// What [`clashes`](super::clashes) compares. It is not printed.
    Layouts(&'a str),
}

/// The module of a descriptor set.
#[derive(Clone, Copy)]
pub struct SetModule<'a> {
    pub name: &'a str,
    pub doc: &'a str,
    /// Equal for sets that can be one bind group, if their [terms](super::terms) agree.
    pub key: &'a str,
    /// The items that those share.
    pub layout: &'a str,
    /// The items that spell the set in this program's names and types.
    pub bindings: &'a str,
    /// Equal where those are.
    pub bindings_key: &'a str,
}

/// A buffer's struct, which binds in place of others that have the same members and other padding at the end.
#[derive(Clone, Copy)]
pub struct Relative<'a> {
    pub name: &'a str,
    /// The key of its definition.
    pub key: &'a str,
    /// Equal for structs that differ only in that padding.
    pub members_key: &'a str,
    /// The key of those members' struct.
    pub inner_key: &'a str,
    /// It is a block around that struct. Two blocks never stand for each other.
    pub is_wrapper: bool,
}

impl Draft {
    /// Adds an item, as whole lines.
    pub fn item(&mut self, text: &str) {
        self.record(&["I", text]);
    }

    /// Adds an item that defines `name`, and is the same as any other with this key.
    pub fn shared(&mut self, name: &str, key: &str, text: &str) {
        self.record(&["S", name, key, text]);
    }

    /// Adds an item that has no name, unless there is one with this key.
    pub fn once(&mut self, key: &str, text: &str) {
        self.record(&["1", key, text]);
    }

    pub fn set(&mut self, set: SetModule<'_>) {
        self.record(&["G", set.name, set.doc, set.key, set.layout, set.bindings, set.bindings_key]);
    }

    pub fn relative(&mut self, it: Relative<'_>) {
        self.record(&["R", it.name, it.key, it.members_key, it.inner_key, &it.is_wrapper.to_string()]);
    }

    /// Starts a public module.
    pub fn open(&mut self, name: &str, doc: &str) {
        self.record(&["O", name, doc]);
    }

    pub fn close(&mut self) {
        self.record(&["C"]);
    }

    pub fn layouts(&mut self, text: &str) {
        self.record(&["L", text]);
    }

    /// Adds what [`as_str`](Self::as_str) gave for another draft.
    pub fn append(&mut self, other: &str) {
        self.records.push_str(other);
    }

    pub fn as_str(&self) -> &str {
        &self.records
    }

    fn record(&mut self, fields: &[&str]) {
        self.records.push_str(&fields.join("\x1f"));
        self.records.push(END);
    }
}

/// The records in what [`Draft::as_str`] gave.
pub fn records(draft: &str) -> impl Iterator<Item = Record<'_>> {
    draft.split_terminator(END).filter_map(Record::parse)
}

impl<'a> Record<'a> {
    fn parse(record: &'a str) -> Option<Self> {
        let mut fields = record.split(NEXT);
        let mut next = || fields.next();
        Some(match next()? {
            "I" => Self::Item(next()?),
            "S" => Self::Shared { name: next()?, key: next()?, text: next()? },
            "1" => Self::Once { key: next()?, text: next()? },
            "G" => Self::Set(SetModule {
                name: next()?,
                doc: next()?,
                key: next()?,
                layout: next()?,
                bindings: next()?,
                bindings_key: next()?,
            }),
            "R" => Self::Relative(Relative {
                name: next()?,
                key: next()?,
                members_key: next()?,
                inner_key: next()?,
                is_wrapper: next()? == "true",
            }),
            "O" => Self::Open { name: next()?, doc: next()? },
            "L" => Self::Layouts(next()?),
            _ => Self::Close,
        })
    }
}

/// `stages` as an expression, where `host` is in scope.
pub fn stages_expression(stages: Stages) -> &'static str {
    match stages.bits() {
        0 => "host::Stages::NONE",
        1 => "host::Stages::VERTEX",
        2 => "host::Stages::FRAGMENT",
        3 => "host::Stages::VERTEX_FRAGMENT",
        4 => "host::Stages::COMPUTE",
        5 => "host::Stages::VERTEX.union(host::Stages::COMPUTE)",
        6 => "host::Stages::FRAGMENT.union(host::Stages::COMPUTE)",
        _ => "host::Stages::VERTEX_FRAGMENT.union(host::Stages::COMPUTE)",
    }
}
