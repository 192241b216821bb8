//! Gives everything a legal name that is as close to the user's as it can be.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::compiler::ir::{EntryPoint, Module};

/// The words that a target has taken.
pub(crate) struct Vocabulary {
    /// Not allowed as any name.
    pub keywords: FxHashSet<&'static str>,
    /// Allowed for a struct's member alone.
    pub library: FxHashSet<&'static str>,
    /// Families of keywords that are too large to list.
    pub is_keyword: fn(&str) -> bool,
}

pub(crate) struct Namer {
    vocabulary: &'static Vocabulary,
    for_members: bool,
    /// Each name, with the last suffix that was tried for it.
    globals: FxHashMap<String, u32>,
    locals: FxHashMap<String, u32>,
    temporaries: u32,
}

/// Letters, digits and single underscores, after a letter.
fn sanitize(name: &str) -> String {
    // With room for the underscore that `escaped` may add.
    let mut clean = String::with_capacity(name.len() + 1);
    for &byte in name.as_bytes().iter().take(200) {
        match byte {
            b'a'..=b'z' | b'A'..=b'Z' => clean.push(byte as char),
            b'0'..=b'9' if clean.is_empty() => clean.extend(['n', byte as char]),
            b'0'..=b'9' => clean.push(byte as char),
            _ if clean.is_empty() || clean.ends_with('_') => {}
            _ => clean.push('_'),
        }
    }
    if clean.is_empty() { "unnamed".to_owned() } else { clean }
}

/// A name for the variable of a block that has none: `Scene` gives `scene`, and `UBO` gives `ubo`.
pub(crate) fn lower_first(name: &str) -> String {
    let (head, tail) = name.split_at(name.find(|c: char| !c.is_ascii_uppercase()).unwrap_or(name.len()));
    head.to_ascii_lowercase() + tail
}

impl Namer {
    pub fn new(vocabulary: &'static Vocabulary) -> Self {
        Self {
            vocabulary,
            for_members: false,
            globals: FxHashMap::default(),
            locals: FxHashMap::default(),
            temporaries: 0,
        }
    }

    /// A namer for the members of one struct.
    pub fn for_members(&self) -> Self {
        Self { for_members: true, ..Self::new(self.vocabulary) }
    }

    pub fn reserve(&mut self, name: &str) {
        self.globals.insert(name.to_owned(), 0);
    }

    pub fn begin_function(&mut self) {
        self.locals.clear();
        self.temporaries = 0;
    }

    /// An entry point's name. Its stage goes in front if another has that name, or if it is a `main` that the target has taken.
    pub fn entry_point(&mut self, module: &Module, entry: &EntryPoint) -> String {
        let is_shared = module.entry_points.iter().filter(|other| other.name == entry.name).count() > 1;
        if is_shared || &*entry.name == "main" && self.vocabulary.keywords.contains("main") {
            return self.global(&format!("{}_{}", entry.stage.name(), entry.name));
        }
        self.global(&entry.name)
    }

    pub fn global(&mut self, wanted: &str) -> String {
        let name = self.unused(wanted);
        self.reserve(&name);
        name
    }

    /// A name that lasts for the function. No user's name starts with an underscore, as a made-up one does.
    pub fn local(&mut self, wanted: Option<&str>) -> String {
        let Some(wanted) = wanted else {
            self.temporaries += 1;
            return format!("_{}", self.temporaries);
        };
        let name = self.unused(wanted);
        self.locals.insert(name.clone(), 0);
        name
    }

    fn unused(&mut self, wanted: &str) -> String {
        let name = self.escaped(sanitize(wanted));
        let Some(mut suffix) = self.locals.get(&name).or(self.globals.get(&name)).copied() else { return name };
        loop {
            suffix += 1;
            let numbered = self.escaped(format!("{}_{suffix}", name.trim_end_matches('_')));
            if !self.locals.contains_key(&numbered) && !self.globals.contains_key(&numbered) {
                self.locals.insert(name, suffix);
                return numbered;
            }
        }
    }

    /// A word that the target has taken gets an underscore.
    fn escaped(&self, mut name: String) -> String {
        let Vocabulary { keywords, library, is_keyword } = self.vocabulary;
        if keywords.contains(name.as_str()) || is_keyword(&name) || !self.for_members && library.contains(name.as_str())
        {
            name.push('_');
        }
        name
    }
}
