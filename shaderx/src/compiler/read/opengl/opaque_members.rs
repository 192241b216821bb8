//! Takes samplers and images out of structs, since no block can hold them.
//!
//! ```text
//! before: struct Light { vec3 color; sampler2D map; };   uniform Light lights[4];   shade(lights[i]);
//! after:  struct Light { vec3 color; };   uniform Light lights[4];   uniform sampler2D lights_map[4];
//!         shade(lights[i], lights_map[i]);
//! ```
//!
//! Only uniforms and parameters can have such a struct, and all that code can do with one is to
//! index it, select from it and pass it on.

use rustc_hash::{FxHashMap, FxHashSet};

use super::names::{PREFIX, as_written};
use super::outline::{Declaration, Declarator, Kind, Outline, Place};
use crate::compiler::lists::{CollectVec, sort_by_key};
use crate::compiler::read::preprocessor::Edits;

/// More than any device binds. Nested structs can double their number at each level.
const MAX_LEAVES: usize = 1024;

/// What a struct with a sampler or an image inside comes apart into.
#[derive(Default)]
struct Split {
    leaves: Vec<Leaf>,
    /// Something is left of the struct without them.
    has_data: bool,
}

/// A sampler or image inside a struct.
struct Leaf {
    /// The members that lead to it.
    path: Vec<String>,
    /// With its qualifiers.
    ty: String,
    /// The brackets of all the arrays on the way.
    dimensions: String,
}

struct Splitter<'o> {
    outline: &'o Outline,
    /// By the name of their struct.
    splits: FxHashMap<&'o str, Split>,
    /// Every word of the shader, as the user wrote it.
    words: FxHashSet<&'o str>,
    /// The variables and parameters of each name, in order.
    variables: FxHashMap<&'o str, Vec<(&'o Declaration, &'o Declarator)>>,
    edits: Edits,
}

pub(super) fn take_out(outline: &Outline) -> Edits {
    let mut splitter = Splitter {
        outline,
        splits: FxHashMap::default(),
        words: FxHashSet::default(),
        variables: FxHashMap::default(),
        edits: Edits::default(),
    };
    // A struct that is defined inside another ends first.
    let mut structs = outline.declarations.iter().enumerate().filter(|(_, own)| own.kind == Kind::Struct).collect_vec();
    sort_by_key(&mut structs, |(_, declaration)| declaration.last);
    for (index, declaration) in structs {
        splitter.split_struct(index, declaration);
    }
    if splitter.splits.is_empty() {
        return splitter.edits;
    }
    splitter.index_names();
    // From the right, so that an index is rewritten before it is copied.
    for token in (0..outline.tokens.len()).rev() {
        splitter.rewrite_use(token);
    }
    for declaration in &outline.declarations {
        splitter.rewrite_declaration(declaration);
    }
    splitter.edits
}

impl<'o> Splitter<'o> {
    fn split_of(&self, declaration: &Declaration) -> Option<&Split> {
        self.splits.get(self.outline.text(declaration.type_name)).filter(|_| !declaration.is_function())
    }

    fn index_names(&mut self) {
        let outline = self.outline;
        self.words =
            outline.tokens.iter().map(|token| token.text.strip_prefix(PREFIX).unwrap_or(&token.text)).collect();
        for declaration in outline.declarations.iter().filter(|own| !own.is_function()) {
            for declarator in &declaration.declarators {
                self.variables.entry(outline.text(declarator.name)).or_default().push((declaration, declarator));
            }
        }
    }

    fn split_struct(&mut self, index: usize, declaration: &Declaration) {
        let outline = self.outline;
        let mut split = Split::default();
        for member in outline.parts(index) {
            let inner = self.split_of(member);
            for declarator in &member.declarators {
                let (name, dimensions) =
                    (outline.text(declarator.name).to_owned(), outline.dimensions(member, declarator));
                for leaf in
                    inner.iter().flat_map(|inner| &inner.leaves).take(MAX_LEAVES.saturating_sub(split.leaves.len()))
                {
                    let path = [std::slice::from_ref(&name), &leaf.path].concat();
                    split.leaves.push(Leaf {
                        path,
                        ty: leaf.ty.clone(),
                        dimensions: dimensions.clone() + &leaf.dimensions,
                    });
                }
                if outline.is_opaque(member) {
                    let ty = outline.spell(member.qualifiers.start..member.type_name + 1);
                    split.leaves.push(Leaf { path: vec![name], ty, dimensions });
                }
            }
            if outline.is_opaque(member) || inner.is_some_and(|inner| !inner.has_data) {
                self.edits.replace(member.whole(), "");
            } else {
                split.has_data = true;
            }
        }
        if !split.leaves.is_empty() {
            self.splits.insert(outline.text(declaration.type_name), split);
        }
    }

