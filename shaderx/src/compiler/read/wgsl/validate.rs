//! Has naga read and validate the text, and puts its errors in plain words at the user's place.

use std::error::Error;

use naga::AddressSpace;
use naga::front::wgsl::{ParseError, parse_str};
use naga::valid::{Capabilities, GlobalVariableError, ModuleInfo, ValidationError, ValidationFlags, Validator};

use super::Source;
use super::syntax::{Fault, Span};
use super::text::Edit;
use crate::compiler::Diagnostic;
use crate::compiler::diagnostic::catch_panic;
use crate::compiler::lists::CollectVec;

/// A module that naga has validated.
pub(super) struct Valid {
    pub module: naga::Module,
    pub info: ModuleInfo,
    /// Where it first needs more than WebGPU has.
    pub beyond_webgpu: Option<usize>,
}

/// What naga must allow for core WebGPU and its optional features.
fn webgpu_capabilities() -> Capabilities {
    Capabilities::default()
        | Capabilities::LINEAR_INTERPOLATION
        | Capabilities::SHADER_FLOAT16
        | Capabilities::CLIP_DISTANCES
        | Capabilities::DUAL_SOURCE_BLENDING
        | Capabilities::SUBGROUP
        | Capabilities::PRIMITIVE_INDEX
        | Capabilities::IMMEDIATES
        | Capabilities::TEXTURE_EXTERNAL
        | Capabilities::STORAGE_TEXTURE_16BIT_NORM_FORMATS
}

pub(super) fn parse(source: &Source) -> Result<naga::Module, Diagnostic> {
    // naga panics on some constants, which a later attempt may have folded.
    catch_panic(source.text.sources().path(), || {
        parse_str(&source.text.code).map_err(|error| source.text.explain(parse_fault(source, &error)))
    })
}

pub(super) fn validate(source: &Source, module: naga::Module) -> Result<Valid, Diagnostic> {
    let with = |allowed: Capabilities| Validator::new(ValidationFlags::all(), allowed).validate(&module);
    let (info, beyond_webgpu) = match with(webgpu_capabilities()) {
        Ok(info) => (info, None),
        Err(unportable) => {
            let info =
                with(Capabilities::all()).map_err(|error| source.text.explain(validation_fault(source, &error)))?;
            (info, Some(validation_fault(source, &unportable).offset))
        }
    };
    Ok(Valid { module, info, beyond_webgpu })
}

fn parse_fault(source: &Source, error: &ParseError) -> Fault {
    let mut labels = error.labels().filter_map(|(span, remark)| Some((span.to_range()?.start, remark)));
    let (offset, remark) = labels.next().unwrap_or_else(|| (function_at_fault(source), ""));
    let is_new = !matches!(remark, "" | "see msg") && !error.message().contains(remark);
    let message = if is_new { format!("{}: {remark}", error.message()) } else { error.message().to_owned() };
    let notes = error.notes().collect_vec();
    Fault {
        related: labels.map(|(offset, remark)| (offset, remark.to_owned())).collect_vec(),
        help: (!notes.is_empty()).then(|| notes.join("; ")),
        ..Fault::new(offset, without_handles(&message))
    }
}

/// Finds the place of an error that has none, by reading the text with the later functions emptied.
fn function_at_fault(source: &Source) -> usize {
    let functions = &source.tree.functions;
    let reads_with = |kept: usize| {
        let bodies = functions[kept..].iter().map(|it| Span::new(it.body.span.start + 1, it.body.span.end - 1));
        parse_str(&source.text.edited(bodies.map(Edit::remove).collect_vec()).code).is_ok()
    };
    let first_failing = Vec::from_iter(0..functions.len()).partition_point(|&kept| reads_with(kept));
    first_failing.checked_sub(1).map_or(0, |position| functions[position].name.start)
}

fn validation_fault(source: &Source, error: &naga::WithSpan<ValidationError>) -> Fault {
    let outermost: &dyn Error = error.as_inner();
    let causes = std::iter::successors(Some(outermost), |&error| error.source());
    let mut causes = causes.map(|cause| without_handles(&cause.to_string())).collect_vec();
    // The place says which function and expression it is.
    let last = causes.pop().unwrap_or_default();
    causes.retain(|cause| !["Function ", "Entry point ", "Expression "].iter().any(|start| cause.starts_with(start)));
    causes.push(last);
    // The spans run from the outside in, and a type's is wherever it was first named.
    let spans = error.spans().filter_map(|(span, _)| span.to_range()).collect_vec();
    let innermost = spans.iter().rfind(|span| spans[0].contains(&span.start)).map(|span| span.start);
    let offset = innermost.or_else(|| {
        let ValidationError::EntryPoint { name, .. } = error.as_inner() else { return None };
        Some(source.tree.functions.iter().find(|function| source.tree.text(function.name) == name)?.span.start)
    });
    let fault = Fault::new(offset.unwrap_or(0), causes.join(": "));
    if let ValidationError::GlobalVariable {
        source: GlobalVariableError::Alignment(AddressSpace::Uniform, ..),
        name,
        ..
    } = error.as_inner()
    {
        let message = format!(
            "an array's stride or a struct's offset in the uniform `{name}` is no multiple of 16, which wgpu needs"
        );
        return Fault { message, ..fault }.help("use `vec4` elements, `@size` or `@align`, or a storage buffer");
    }
    fault
}

/// naga's messages number expressions and types, as in `Expression [3] is invalid`.
fn without_handles(message: &str) -> String {
    let is_handle = |word: &&str| {
        let word = word.strip_prefix("Some(").and_then(|rest| rest.strip_suffix(')')).unwrap_or(word);
        word.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).is_some_and(|it| it.parse::<u32>().is_ok())
    };
    message.split(' ').filter(|word| !is_handle(word)).collect_vec().join(" ")
}
