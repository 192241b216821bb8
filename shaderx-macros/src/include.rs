//! `include_shader!`: looks its argument up in the index that the build step wrote.

use std::path::Path;
use std::{env, fs};

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Error, LitStr, Result};

/// Under `OUT_DIR`. `shaderx_build::codegen` writes it.
const FOLDER: &str = "shaderx/rust";

const SET_UP: &str = "add shaderx-build to [build-dependencies], and call `shaderx_build::build()` in build.rs";

pub fn expand(argument: &LitStr) -> Result<TokenStream> {
    let stem = find(&argument.value()).map_err(|message| Error::new(argument.span(), message))?;
    let module = format_ident!("shaderx_{stem}");
    let file = format!("/{FOLDER}/{stem}.rs");
    // A program uses little of what is generated for it, and the shader's author chose the names and numbers.
    Ok(quote! {
        #[allow(
            dead_code,
            non_camel_case_types,
            non_snake_case,
            non_upper_case_globals,
            private_interfaces,
            unreachable_pub,
            unused_imports,
            clippy::approx_constant,
            clippy::disallowed_names,
            clippy::doc_markdown,
            clippy::enum_variant_names,
            clippy::module_inception,
            clippy::pub_underscore_fields,
            clippy::similar_names,
            clippy::struct_excessive_bools,
            clippy::struct_field_names,
            clippy::too_many_arguments,
            clippy::too_many_lines,
            clippy::trivially_copy_pass_by_ref,
            clippy::unreadable_literal,
            clippy::unsafe_derive_deserialize,
            clippy::upper_case_acronyms,
            clippy::wildcard_imports,
            rustdoc::bare_urls
        )]
        mod #module {
            ::core::include!(::core::concat!(::core::env!("OUT_DIR"), #file));
        }
        #[allow(unreachable_pub, unused_imports)]
        pub use self::#module::*;
    })
}

/// The stem of the generated file for `path`.
fn find(path: &str) -> std::result::Result<String, String> {
    let out_dir = env::var_os("OUT_DIR").ok_or_else(|| format!("this package has no build script: {SET_UP}"))?;
    let index = fs::read_to_string(Path::new(&out_dir).join(FOLDER).join("index"))
        .map_err(|_| format!("the build script compiled no shaders: {SET_UP}"))?;
    // Each record is a path and a stem, and each of them ends in a NUL. A folder's path ends in `/`.
    let fields: Vec<&str> = index.split_terminator('\0').collect();
    let records = || fields.chunks_exact(2).map(|record| (record[0], record[1]));
    let wanted = normalize(path);
    let found = [wanted.clone(), format!("{wanted}/")].into_iter().find_map(|key| records().find(|r| r.0 == key));
    found.map(|(_, stem)| stem.to_owned()).ok_or_else(|| unknown(path, &wanted, records().map(|(path, _)| path)))
}

/// `path` as the index spells it.
fn normalize(path: &str) -> String {
    let parts: Vec<&str> = path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    let slash = if path.ends_with(['/', '\\']) { "/" } else { "" };
    parts.join("/") + slash
}

fn unknown<'a>(path: &str, wanted: &str, known: impl Iterator<Item = &'a str>) -> String {
    // A path that only lacks its leading folders is the likeliest mistake.
    let ending = format!("/{}", wanted.trim_start_matches("../"));
    let distance = |known: &&str| (!format!("/{known}").ends_with(&ending), strsim::osa_distance(known, wanted));
    let advice = match known.map(|path| path.trim_end_matches('/')).min_by_key(distance) {
        Some(nearest) => format!("the nearest is {nearest:?}"),
        None => "the build script found no shaders at all".to_owned(),
    };
    format!("no shader, program or folder {path:?} was built; {advice} (paths start at the package root)")
}
