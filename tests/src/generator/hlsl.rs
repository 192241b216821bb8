//! The HLSL spelling of a random program.
//!
//! GLSL's columns are HLSL's rows, so `m[i]` is the same vector in both, and `a * b` is `mul(b, a)`.

use super::{Generator, Kind, Spelling, Type};

pub(super) const PRELUDE: &str = "\
#define WRAP(x) (frac(floor((x) * 4.0) / 128.0) * 32.0 - 16.0)
#define lessThan(a, b) ((a) < (b))
#define lessThanEqual(a, b) ((a) <= (b))
#define greaterThanEqual(a, b) ((a) >= (b))
#define notEqual(a, b) ((a) != (b))
#define not(a) (!(a))
#define mod(a, b) ((a) - (b) * floor((a) / (b)))
#define matrixCompMult(a, b) ((a) * (b))
#define CHOOSE(reject, accept, condition) select(condition, accept, reject)
#define PRODUCT(a, b) mul(b, a)
#define bitCount countbits
#define findLSB firstbitlow
#define findMSB firstbithigh
#define bitfieldReverse reversebits
#define floatBitsToUint asuint
#define fma mad
#define fract frac
#define roundEven round
static uint hash = 1u;
static int4 signed_spare = int4(-3, 5, 7, -11);
static uint4 unsigned_spare = uint4(2, 3, 5, 7);
void observe(uint value) { hash = hash * 2654435761 + (hash >> 15) + value; }
";

/// Whether HLSL has an operation too. It leaves the order of side effects within an expression open.
pub(super) fn has(template: &str) -> bool {
    !["$p", "$a", "bitfieldExtract", "bitfieldInsert", "outerProduct"].iter().any(|part| template.contains(part))
}

/// The same holes, in the same order.
pub(super) fn template(glsl: &'static str) -> &'static str {
    match glsl {
        "$b1 ^^ $b1" => "$b1 != $b1",
        "mix($bn, $bn, $bn)" => "CHOOSE($bn, $bn, $bn)",
        "mix($tn, $tn, $bn)" => "CHOOSE($tn, $tn, $bn)",
        "mix($fn, $fn, $bn)" => "CHOOSE($fn, $fn, $bn)",
        "mix($fn, $fn, 0.25)" => "lerp($fn, $fn, 0.25)",
        "mod($xn, $Fn(-2.0))" => "mod($xn, ($Fn)-2.0)",
        "sign($xn)" => "$Fn(sign($xn))",
        "$cn * $fk" => "PRODUCT($cn, $fk)",
        "$fk * $rn" => "PRODUCT($fk, $rn)",
        "($cn * $rn)$[n]" => "PRODUCT($cn, $rn)$[n]",
        _ => glsl,
    }
}

impl Generator {
    /// What the program's language calls a type.
    pub(super) fn spell(&mut self, ty: &Type) -> String {
        if self.spelling != Spelling::Hlsl {
            return ty.to_string();
        }
        match ty {
            &Type::Vector(kind, len) if len > 1 => format!("{}{len}", Type::Vector(kind, 1)),
            Type::Vector(..) | Type::Struct(..) => ty.to_string(),
            Type::Matrix(columns, rows) => format!("{}{columns}x{rows}", Type::Vector(Kind::Float, 1)),
            Type::Array(element, len) => {
                let element = self.spell(element);
                let name = format!("{element}_{len}");
                self.declare_once(format!("typedef {element} {name}[{len}];"));
                name
            }
        }
    }

    /// What makes a value of its parts. In HLSL only a declaration can do that for an array or struct.
    pub(super) fn constructor(&mut self, ty: &Type) -> String {
        let name = self.spell(ty);
        if self.spelling != Spelling::Hlsl || matches!(ty, Type::Vector(..) | Type::Matrix(..)) {
            return name;
        }
        let (mut parameters, mut arguments) = (Vec::new(), Vec::new());
        for (index, part) in ty.parts().iter().enumerate() {
            parameters.push(format!("{} p{index}", self.spell(part)));
            arguments.push(format!("p{index}"));
        }
        let (parameters, arguments) = (parameters.join(", "), arguments.join(", "));
        self.declare_once(format!(
            "{name} make_{name}({parameters}) {{ {name} all = {{ {arguments} }}; return all; }}"
        ));
        format!("make_{name}")
    }

    pub(super) fn declare_once(&mut self, declaration: String) {
        if !self.types.contains(&declaration) {
            self.types.push(declaration);
        }
    }

    /// The twins' blocks have the same bytes: scalar layout, with each matrix's order turned round.
    pub(super) fn declare_twin_block(&mut self, binding: u32, storage: &str, name: &str, members: &[Type]) {
        let is_hlsl = self.spelling == Spelling::Hlsl;
        let mut fields = String::new();
        for (index, ty) in members.iter().enumerate() {
            // Slang takes a matrix as an `out` argument only in the default order.
            let is_turned = self.one_in(3) && binding == 0 && matches!(ty, Type::Matrix(..));
            let order = if !is_turned { "" } else { self.either("layout(row_major) ", "column_major ") };
            fields += &format!("    {order}{} m{index};\n", self.spell(ty));
            self.bring_into_scope(&format!("{name}.m{index}"), ty, binding == 1);
        }
        let body = format!("Block{binding} {{\n{fields}    uint hash;\n}}");
        if !is_hlsl {
            return self.line(format!("layout(binding = {binding}, scalar) {storage} {body} {name};"));
        }
        self.line(format!("struct {body};"));
        if storage == "uniform" {
            return self.line(format!("ConstantBuffer<Block{binding}> {name} : register(b{binding});"));
        }
        let access = if storage == "buffer" { "RW" } else { "" };
        self.line(format!("[[vk::binding({binding})]] {access}StructuredBuffer<Block{binding}> {name}_buffer;"));
        self.line(format!("#define {name} {name}_buffer[0]"));
    }
}
