//! Random control flow, pointers and calls are refused where Tint refuses them, and only there.
//!
//! `PROGRAMS=20000` makes a longer run.

use std::path::Path;

use fastrand::Rng;
use shaderx::compiler::{self, Module, Target};
use shaderx_tests::{shader, wgsl};

const PRELUDE: &str = "\
enable subgroups;
@group(0) @binding(0) var<uniform> settings: vec4u;
@group(0) @binding(1) var<storage> table: array<u32>;
@group(0) @binding(2) var<storage, read_write> results: array<u32>;
var<private> own: u32;
var<workgroup> tile: array<u32, 4>;
";

struct Generator {
    random: Rng,
    is_fragment: bool,
    /// The helper functions that can be called so far.
    helpers: usize,
    is_in_entry_point: bool,
    /// What `break` and `continue` may leave.
    jumps: &'static [&'static str],
}

impl Generator {
    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.random.usize(..choices.len())]
    }

    fn place(&mut self) -> String {
        match self.random.u32(..8) {
            0 => format!("list[{} & 1]", self.value(0)),
            1 => "list[0]".to_owned(),
            2 => self.pick(&["*p", "*p", "*q", "*alias_"]).to_owned(),
            _ => self.pick(&["a", "b", "c"]).to_owned(),
        }
    }

    fn value(&mut self, depth: u32) -> String {
        match self.random.u32(..if depth == 0 { 12 } else { 16 }) {
            0 => self.pick(&["x", "x", "x", "own", "results[0]", "arrayLength(&results)"]).to_owned(),
            1..=4 => self.pick(&["1u", "settings.x", "table[0]", "y"]).to_owned(),
            5..=11 => format!("({})", self.pick(&["a", "b", "c", "list[1]", "*p", "*alias_"])),
            12 => format!("({} + {})", self.value(depth - 1), self.value(depth - 1)),
            13 => format!("table[{}]", self.value(depth - 1)),
            14 if self.helpers > 0 => {
                let (first, second, x, y) = (self.place(), self.place(), self.value(depth - 1), self.value(0));
                format!("f{}({x}, {y}, &{first}, &{second})", self.random.usize(..self.helpers))
            }
            _ => self.collective(depth - 1),
        }
    }

    fn collective(&mut self, depth: u32) -> String {
        let value = self.value(depth);
        match self.random.u32(..6) {
            0 => format!("{}({value})", self.pick(&["subgroupAdd", "subgroupExclusiveAdd", "subgroupBroadcastFirst"])),
            1 => format!("subgroupShuffleUp(1u, {value})"),
            _ if self.is_fragment => format!("u32(dpdx(f32({value})))"),
            _ => format!("workgroupUniformLoad(&tile[{value}])"),
        }
    }

    fn condition(&mut self) -> String {
        let first = format!("{} > 2", self.value(1));
        if self.random.u32(..5) > 0 {
            first
        } else {
            format!("{first} {} {} == 0", self.pick(&["&&", "||"]), self.value(1))
        }
    }

    fn block(&mut self, depth: u32, jumps: &'static [&'static str]) -> String {
        let outer = std::mem::replace(&mut self.jumps, jumps);
        let statements: String = (0..self.random.usize(..4)).map(|_| self.statement(depth) + "\n").collect();
        self.jumps = outer;
        statements
    }

    fn statement(&mut self, depth: u32) -> String {
        const IN_LOOP: &[&str] = &["break;", "continue;"];
        let (inner, jumps) = (depth.saturating_sub(1), self.jumps);
        match self.random.u32(..if depth == 0 { 7 } else { 14 }) {
            0..=2 => format!("{} {} {};", self.place(), self.pick(&["=", "=", "+="]), self.value(1)),
            3 if !jumps.is_empty() => self.pick(jumps).to_owned(),
            3 | 4 => format!("_ = {};", self.value(1)),
            5 if self.random.bool() && self.is_in_entry_point => "return;".to_owned(),
            5 if self.random.bool() && !self.is_in_entry_point => format!("return {};", self.value(0)),
            5 if self.is_fragment => "discard;".to_owned(),
            5 | 6 => format!("_ = {};", self.collective(0)),
            7 | 8 => format!("if {} {{\n{}}}", self.condition(), self.block(inner, jumps)),
            9 => {
                let rule = self.pick(&["derivative_uniformity", "subgroup_uniformity"]);
                let filter = format!("@diagnostic({}, {rule})", self.pick(&["off", "warning", "error"]));
                let filter = if self.random.u32(..3) == 0 { &filter } else { "" };
                let [accept, reject] = [0; 2].map(|_| self.block(inner, jumps));
                format!("if {} {filter} {{\n{accept}}} else {{\n{reject}}}", self.condition())
            }
            10 => {
                let jumps = if jumps.len() == 2 { IN_LOOP } else { &["break;"] };
                let [first, second] = [0; 2].map(|_| self.block(inner, jumps));
                format!("switch {} {{ case 1 {{\n{first}}} default {{\n{second}}} }}", self.value(1))
            }
            11 => format!("while {} {{\n{}}}", self.condition(), self.block(inner, IN_LOOP)),
            12 => {
                let (start, end, step) = (self.value(0), self.value(0), self.value(0));
                format!("for (var i = {start}; i < {end}; i += {step}) {{\n{}}}", self.block(inner, IN_LOOP))
            }
            _ => {
                let exit = if self.random.bool() { format!("break if {};", self.condition()) } else { String::new() };
                let (body, place, value) = (self.block(inner, IN_LOOP), self.place(), self.value(1));
                format!("loop {{\n{body}continuing {{ {place} = {value}; {exit} }} }}")
            }
        }
    }

    fn body(&mut self) -> String {
        let start = "var a = 0u; var b: u32; var c = y; var list: array<u32, 2>; let alias_ = &list[a];\n";
        format!("{start}{}{}", self.block(2, &[]), self.block(2, &[]))
    }

    fn program(&mut self) -> String {
        let mut text = PRELUDE.to_owned();
        for index in 0..self.random.usize(..3) {
            let (body, result) = (self.body(), self.value(0));
            text += &format!(
                "fn f{index}(x: u32, y: u32, p: ptr<function, u32>, q: ptr<function, u32>) -> u32 {{\n\
                 {body}return {result};\n}}\n"
            );
            self.helpers += 1;
        }
        self.is_in_entry_point = true;
        let head = if self.is_fragment {
            "@fragment fn main(@location(0) @interpolate(flat) x: u32) { let y = settings.y;"
        } else {
            "@compute @workgroup_size(4)
             fn main(@builtin(local_invocation_index) x: u32, @builtin(workgroup_id) group: vec3u) { let y = group.x;"
        };
        format!("{text}{head}\nvar first = 0u; var second = 0u; let p = &first; let q = &second;\n{}}}\n", self.body())
    }
}

