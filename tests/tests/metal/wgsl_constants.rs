//! Random const-expressions get the values that Tint gives them, and are refused where Tint refuses them.
//!
//! `EXPRESSIONS=20000` makes a longer run. About one in 6,000 then differs in how a half is rounded.

use std::path::Path;

use fastrand::Rng;
use shaderx::compiler::model::Value;
use shaderx::compiler::{self, Module, Target};
use shaderx::layout::Scalar;
use shaderx_tests::{shader, wgsl};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Bool,
    AbstractInt,
    I32,
    U32,
    AbstractFloat,
    F32,
    F16,
}

use Kind::*;

const NUMBERS: [Kind; 6] = [AbstractInt, I32, U32, AbstractFloat, F32, F16];

impl Kind {
    /// An abstract type has none.
    fn name(self) -> Option<&'static str> {
        [Some("bool"), None, Some("i32"), Some("u32"), None, Some("f32"), Some("f16")][self as usize]
    }

    fn is_float(self) -> bool {
        matches!(self, AbstractFloat | F32 | F16)
    }
}

struct Generator {
    random: Rng,
    /// The constants that the expression names.
    declarations: String,
}

impl Generator {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn literal(&mut self, kind: Kind) -> String {
        let floats =
            ["0.0", "0.25", "0.5", "1.0", "1.5", "2.0", "2.5", "3.0", "-0.5", "-1.0", "-2.75", "100.0", "0x1.8p2"];
        let signed = ["0", "1", "2", "3", "7", "-1", "-2", "-9", "31", "255", "65537", "2147483647", "-2147483647"];
        let unsigned = ["0", "1", "2", "3", "5", "8", "31", "32", "0xff80", "0x3f800000", "0x80000000", "4294967295"];
        match kind {
            Bool => self.random.bool().to_string(),
            AbstractInt => format!("({})", self.pick(&signed)),
            I32 => format!("({}i)", self.pick(&signed)),
            U32 => format!("{}u", self.pick(&unsigned)),
            AbstractFloat => format!("({})", self.pick(&floats)),
            F32 => format!("({}f)", self.pick(&floats)),
            F16 => format!("({}h)", self.pick(&floats)),
        }
    }

    fn type_name(kind: Kind, len: usize) -> String {
        match (kind.name(), len) {
            (Some(name), 1) => name.to_owned(),
            (Some(name), _) => format!("vec{len}<{name}>"),
            (None, _) => format!("vec{len}"),
        }
    }

    /// A scalar or vector.
    fn value(&mut self, kind: Kind, len: usize, depth: u32) -> String {
        let ty = Self::type_name(kind, len);
        let Some(depth) = depth.checked_sub(1) else {
            return match self.random.u32(..6) {
                0 if kind.name().is_some() => format!("{ty}()"),
                _ if len == 1 => self.literal(kind),
                1 => format!("{ty}({})", self.literal(kind)),
                _ => format!("{ty}({})", Vec::from_iter((0..len).map(|_| self.literal(kind))).join(", ")),
            };
        };
        let depth = if self.random.bool() { depth } else { self.random.u32(..=depth) };
        match self.random.u32(..12) {
            0 | 1 if len > 1 => {
                let first = self.random.usize(1..len);
                format!("{ty}({}, {})", self.value(kind, first, depth), self.value(kind, len - first, depth))
            }
            0..=2 => {
                let from = self.random.usize(2..=4);
                let letters: String = (0..len).map(|_| self.pick(&['x', 'y', 'z', 'w'][..from])).collect();
                format!("{}.{letters}", self.value(kind, from, depth))
            }
            3 if kind.name().is_some() => {
                let from = self.pick(&[Bool, AbstractInt, I32, U32, AbstractFloat, F32, F16]);
                format!("{ty}({})", self.value(from, len, depth))
            }
            4 => {
                let (value, name) = (self.value(kind, len, depth), format!("C{}", self.declarations.len()));
                self.declarations += &format!("const {name} = {value};\n");
                name
            }
            5 if kind.name().is_some() && self.random.bool() => format!("array<{ty}, 2>()[1]"),
            5 => {
                let [first, second] = [0; 2].map(|_| self.value(kind, len, depth));
                format!("array({first}, {second})[{}]", self.random.u32(..2))
            }
            6 => {
                let [reject, accept] = [0; 2].map(|_| self.value(kind, len, depth));
                let flags = self.pick(&[1, len]);
                format!("select({reject}, {accept}, {})", self.value(Bool, flags, depth))
            }
            _ if kind == Bool => self.flags(len, depth),
            _ if kind.is_float() => self.float(kind, len, depth),
            _ => self.integer(kind, len, depth),
        }
    }

