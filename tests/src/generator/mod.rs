//! Seeded random compute programs in GLSL and HLSL, whose results are defined to the bit.
//!
//! Indices, shifts and divisors are forced into range, every variable is initialised, and every
//! loop counts. Floats are exact: whatever is stored is a multiple of 1/4 from -16 to 16, and only
//! such values are multiplied, so no order of operations and no fused multiply-add can round.

mod check;
mod expression;
mod hlsl;
mod operations;
mod statement;
mod twins;
mod types;

use fastrand::Rng;

pub use self::check::{Finding, Tally, check};
pub use self::twins::{TwinTally, check_twins, save_twins};
use self::types::{Kind, Type};

const PRELUDE: &str = "#version 450
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 1) in;
#define WRAP(x) (fract(floor((x) * 4.0) / 128.0) * 32.0 - 16.0)
uint hash = 1u;
ivec4 signed_spare = ivec4(-3, 5, 7, -11);
uvec4 unsigned_spare = uvec4(2, 3, 5, 7);
void observe(uint value) { hash = hash * 2654435761u + (hash >> 15) + value; }
";

/// The program that `seed` stands for. It reads binding 0, and reads and writes binding 1.
pub fn program(seed: u64) -> String {
    spelled(seed, Spelling::Glsl)
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Spelling {
    #[default]
    Glsl,
    /// GLSL that keeps to what HLSL has too.
    GlslTwin,
    /// The same program as its twin.
    Hlsl,
}

fn spelled(seed: u64, spelling: Spelling) -> String {
    let mut generator = Generator { rng: Rng::with_seed(seed), spelling, ..Generator::default() };
    generator.declare_structs();
    generator.declare_blocks();
    generator.bring_into_scope("signed_spare", &Type::Vector(Kind::Int, 4), true);
    generator.bring_into_scope("unsigned_spare", &Type::Vector(Kind::Uint, 4), true);
    generator.declare_constants();
    let globals = generator.declare_globals();
    (0..generator.rng.u8(1..=2)).for_each(|_| generator.define_function());
    generator.define_main(&globals);
    format!("{}{}\n{}", generator.either(PRELUDE, hlsl::PRELUDE), generator.types.join("\n"), generator.text)
}

#[derive(Clone)]
struct Variable {
    name: String,
    ty: Type,
    writable: bool,
}

#[derive(Clone)]
struct Function {
    name: String,
    result: Option<Type>,
    /// Each with `in`, `out` or `inout`.
    parameters: Vec<(&'static str, Type)>,
}

#[derive(Default)]
struct Generator {
    rng: Rng,
    spelling: Spelling,
    /// The declarations of structs, and in HLSL of arrays and constructors.
    types: Vec<String>,
    text: String,
    indent: usize,
    names: usize,
    structs: Vec<Type>,
    functions: Vec<Function>,
    /// What is in scope.
    variables: Vec<Variable>,
    /// The result of the function that is being written.
    result: Option<Type>,
    /// How many more calls it may make. Drivers inline them all.
    calls_left: usize,
}

impl Generator {
    fn line(&mut self, line: impl AsRef<str>) {
        self.text += &format!("{}{}\n", "    ".repeat(self.indent), line.as_ref());
    }

    fn either(&self, glsl: &'static str, hlsl: &'static str) -> &'static str {
        if self.spelling == Spelling::Hlsl { hlsl } else { glsl }
    }

    fn is_twin(&self) -> bool {
        self.spelling != Spelling::Glsl
    }

    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn one_in(&mut self, odds: u8) -> bool {
        self.rng.u8(..odds) == 0
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn any_type(&mut self, limit: usize) -> Type {
        Type::random(&mut self.rng, &self.structs, limit)
    }

    /// A type that some variable has or holds, so that whole aggregates get copied.
    fn type_in_use(&mut self) -> Type {
        let mut ty = self.variables[self.rng.usize(..self.variables.len())].ty.clone();
        while self.one_in(3) {
            ty = self.pick(&ty.parts());
        }
        ty
    }

    fn bring_into_scope(&mut self, name: &str, ty: &Type, writable: bool) {
        self.variables.push(Variable { name: name.to_owned(), ty: ty.clone(), writable });
    }

    fn declare_structs(&mut self) {
        for number in 0..self.rng.usize(1..=2) {
            let members: Vec<_> = (0..self.rng.u8(1..=3)).map(|_| self.any_type(9)).collect();
            let fields: Vec<_> =
                members.iter().enumerate().map(|(index, ty)| format!("{} m{index};", self.spell(ty))).collect();
            self.declare_once(format!("struct S{number} {{ {} }};", fields.join(" ")));
            self.structs.push(Type::Struct(number, members.into()));
        }
    }

    fn declare_blocks(&mut self) {
        let storage = self.pick(&["uniform", "uniform", "readonly buffer"]);
        let mut inputs: Vec<_> = (0..3).map(|_| self.any_type(20)).collect();
        inputs.extend([Kind::Int, Kind::Uint, Kind::Float].map(|kind| Type::Vector(kind, self.rng.usize(1..=4))));
        self.rng.shuffle(&mut inputs);
        self.declare_block(0, storage, "src", &inputs);
        let mut outputs: Vec<_> =
            (0..4).map(|_| if self.rng.bool() { self.type_in_use() } else { self.any_type(20) }).collect();
        // Any word but zero is true, and only one of the compilers makes it 1 as it copies.
        outputs.retain(|ty| !self.is_twin() || !ty.holds(&Type::BOOL));
        self.declare_block(1, "buffer", "dst", &outputs);
    }

    fn declare_block(&mut self, binding: u32, storage: &str, name: &str, members: &[Type]) {
        if self.is_twin() {
            return self.declare_twin_block(binding, storage, name, members);
        }
        let rule = self.pick(&["std140", "std430", "scalar"]);
        let major = self.pick(&["", "", ", row_major"]);
        self.line(format!("layout(binding = {binding}, {rule}{major}) {storage} Block{binding} {{"));
        for (index, ty) in members.iter().enumerate() {
            let layout =
                self.pick(&["", "", "", "", "layout(row_major) ", "layout(column_major) ", "layout(align = 16) "]);
            self.line(format!("    {layout}{ty} m{index};"));
            self.bring_into_scope(&format!("{name}.m{index}"), ty, binding == 1);
        }
        self.line(format!("    uint hash;\n}} {name};"));
    }

    fn declare_constants(&mut self) {
        if self.one_in(4) {
            for (id, kind) in [Kind::Bool, Kind::Int, Kind::Uint, Kind::Float].into_iter().enumerate() {
                let (name, ty, value) = (self.name("K"), Type::Vector(kind, 1), self.literal(kind));
                let (open, close) =
                    (self.either("layout(constant_id = ", "[[vk::constant_id("), self.either(")", ")]]"));
                self.line(format!("{open}{id}{close} const {ty} {name} = {value};"));
                self.bring_into_scope(&name, &ty, false);
            }
        }
        if self.one_in(3) {
            let (name, ty) = (self.name("C"), self.any_type(9));
            let value = self.constant(&ty);
            let spelled = self.spell(&ty);
            self.line(format!("{} {spelled} {name} = {value};", self.either("const", "static const")));
            self.bring_into_scope(&name, &ty, false);
        }
    }

    /// Returns the statements that initialise them.
    fn declare_globals(&mut self) -> Vec<String> {
        let declare = |_| {
            let (private, shared) = (self.either("", "static "), self.either("shared ", "groupshared "));
            let (name, ty, storage) = (self.name("g"), self.any_type(9), self.pick(&[private, private, shared]));
            let value = self.expression(&ty, 0);
            let spelled = self.spell(&ty);
            self.line(format!("{storage}{spelled} {name};"));
            self.bring_into_scope(&name, &ty, true);
            format!("{name} = {value};")
        };
        (0..2).map(declare).collect()
    }

    fn define_function(&mut self) {
        let result = (!self.one_in(4)).then(|| self.type_in_use());
        let parameter = |_| (self.pick(&["in", "in", "out", "inout"]), self.type_in_use());
        let parameters = (0..2).map(parameter).collect();
        let function = Function { name: self.name("f"), result, parameters };
        let names: Vec<_> = function.parameters.iter().map(|_| self.name("p")).collect();
        let parameters = || function.parameters.iter().zip(&names);
        let list: Vec<_> =
            parameters().map(|((direction, ty), name)| format!("{direction} {} {name}", self.spell(ty))).collect();
        let result = function.result.as_ref().map_or("void".to_owned(), |ty| self.spell(ty));
        (self.result, self.calls_left) = (function.result.clone(), 1);
        self.block(&format!("{result} {}({})", function.name, list.join(", ")), "}", |this| {
            for ((direction, ty), name) in parameters() {
                if *direction == "out" {
                    let value = this.expression(ty, 0);
                    this.line(format!("{name} = {value};"));
                }
                this.bring_into_scope(name, ty, true);
            }
            this.statements(3, statement::Context::function(1));
            this.return_statement();
        });
        self.functions.push(function);
    }

    /// The work is in `run`, so that it can return early.
    fn define_main(&mut self, initialisers: &[String]) {
        (self.result, self.calls_left) = (None, 2);
        self.block("void run()", "}", |this| {
            initialisers.iter().for_each(|initialiser| this.line(initialiser));
            this.statements(5, statement::Context::function(2));
            this.call_statement();
            (0..3).for_each(|_| this.observation(0));
        });
        self.line(format!("{}void main() {{ run(); dst.hash = hash; }}", self.either("", "[numthreads(1, 1, 1)] ")));
    }
}
