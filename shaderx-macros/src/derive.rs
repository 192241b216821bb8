//! `#[derive(ShaderLayout)]`: describes a struct to `shaderx::host::shape`, and has rustc run its checks.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Attribute, Data, DeriveInput, Error, Field, Fields, Member, Path, Result};

const RULES: [(&str, &str); 6] = [
    ("std140", "Std140"),
    ("std430", "Std430"),
    ("scalar", "Scalar"),
    ("wgsl_uniform", "WgslUniform"),
    ("wgsl_storage", "WgslStorage"),
    ("metal", "Metal"),
];

const CHOICES: &str =
    "`std140`, `std430`, `scalar`, `wgsl_uniform`, `wgsl_storage`, `metal`, `matches = path` or `nested`";

/// What a struct is checked against.
enum Check {
    Rule(Ident),
    Matches(Path),
}

pub fn expand(input: &DeriveInput) -> Result<TokenStream> {
    let name = &input.ident;
    let fields = checkable_fields(input)?;
    let described = fields.iter().zip(fields.members()).map(describe).collect::<Result<Vec<_>>>()?;
    let assertions = checks(input)?.into_iter().map(|check| assertion(name, fields, &check));
    Ok(quote! {
        #[automatically_derived]
        impl ::shaderx::ShaderLayout for #name {
            const SHAPE: &'static ::shaderx::host::shape::Shape =
                &::shaderx::host::shape::Shape::structure::<Self>(&const { [#(#described),*] });
        }
        #(#assertions)*
    })
}

fn checkable_fields(input: &DeriveInput) -> Result<&Fields> {
    let Data::Struct(data) = &input.data else {
        return Err(Error::new(input.ident.span(), "only a struct has a shader layout"));
    };
    if !input.generics.params.is_empty() {
        return Err(Error::new_spanned(&input.generics, "a generic struct has no one layout to check"));
    }
    let fixes_order = |token: proc_macro2::TokenTree| matches!(&*token.to_string(), "C" | "transparent");
    let mut reprs = named(&input.attrs, "repr").filter_map(|attribute| attribute.meta.require_list().ok());
    if !reprs.any(|list| list.tokens.clone().into_iter().any(fixes_order)) {
        return Err(Error::new(input.ident.span(), "add `#[repr(C)]`: without it, Rust may reorder the fields"));
    }
    Ok(&data.fields)
}

fn named<'a>(attributes: &'a [Attribute], name: &'a str) -> impl Iterator<Item = &'a Attribute> {
    attributes.iter().filter(move |attribute| attribute.path().is_ident(name))
}

fn checks(input: &DeriveInput) -> Result<Vec<Check>> {
    let (mut checks, mut nested) = (Vec::new(), false);
    for attribute in named(&input.attrs, "layout") {
        attribute.parse_nested_meta(|meta| {
            if let Some((_, variant)) = RULES.iter().find(|(name, _)| meta.path.is_ident(name)) {
                checks.push(Check::Rule(Ident::new(variant, Span::call_site())));
            } else if meta.path.is_ident("matches") {
                checks.push(Check::Matches(meta.value()?.parse()?));
            } else if meta.path.is_ident("nested") {
                nested = true;
            } else {
                return Err(meta.error(format!("unknown layout: expected {CHOICES}")));
            }
            Ok(())
        })?;
    }
    if checks.is_empty() && !nested {
        return Err(Error::new(input.ident.span(), format!("add `#[layout(...)]` with {CHOICES}")));
    }
    Ok(checks)
}

fn member_name(member: &Member) -> String {
    member.to_token_stream().to_string()
}

/// The field as a `shape::Field`.
fn describe((field, member): (&Field, Member)) -> Result<TokenStream> {
    let (name, ty) = (member_name(&member), &field.ty);
    let own = quote_spanned!(ty.span()=> <#ty as ::shaderx::ShaderLayout>::SHAPE);
    let padding = quote!(&::shaderx::host::shape::Shape::padding::<#ty>());
    let mut shape = if name.starts_with('_') { padding.clone() } else { own.clone() };
    for attribute in named(&field.attrs, "layout") {
        attribute.parse_nested_meta(|meta| {
            shape = match meta.path.get_ident().map(Ident::to_string).as_deref() {
                Some("padding") => padding.clone(),
                Some("array") => quote_spanned!(ty.span()=> &#own.as_array()),
                Some("packed") => quote_spanned!(ty.span()=> &#own.as_packed()),
                _ => return Err(meta.error("unknown layout for a field: expected `padding`, `array` or `packed`")),
            };
            Ok(())
        })?;
    }
    Ok(quote! {
        ::shaderx::host::shape::Field { name: #name, offset: ::core::mem::offset_of!(Self, #member), shape: #shape }
    })
}

/// A constant that panics, at the field at fault, if the check fails.
fn assertion(name: &Ident, fields: &Fields, check: &Check) -> TokenStream {
    let text = name.to_string();
    let shape = quote!(<#name as ::shaderx::ShaderLayout>::SHAPE);
    let outcome = match check {
        Check::Rule(rule) => quote!(::shaderx::host::shape::check_rule(#text, #shape, ::shaderx::layout::Rule::#rule)),
        Check::Matches(block) => {
            let block_text = format!("`{}`", block.to_token_stream().to_string().replace(' ', ""));
            let block_shape = quote_spanned!(block.span()=> <#block as ::shaderx::ShaderLayout>::SHAPE);
            quote!(::shaderx::host::shape::check_block(#text, #shape, #block_text, #block_shape))
        }
    };
    let mismatch = Ident::new("mismatch", Span::mixed_site());
    let fail_at = |span: Span| quote_spanned!(span=> ::core::panic!("{}", #mismatch.message()));
    let places = fields.iter().map(|field| field.ident.as_ref().map_or_else(|| field.ty.span(), Ident::span));
    let (indices, at_fields) = (0..fields.len(), places.map(fail_at));
    let at_struct = fail_at(name.span());
    quote! {
        const _: () = if let ::core::result::Result::Err(#mismatch) = #outcome {
            match #mismatch.field {
                #(::core::option::Option::Some(#indices) => #at_fields,)*
                _ => #at_struct,
            }
        };
    }
}
