//! The linked shader as text: each declaration as the user wrote it, without its conditions and paths.

use wesl::syntax::GlobalDirective;

use super::modules::Module;
use super::{Linked, walk};
use crate::compiler::ir::{SourceFile, Sources};
use crate::compiler::read::wgsl::syntax::Span;
use crate::compiler::read::wgsl::text::{Edit, Text};

pub fn join(directives: &[GlobalDirective], linked: Vec<Linked<'_>>, sources: Sources) -> Text {
    let whole = |file: &SourceFile| Span::new(0, file.text.as_deref().map_or(0, str::len));
    let parts: Vec<(u32, Span)> = (0..).zip(sources.files.iter().map(whole)).collect();
    let files = Text::new(sources, &parts);

    let mut text = files.builder();
    for directive in directives {
        text.write(&format!("{directive}\n"), 0);
    }
    for Linked { mut declaration, module, index } in linked {
        let Module { file: Some(file), dropped, places, .. } = module else {
            text.write(&format!("{}\n", declaration.node()), 0);
            continue;
        };
        let start = files.start_of_part(*file);
        let moved = |span: &Span| Span::new(start + span.start, start + span.end);
        let span = Span::new(declaration.span().start, declaration.span().end);
        let inside = dropped.iter().filter(|it| span.contains(it.start));
        let mut edits: Vec<Edit> = inside.map(|it| Edit::remove(moved(it))).collect();
        let mut places = places[index].iter().map(moved);
        walk::declaration(&mut declaration, &mut |node| {
            let Some(name) = node.name() else { return };
            if let Some(place) = places.next().filter(|place| files.code[place.start..place.end] != *name.name()) {
                edits.push(Edit::replace(place, name.to_string()));
            }
        });
        text.copy_with(moved(&span), edits);
        text.write("\n\n", start + span.start);
    }
    text.finish()
}
