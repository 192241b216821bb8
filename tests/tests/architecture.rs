//! The compiler's parts import each other only as `docs/architecture.md` says.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};

/// Each part, and what it may import beside [`VOCABULARY`]. A part comes after all that it imports.
const PARTS: &[(&str, &[&str])] = &[
    ("system", &[]),
    ("ir", &[]),
    ("spirv", &["ir"]),
    ("input", &["ir"]),
    ("read", &["system", "ir", "spirv", "input"]),
    ("reflect", &["ir", "input"]),
    ("link", &["ir", "input", "reflect"]),
    ("passes", &["ir", "input", "reflect"]),
    ("text", &["ir", "passes"]),
    ("targets", &["ir", "spirv", "input", "reflect", "link", "passes", "text"]),
    ("pipeline", &["input", "reflect", "link", "passes", "targets"]),
    ("api", &["spirv", "input", "read", "passes", "pipeline"]),
    ("driver", &["system", "read", "api"]),
];

/// What every part may use.
const VOCABULARY: [&str; 4] = ["diagnostic", "lists", "model", "options"];

/// A module's path from `compiler`.
type ModulePath = Vec<String>;

/// The paths that the tokens after `prefix::` name. A group in braces gives several.
fn expand(prefix: &[String], tokens: &[TokenTree], paths: &mut Vec<ModulePath>) {
    let mut path = prefix.to_vec();
    for token in tokens {
        match token {
            TokenTree::Punct(punct) if punct.as_char() == ':' => {}
            TokenTree::Ident(name) if name == "super" => drop(path.pop()),
            TokenTree::Ident(name) => path.push(name.to_string()),
            TokenTree::Group(group) if group.delimiter() == proc_macro2::Delimiter::Brace => {
                let inner: Vec<_> = group.stream().into_iter().collect();
                for item in inner.split(|token| matches!(token, TokenTree::Punct(it) if it.as_char() == ',')) {
                    expand(&path, item, paths);
                }
                return;
            }
            _ => break,
        }
    }
    paths.push(path);
}

/// Every path that starts with `crate::compiler` or `super`.
fn find_paths(module: &[String], stream: TokenStream, paths: &mut Vec<ModulePath>) {
    let tokens: Vec<_> = stream.into_iter().collect();
    let is = |index: usize, text: &str| tokens.get(index).is_some_and(|token| token.to_string() == text);
    for (index, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Group(group) if index >= 2 && is(index - 2, "mod") => {
                find_paths(&[module, &[tokens[index - 1].to_string()]].concat(), group.stream(), paths);
            }
            TokenTree::Group(group) => find_paths(module, group.stream(), paths),
            TokenTree::Ident(name) if name == "crate" && is(index + 3, "compiler") => {
                expand(&[], &tokens[index + 4..], paths);
            }
            TokenTree::Ident(name) if name == "super" && is(index + 1, ":") && !is(index.wrapping_sub(1), ":") => {
                expand(module, &tokens[index..], paths);
            }
            _ => {}
        }
    }
}

fn read_folder(folder: &Path, module: &[String], imports: &mut Vec<(ModulePath, ModulePath)>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let mut child = module.to_vec();
        if !path.ends_with("mod.rs") {
            child.push(path.file_stem().unwrap().to_str().unwrap().to_owned());
        }
        if path.is_dir() {
            read_folder(&path, &child, imports);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let mut paths = Vec::new();
            find_paths(&child, fs::read_to_string(&path).unwrap().parse().unwrap(), &mut paths);
            imports.extend(paths.into_iter().map(|path| (child.clone(), path)));
        }
    }
}

/// The module that defines what `compiler` exports under this name.
fn home(name: &str) -> &str {
    match name {
        "Diagnostic" | "Location" => "diagnostic",
        "Options" | "ResourceOptions" | "Target" | "WgslDialect" => "options",
        "Module" | "translate" => "api",
        _ => name,
    }
}

/// For each child of a folder, the other children that it imports.
fn graph(folder: &[&str]) -> BTreeMap<String, BTreeSet<String>> {
    let mut imports = Vec::new();
    read_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../shaderx/src/compiler"), &[], &mut imports);
    let child = |path: &ModulePath| {
        let is_inside = path.len() > folder.len() && path[..folder.len()] == *folder;
        is_inside.then(|| home(&path[folder.len()]).to_owned())
    };
    let mut graph = BTreeMap::<_, BTreeSet<_>>::new();
    for (from, to) in &imports {
        if let (Some(from), Some(to)) = (child(from), child(to))
            && from != to
        {
            graph.entry(from).or_default().insert(to);
        }
    }
    graph
}

#[test]
fn each_part_imports_only_what_it_may_know() {
    let graph = graph(&[]);
    assert!(graph["targets"].contains("passes"), "no imports were found");
    for (part, imports) in &graph {
        let allowed = PARTS.iter().find(|(name, _)| name == part).map_or(&[][..], |(_, allowed)| allowed);
        for import in imports.iter().map(String::as_str) {
            assert!(VOCABULARY.contains(&import) || allowed.contains(&import), "`{part}` must not import `{import}`");
        }
    }
}

#[test]
fn no_target_knows_another() {
    let graph = graph(&["targets"]);
    let targets = ["msl", "spirv", "wgsl"];
    assert!(targets.iter().all(|&own| targets.iter().all(|&other| !graph[own].contains(other))), "{graph:?}");
}

#[test]
fn no_imports_run_in_a_circle() {
    for folder in [&[][..], &["read"], &["targets"], &["passes"]] {
        let mut graph = graph(folder);
        // What imports nothing that is left cannot be part of a circle.
        while let Some(leaf) = graph.keys().find(|&part| graph[part].iter().all(|it| !graph.contains_key(it))) {
            graph.remove(&leaf.clone());
        }
        assert!(graph.is_empty(), "a circle in {folder:?}: {graph:#?}");
    }
}