    /// The variable that stands for a leaf. Its name joins those that lead to it, unless the shader has that name.
    fn leaf_name(&self, variable: &str, path: &[String]) -> String {
        let mut name = as_written(&format!("{variable}_{}", path.join("_")));
        while self.words.contains(name.as_str()) {
            name.push('_');
        }
        name
    }

    fn rewrite_declaration(&mut self, declaration: &Declaration) {
        let Some(split) = self.split_of(declaration) else { return };
        let outline = self.outline;
        let (storage, separator) = match declaration.place {
            Place::Global
                if declaration.declarators.is_empty() || outline.qualifier(declaration, &["uniform"]).is_some() =>
            {
                ("uniform", ";")
            }
            Place::Parameter(_) => ("", ","),
            Place::Global | Place::Local | Place::Member(_) => return,
        };
        let declare = |declarator: Option<&Declarator>, leaf: &Leaf| match declarator {
            Some(declarator) => {
                let name = self.leaf_name(outline.text(declarator.name), &leaf.path);
                format!(
                    "{storage} {} {name}{}{}",
                    leaf.ty,
                    outline.dimensions(declaration, declarator),
                    leaf.dimensions
                )
            }
            None => format!("{}{}{}", leaf.ty, outline.spell(declaration.type_dimensions.clone()), leaf.dimensions),
        };
        let mut parts = Vec::new();
        for declarator in &declaration.declarators {
            parts.extend(split.leaves.iter().map(|leaf| declare(Some(declarator), leaf)));
        }
        if parts.is_empty() && declaration.place != Place::Global {
            parts.extend(split.leaves.iter().map(|leaf| declare(None, leaf)));
        }

        let (parts, has_data) = (parts.join(separator), split.has_data);
        // A global's last token is its semicolon.
        let end = if declaration.place == Place::Global { declaration.last } else { declaration.last + 1 };
        if has_data {
            self.edits.insert_after(end - 1, &format!("{separator} {parts}"));
        } else {
            self.edits.replace(declaration.qualifiers.start..end, &parts);
        }
    }

    /// The declaration of the variable that a token uses.
    fn resolve(&self, token: usize) -> Option<&'o Declaration> {
        let outline = self.outline;
        let namesakes = self.variables.get(outline.text(token))?;
        let earlier = &namesakes[..namesakes.partition_point(|(_, declarator)| declarator.name <= token)];
        if earlier.last()?.1.name == token || outline.text_before(token) == "." || outline.is_call(token) {
            return None;
        }
        let is_visible = |(declaration, declarator): &&(&Declaration, &Declarator)| {
            !matches!(declaration.place, Place::Member(_)) && (declarator.end..declaration.scope_end).contains(&token)
        };
        earlier.iter().rfind(is_visible).map(|&(declaration, _)| declaration)
    }

    fn rewrite_use(&mut self, token: usize) {
        let outline = self.outline;
        let Some(mut selected) = self.resolve(token) else { return };
        let Some(whole) = self.split_of(selected) else { return };
        let (mut path, mut indices, mut end) = (Vec::new(), String::new(), token + 1);
        while self.split_of(selected).is_some() {
            if outline.text(end) == "[" {
                indices += &self.edits.spell(&outline.tokens, end..outline.after(end));
                end = outline.after(end);
            } else if outline.text(end) == "."
                && let Some(member) = self.member(selected, outline.text(end + 1))
            {
                path.push(outline.text(end + 1).to_owned());
                (selected, end) = (member, end + 2);
            } else {
                break;
            }
        }
        let has_data = self.split_of(selected).is_some_and(|split| split.has_data);

        let mut parts = Vec::new();
        for leaf in whole.leaves.iter().filter(|leaf| leaf.path.starts_with(&path)) {
            parts.push(self.leaf_name(outline.text(token), &leaf.path) + &indices);
        }
        // Any one part can answer `.length()`.
        if outline.text(end) == "." {
            parts.truncate(usize::from(!has_data));
        }
        match (parts.is_empty(), has_data) {
            (true, _) => {}
            (false, true) => self.edits.insert_after(end - 1, &format!(", {}", parts.join(", "))),
            (false, false) => self.edits.replace(token..end, &parts.join(", ")),
        }
    }

    /// The member of this name in the type of `holder`.
    fn member(&self, holder: &Declaration, name: &str) -> Option<&'o Declaration> {
        let outline = self.outline;
        let definition = outline.struct_named(outline.text(holder.type_name))?;
        let mut members = outline.parts(definition);
        members.find(|member| member.declarators.iter().any(|own| outline.text(own.name) == name))
    }
}