    /// Fills each `_` of a form with a value of this type.
    fn fill(&mut self, form: &str, kind: Kind, len: usize, depth: u32) -> String {
        let mut pieces = form.split('_');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            text += &(self.value(kind, len, depth) + piece);
        }
        text
    }

    fn flags(&mut self, len: usize, depth: u32) -> String {
        let (kind, form, len) = match self.random.u32(..4) {
            0 if len == 1 => (Bool, self.pick(&["(_ && _)", "(_ || _)"]), 1),
            1 if len == 1 => (Bool, self.pick(&["all(_)", "any(_)"]), self.random.usize(1..=4)),
            2 => (Bool, self.pick(&["(!_)", "(_ & _)", "(_ | _)", "(_ == _)", "(_ != _)"]), len),
            _ => {
                (self.pick(&NUMBERS[..3]), self.pick(&["(_ == _)", "(_ != _)", "(_ <= _)", "(_ >= _)", "(_ < _)"]), len)
            }
        };
        self.fill(form, kind, len, depth)
    }

    fn integer(&mut self, kind: Kind, len: usize, depth: u32) -> String {
        let amount = format!("{}({})", Self::type_name(U32, len), self.pick(&[0, 1, 4, 31]));
        let mut forms: Vec<String> = ["(_ + _)", "(_ - _)", "(_ * _)", "(_ / _)", "(_ % _)", "(_ & _)", "(_ | _)"]
            .into_iter()
            .chain(["(_ ^ _)", "(~_)", "abs(_)", "min(_, _)", "max(_, _)", "clamp(_, _, _)", "(_ * 3)", "(7 - _)"])
            .map(String::from)
            .chain([format!("(_ << {amount})"), format!("(_ >> {amount})")])
            .collect();
        if kind != U32 {
            forms.extend(["(-_)", "sign(_)"].map(String::from));
        }
        if kind != AbstractInt {
            let counts = ["countOneBits", "countLeadingZeros", "countTrailingZeros", "firstLeadingBit"];
            forms
                .extend(counts.into_iter().chain(["firstTrailingBit", "reverseBits"]).map(|name| format!("{name}(_)")));
            let range = format!("{}, {}", self.pick(&[0, 3, 16, 32]), self.pick(&[0, 1, 5, 16, 32]));
            forms.extend([format!("extractBits(_, {range})"), format!("insertBits(_, _, {range})")]);
        }
        let (form, from, from_len) = match (self.random.u32(..8), kind, len) {
            (0, _, 1) => ("dot(_, _)".to_owned(), kind, self.random.usize(2..=4)),
            (1, I32 | U32, _) => (format!("bitcast<{}>(_)", Self::type_name(kind, len)), self.pick(&NUMBERS[..3]), len),
            (2, U32, 1) => {
                let packs = [("4x8snorm", F32, 4), ("4x8unorm", F32, 4), ("2x16snorm", F32, 2), ("2x16unorm", F32, 2)];
                let bytes = [("2x16float", F32, 2), ("4xI8", I32, 4), ("4xU8", U32, 4), ("4xI8Clamp", I32, 4)];
                let (format, from, from_len) = self.pick(&[packs, bytes].concat());
                (format!("pack{format}(_)"), from, from_len)
            }
            (3, I32 | U32, 1) => (format!("dot4{}8Packed(_, _)", if kind == I32 { 'I' } else { 'U' }), U32, 1),
            (3, I32 | U32, 4) => (format!("unpack4x{}8(_)", if kind == I32 { 'I' } else { 'U' }), U32, 1),
            (4, I32, _) => ("frexp(_).exp".to_owned(), F32, len),
            _ => (forms.swap_remove(self.random.usize(..forms.len())), kind, len),
        };
        self.fill(&form, from, from_len, depth)
    }

    fn float(&mut self, kind: Kind, len: usize, depth: u32) -> String {
        #[rustfmt::skip]
        const FORMS: [&str; 46] = [
            "(_ + _)", "(_ - _)", "(_ * _)", "(_ / _)", "(_ % _)", "(-_)", "(_ * 2)", "(1.5 - _)", "abs(_)", "sign(_)",
            "min(_, _)", "max(_, _)", "clamp(_, _, _)", "saturate(_)", "ceil(_)", "floor(_)", "round(_)", "trunc(_)",
            "fract(_)", "sqrt(_)", "inverseSqrt(_)", "exp(_)", "exp2(_)", "log(_)", "log2(_)", "pow(_, _)", "sin(_)",
            "cos(_)", "atan(_)", "atan2(_, _)", "acos(_)", "asin(_)", "sinh(_)", "tanh(_)", "asinh(_)", "atanh(_)",
            "degrees(_)", "radians(_)", "step(_, _)", "smoothstep(_, _, _)", "mix(_, _, _)", "mix(_, _, 0.25)",
            "fma(_, _, _)", "modf(_).fract", "modf(_).whole", "frexp(_).fract",
        ];
        let other = self.random.usize(2..=4);
        let (form, from_len) = match (self.random.u32(..7), len) {
            (0, 1) => (self.pick(&["dot(_, _)", "length(_)", "distance(_, _)"]), other),
            (1, 1) => return format!("determinant({})", self.matrix(kind, other, other, depth)),
            (0, 3) => ("cross(_, _)", 3),
            (0, _) => {
                (self.pick(&["normalize(_)", "reflect(_, _)", "faceForward(_, _, _)", "refract(_, _, 0.5)"]), len)
            }
            (1, _) => return format!("{}[1]", self.matrix(kind, other, len, depth)),
            (2, 2..) if self.random.bool() => {
                return format!("({} * {})", self.matrix(kind, other, len, depth), self.value(kind, other, depth));
            }
            (2, 2..) => {
                return format!("({} * {})", self.value(kind, other, depth), self.matrix(kind, len, other, depth));
            }
            (3, 2 | 4) if kind == F32 => {
                let formats = if len == 2 { ["2x16snorm", "2x16float"] } else { ["4x8snorm", "4x8unorm"] };
                return format!("unpack{}({})", self.pick(&formats), self.value(U32, 1, depth));
            }
            (3, 1) => ("ldexp(_, 3)", 1),
            _ => (self.pick(&FORMS), len),
        };
        self.fill(form, kind, from_len, depth)
    }

    fn matrix(&mut self, kind: Kind, columns: usize, rows: usize, depth: u32) -> String {
        let ty = format!("mat{columns}x{rows}");
        let (inner, below) = (self.random.usize(2..=4), depth.saturating_sub(1));
        match (self.random.u32(..7), kind.name()) {
            (0, Some(name)) => format!("{ty}<{name}>()"),
            (1, _) if depth > 0 => format!("transpose({})", self.matrix(kind, rows, columns, below)),
            (2, _) if depth > 0 => {
                let [left, right] = [0; 2].map(|_| self.matrix(kind, columns, rows, below));
                format!("({left} {} {right})", self.pick(&['+', '-']))
            }
            (3, _) if depth > 0 => {
                format!("({} * {})", self.matrix(kind, inner, rows, below), self.matrix(kind, columns, inner, below))
            }
            (4, _) if depth > 0 => format!("({} * {})", self.matrix(kind, columns, rows, below), self.literal(kind)),
            (5, _) => self.fill(&format!("{ty}({})", vec!["_"; columns * rows].join(", ")), kind, 1, 0),
            _ => self.fill(&format!("{ty}({})", vec!["_"; columns].join(", ")), kind, rows, below),
        }
    }
}

