//! The functions that set what changes from draw to draw on a wgpu pass.

use shaderx::compiler::driver::CollectVec;
use shaderx::compiler::model::Role;

use super::contents::Contents;
use super::names::Names;
use super::vertex::VertexBuffer;

/// A function that exists only with a feature for wgpu.
fn function(doc: &str, signature: &str, parameters: &[String], body: &[String]) -> String {
    let mut text = format!("host::with_wgpu! {{\n    /// {doc}\n    #[inline]\n    pub fn {signature}(\n");
    for parameter in parameters {
        put!(text, "        {parameter},");
    }
    put!(text, "    ) {{");
    for line in body {
        put!(text, "        {line}");
    }
    text + "    }\n}\n"
}

const PASS: &str = "pass: &mut dyn host::gpu::Pass";

/// The setter of push constants that are immediates of `size` bytes.
pub fn immediates(contents: &Contents, size: u32) -> String {
    let parameters = [PASS.to_owned(), format!("values: &{}", contents.in_module())];
    let body = [format!("pass.set_immediates(::shaderx::bytemuck::bytes_of(values), {size});")];
    function("Sets the push constants, after the pipeline.", "set_push_constants", &parameters, &body)
}

/// The set that holds push constants or draw parameters.
pub struct PerDraw<'a> {
    /// Its module.
    pub set: &'a str,
    pub values: &'a [(&'a Role, &'a Contents)],
    /// The fields of its `Bindings`. There are some only if the shader has left no set free.
    pub fields: &'a [String],
    /// How many of those have a dynamic offset.
    pub dynamic_offsets: usize,
}

impl PerDraw<'_> {
    /// One function takes all that is in the set, since wgpu binds a set as a whole.
    pub fn setter(&self) -> String {
        let mut parameters = vec![PASS.to_owned(), "buffer: &host::gpu::PushBuffer".to_owned()];
        let (mut bytes, mut what) = (Vec::new(), Vec::new());
        for &(role, contents) in self.values {
            let (name, words) = if *role == Role::PushConstants {
                ("values", "push constants")
            } else {
                ("parameters", "draw parameters")
            };
            parameters.push(format!("{name}: &{}", contents.in_module()));
            bytes.push(format!("::shaderx::bytemuck::bytes_of({name})"));
            what.push(words);
        }
        let set = self.set;
        if !self.fields.is_empty() {
            parameters.push(format!("bindings: &{set}::Bindings<'_>"));
        }
        let mut offsets = "&[]";
        if self.dynamic_offsets > 0 {
            parameters.push(format!("offsets: [u32; {}]", self.dynamic_offsets));
            offsets = "&offsets";
        }
        let fields = self.fields.iter().map(|field| format!("&bindings.{field}")).collect_vec();
        let body = [
            format!("let bytes = [{}];", bytes.join(", ")),
            format!("buffer.bind(pass, {set}::SET, &bytes, &[{}], {offsets});", fields.join(", ")),
        ];
        let doc = format!("Sets the {} for the draws or dispatches that follow. It binds `{set}`.", what.join(" and "));
        function(&doc, &format!("set_{}", what[0].replace(' ', "_")), &parameters, &body)
    }
}

/// The setter of all the vertex buffers of one entry point.
pub fn vertex_buffers(name: &str, buffers: &[VertexBuffer]) -> String {
    let mut names = Names::reserving(&["pass"]);
    let mut parameters = vec!["pass: &mut dyn host::gpu::DrawPass<'a>".to_owned()];
    let mut body = Vec::new();
    for (slot, buffer) in buffers.iter().enumerate() {
        let parameter = names.snake(&buffer.label);
        parameters.push(format!("{parameter}: &'a host::gpu::Buffer<[{}]>", buffer.ty));
        body.push(format!("pass.set_vertex_buffer({slot}, {parameter});"));
    }
    function("Sets the vertex buffers, each at its slot.", &format!("{name}<'a>"), &parameters, &body)
}
