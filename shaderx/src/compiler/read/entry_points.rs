//! Finds the entry points of HLSL and Slang, whose files need not name a stage.

use std::collections::BTreeMap;

use super::file_name::no_such_stage;
use super::lexer::{self, Syntax, Token};
use super::{Job, declarations};
use crate::compiler::model::Stage;
use crate::compiler::{Diagnostic, Location};

/// A stage, or what to call one that no target has.
type AnyStage = Result<Stage, &'static str>;

/// The entry points to compile, given the stage in the file's name.
pub(crate) fn find(job: &Job, text: &str, named: Option<Stage>) -> Result<BTreeMap<String, Stage>, Diagnostic> {
    let is_wanted = |stage: Stage| named.is_none_or(|named| named == stage);
    let mut found: BTreeMap<String, Stage> = job.entry_points.clone();
    found.retain(|_, stage| is_wanted(*stage));
    if !found.is_empty() {
        return Ok(found);
    }
    let tokens: Vec<Token<'_>> = lexer::code_tokens(text, Syntax::C).collect();
    let outline = Outline::of(&tokens);
    if let Some(stage) = named.filter(|_| outline.has_main()) {
        return Ok([("main".to_owned(), stage)].into());
    }
    for (name, stage) in outline.entry_points() {
        match stage {
            Ok(stage) if is_wanted(stage) => drop(found.insert(name.text.to_owned(), stage)),
            Err(stage) if named.is_none() => {
                return Err(no_such_stage(stage).at(Location::at_line(&job.path, name.line)));
            }
            _ => {}
        }
    }
    match named {
        _ if !found.is_empty() => Ok(found),
        // An included file or a macro may define it.
        Some(stage) => Ok([("main".to_owned(), stage)].into()),
        None => Err(Diagnostic::new("cannot tell which functions are entry points, and of which stages")
            .at(Location::in_file(&job.path))
            .help(HOW_TO_NAME_THEM)),
    }
}

pub(crate) const HOW_TO_NAME_THEM: &str = "mark each with [shader(\"vertex\")], [shader(\"pixel\")] or \
    [numthreads(...)], or list them in the setting `entry-points`";

/// Whether nothing in the text looks like an entry point.
pub(crate) fn has_none(text: &str) -> bool {
    let tokens: Vec<Token<'_>> = lexer::code_tokens(text, Syntax::C).collect();
    let outline = Outline::of(&tokens);
    !outline.has_main() && outline.entry_points().is_empty()
}

/// A function at the top level of a file.
struct Function<'a> {
    /// Its attributes and its result type.
    before: &'a [Token<'a>],
    name: Token<'a>,
    parameters: &'a [Token<'a>],
    /// The semantic of its result.
    after: &'a [Token<'a>],
}

#[derive(Default)]
struct Outline<'a> {
    functions: Vec<Function<'a>>,
    struct_bodies: BTreeMap<&'a str, &'a [Token<'a>]>,
    called: Vec<&'a str>,
}