/// The value of the constant `R`, and the text that the WGSL target gets.
fn evaluate(text: &str) -> Result<(Value, String), String> {
    let module = Module::from_wgsl(text, Path::new("constants.wgsl")).map_err(|errors| errors[0].to_string())?;
    let options = shader::options(|it| it.targets = [Target::Wgsl].into());
    let program = compiler::translate(&[module], &options).map_err(|errors| errors[0].to_string())?;
    let constant = program.interface.constants.iter().find(|constant| constant.name == "R").ok_or("there is no `R`")?;
    Ok((constant.value, shader::wgsl(&program.code[0])?.source.clone()))
}

/// A condition that holds if `R` has this value. The standard leaves the last digits of a float open.
fn has_value(Value { scalar, bits }: Value, has_halves: bool) -> String {
    match scalar {
        Scalar::Bool => format!("R == {}", bits != 0),
        Scalar::F32 => {
            let value = f64::from(f32::from_bits(bits as u32));
            format!("abs(R - ({value:?})) <= {:?}", value.abs().max(1.0) * if has_halves { 0.05 } else { 1e-4 })
        }
        _ => format!("u32(R) == {bits}u"),
    }
}

fn disagreement(seed: u64) -> Result<bool, String> {
    let mut generator = Generator { random: Rng::with_seed(seed), declarations: String::new() };
    let kind = generator.pick(&[Bool, AbstractInt, I32, I32, U32, U32, AbstractFloat, F32, F32, F16]);
    let (len, depth) = (generator.random.usize(1..=4), generator.random.u32(1..=3));
    let mut expression = generator.value(kind, len, depth);
    if len > 1 {
        expression += &format!("[{}]", generator.random.usize(..len));
    }
    let ty = if kind.is_float() { "f32" } else { kind.name().unwrap_or("i32") };
    let declarations = format!("{}const R = {ty}({expression});\n", generator.declarations);
    let text = format!("enable f16;\n{declarations}@compute @workgroup_size(1) fn main() {{}}\n");
    match (evaluate(&text), wgsl::check_with_tint(&text)) {
        (Ok((value, passed_on)), Ok(())) => {
            let condition = has_value(value, declarations.contains("h)"));
            for text in [&text, &passed_on] {
                wgsl::check_with_tint(&format!("{text}const_assert {condition};"))
                    .map_err(|_| format!("seed {seed}: Tint denies {condition}\n{declarations}"))?;
            }
            Ok(true)
        }
        (Ok((_, passed_on)), Err(_)) => wgsl::check_with_tint(&passed_on)
            .map(|()| false)
            .map_err(|error| format!("seed {seed}: only Tint refuses it: {error}\n{declarations}")),
        (Err(error), Ok(())) => Err(format!("seed {seed}: only shaderx refuses it: {error}\n{declarations}")),
        (Err(_), Err(_)) => Ok(false),
    }
}

#[test]
fn constants_agree_with_tint() {
    let count = std::env::var("EXPRESSIONS").map_or(600, |count| count.parse().unwrap());
    let outcomes: Vec<_> = (0..count).map(disagreement).collect();
    let failures: Vec<_> = outcomes.iter().filter_map(|outcome| outcome.clone().err()).collect();
    assert!(failures.is_empty(), "{} of {count}:\n{}", failures.len(), failures.join("\n"));
    assert!(outcomes.iter().filter(|&outcome| *outcome == Ok(true)).count() as u64 > count / 2);
}