/// Whether both take the program.
fn agreement(seed: u64) -> Result<bool, String> {
    let random = Rng::with_seed(seed);
    let mut generator =
        Generator { random, is_fragment: seed.is_multiple_of(2), helpers: 0, is_in_entry_point: false, jumps: &[] };
    let text = generator.program();
    let options = shader::options(|it| it.targets = [Target::Wgsl].into());
    let program = Module::from_wgsl(&text, Path::new("random.wgsl"))
        .and_then(|module| compiler::translate(&[module], &options))
        .map_err(|errors| errors[0].to_string());
    let code = program.and_then(|program| Ok(shader::wgsl(&program.code[0])?.clone()));
    match (code, wgsl::check_with_tint(&text)) {
        (Ok(code), Ok(())) => wgsl::check(&code).map(|()| true).map_err(|error| format!("the output fails: {error}")),
        (Err(_), Err(_)) => Ok(false),
        (Ok(_), Err(error)) => Err(format!("only Tint refuses it: {error}")),
        (Err(error), Ok(())) => Err(format!("only shaderx refuses it: {error}")),
    }
    .map_err(|error| format!("seed {seed}: {error}\n{text}"))
}

#[test]
fn verdicts_agree_with_tint() {
    let count = std::env::var("PROGRAMS").map_or(400, |count| count.parse().unwrap());
    let outcomes: Vec<_> = (0..count).map(agreement).collect();
    let mut failures: Vec<_> = outcomes.iter().filter_map(|outcome| outcome.clone().err()).collect();
    failures.sort_by_key(String::len);
    assert!(
        failures.is_empty(),
        "{} of {count}. The shortest:\n{}",
        failures.len(),
        failures[..failures.len().min(5)].join("\n")
    );
    let taken = outcomes.iter().filter(|&outcome| *outcome == Ok(true)).count() as u64;
    assert!(count / 5 < taken && taken < count * 4 / 5, "{taken} of {count} are valid, so one verdict is hardly tried");
}