impl<'a> Outline<'a> {
    fn of(tokens: &'a [Token<'a>]) -> Self {
        let mut outline = Self::default();
        for (head, body) in declarations::declarations(tokens).filter_map(|(head, body)| Some((head, body?))) {
            if let Some([_, name]) = head.windows(2).find(|pair| pair[0].text == "struct") {
                outline.struct_bodies.insert(name.text, body);
            } else {
                outline.functions.extend(Function::of(head));
            }
            outline.called.extend(body.windows(2).filter(|pair| pair[1].text == "(").map(|pair| pair[0].text));
        }
        outline.called.sort_unstable();
        outline
    }

    fn has_main(&self) -> bool {
        self.functions.iter().any(|function| function.name.text == "main")
    }

    /// Attributes decide where a file has any that name a stage. Elsewhere a function that nothing
    /// calls counts if its name or its semantics are an entry point's.
    fn entry_points(&self) -> Vec<(Token<'a>, AnyStage)> {
        let is_marked = self.functions.iter().any(|function| function.attribute("shader").is_some());
        let is_candidate =
            |function: &Function<'_>| !is_marked && self.called.binary_search(&function.name.text).is_err();
        let has_pixel_shader = self.functions.iter().any(|function| self.writes(function, "sv_target"));
        let guess = |function: &Function<'_>| {
            let reads_attributes = function.name.text == "main" || has_pixel_shader || has(function.parameters, ":");
            if self.writes(function, "sv_target") || self.writes(function, "sv_depth") {
                Some(Ok(Stage::Fragment))
            } else if self.writes(function, "sv_position") && reads_attributes {
                Some(Ok(Stage::Vertex))
            } else {
                stage_by_convention(function.name.text)
            }
        };
        let stage_of =
            |function| Function::stated_stage(function).or_else(|| guess(function).filter(|_| is_candidate(function)));
        self.functions.iter().filter_map(|function| Some((function.name, stage_of(function)?))).collect()
    }

    /// Whether the function's result or an `out` parameter has a semantic that starts like this.
    fn writes(&self, function: &Function<'_>, semantic: &str) -> bool {
        let outputs = function.parameters.split(|token| token.text == ",").filter(|parameter| has(parameter, "out"));
        let mut words = outputs.chain([function.before, function.after]).flatten();
        let matches =
            |word: &Token<'_>| word.text.get(..semantic.len()).is_some_and(|s| s.eq_ignore_ascii_case(semantic));
        words
            .any(|word| matches(word) || self.struct_bodies.get(word.text).is_some_and(|body| body.iter().any(matches)))
    }
}

impl<'a> Function<'a> {
    fn of(head: &'a [Token<'a>]) -> Option<Self> {
        let signature = declarations::split_attributes(head).1;
        let rest = &signature[signature.iter().position(|token| token.text == "(")?..];
        let (name, before) = head[..head.len() - rest.len()].split_last()?;
        let (parameters, after) = declarations::split_group(rest, "(", ")");
        (name.text != "register").then_some(Self { before, name: *name, parameters, after })
    }

    /// The tokens after the name of an attribute.
    fn attribute(&self, name: &str) -> Option<&'a [Token<'a>]> {
        let is_it = |pair: &[Token<'_>]| matches!(pair[0].text, "[" | ",") && pair[1].text.eq_ignore_ascii_case(name);
        self.before.windows(2).position(is_it).map(|index| &self.before[index + 2..])
    }

    fn stated_stage(&self) -> Option<AnyStage> {
        if let Some(arguments) = self.attribute("shader") {
            let word = arguments.iter().find(|token| token.text.starts_with('"'))?;
            return stage_by_convention(word.text.trim_matches('"')).or(Some(Err("ray tracing")));
        }
        let by_attribute = [
            ("maxvertexcount", Err("geometry")),
            ("domain", Err("tessellation")),
            ("outputtopology", Err("mesh and task")),
            ("numthreads", Ok(Stage::Compute)),
        ];
        by_attribute.into_iter().find_map(|(name, stage)| self.attribute(name).map(|_| stage))
    }
}

/// The stage in a name such as `VSMain`, `main_ps` or `fragment`.
fn stage_by_convention(name: &str) -> Option<AnyStage> {
    let word = name.to_ascii_lowercase().replace("main", "").replace("shader", "").replace('_', "");
    Some(match word.as_str() {
        "vs" | "vert" | "vertex" => Ok(Stage::Vertex),
        "ps" | "fs" | "frag" | "fragment" | "pixel" => Ok(Stage::Fragment),
        "cs" | "compute" => Ok(Stage::Compute),
        "gs" | "geometry" => Err("geometry"),
        "hs" | "ds" | "hull" | "domain" => Err("tessellation"),
        "mesh" | "amplification" => Err("mesh and task"),
        _ => return None,
    })
}

fn has(tokens: &[Token<'_>], text: &str) -> bool {
    tokens.iter().any(|token| token.text == text)
}
