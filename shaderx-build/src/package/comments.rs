//! Reads the comments on members from a build's source files. Many programs include the same ones.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;
use shaderx::compiler::driver::{Dependency, Digest, MemberComment, Syntax, member_comments, read_text};

use crate::codegen::Comments;

type OfFile = Arc<[MemberComment]>;

/// By the contents of their file.
#[derive(Default)]
pub struct CommentReader(Mutex<FxHashMap<Digest, Arc<OnceLock<OfFile>>>>);

impl CommentReader {
    /// The comments in these files, which are all that a program was made from.
    pub fn read(&self, files: &[Dependency]) -> Comments {
        let mut comments = Comments::default();
        for file in files {
            let Some(digest) = file.digest else { continue };
            let slot = Arc::clone(self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(digest).or_default());
            let is_wgsl = file.path.extension().is_some_and(|extension| extension == "wgsl" || extension == "wesl");
            let syntax = if is_wgsl { Syntax::Wgsl } else { Syntax::C };
            // SPIR-V is no text, and has none.
            let read = || member_comments(&read_text(&file.path).unwrap_or_default(), syntax).into();
            comments.0.push(Arc::clone(slot.get_or_init(read)));
        }
        comments
    }
}
