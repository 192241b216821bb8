use serde::{Deserialize, Serialize};

use super::EntryPoint;
use crate::host::metal::CompileOptions;

/// Metal source text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Msl {
    /// The text.
    pub source: String,
    /// The lowest language version that compiles it on both macOS and iOS, as major and minor.
    pub version: (u8, u8),
    /// The other options that it must be compiled with.
    pub options: CompileOptions,
    /// The two functions of each vertex entry point.
    pub vertex_functions: Vec<VertexFunctions>,
    /// What Apple's compiler made of it, under the setting `metallib`.
    pub library: Option<Vec<u8>>,
}

/// The functions of a vertex entry point. One of the two has its [`msl_name`](EntryPoint::msl_name).
///
/// Metal gives a point any size unless the function writes one, and refuses a function that writes
/// one in a pipeline that is declared to draw lines or triangles.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct VertexFunctions {
    /// The one with a point size, which is 1 unless the shader writes another.
    pub for_points: String,
    /// The one without, for triangles and lines.
    pub for_triangles: String,
}

impl Msl {
    /// Text that needs this language version, and Metal's default options.
    pub fn new(source: impl Into<String>, version: (u8, u8)) -> Self {
        Self {
            source: source.into(),
            version,
            options: CompileOptions::DEFAULT,
            vertex_functions: Vec::new(),
            library: None,
        }
    }

    /// What a host is told about it.
    #[doc(hidden)]
    pub fn without_source(&self) -> Self {
        Self { source: String::new(), vertex_functions: self.vertex_functions.clone(), library: None, ..*self }
    }

    /// The functions of one of its entry points, if that is of the vertex stage.
    pub fn functions_of(&self, entry: &EntryPoint) -> Option<&VertexFunctions> {
        self.vertex_functions.iter().find(|it| it.for_points == entry.msl_name || it.for_triangles == entry.msl_name)
    }
}
