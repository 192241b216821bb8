//! A random block, its GLSL, and where `shaderx::layout` puts each of its scalars.

use fastrand::Rng;
use shaderx::host::F16;
use shaderx::layout::{Layout, Major, Rule, Scalar};

const MOST_LEAVES: usize = 200;

pub struct Block {
    pub seed: u64,
    /// The block and its structs.
    pub declarations: String,
    /// A kernel that copies each scalar to a word of binding 1.
    pub glsl: String,
    pub leaves: Vec<Leaf>,
    size: u32,
}

/// One scalar.
pub struct Leaf {
    pub path: Vec<Step>,
    pub scalar: Scalar,
    offset: u32,
}

#[derive(Clone, Copy)]
pub enum Step {
    Member(usize),
    Index(u32),
    Entry { column: u32, row: u32 },
}

/// A type, laid out.
struct Placed {
    name: String,
    /// What follows a member's name if it is an array.
    lengths: String,
    layout: Layout,
    leaves: Vec<Leaf>,
}

impl Placed {
    /// Its leaves, as seen from a type that holds it at `offset`.
    fn within(&self, step: Step, offset: u32) -> impl Iterator<Item = Leaf> {
        self.leaves.iter().map(move |leaf| Leaf {
            path: [&[step], &leaf.path[..]].concat(),
            scalar: leaf.scalar,
            offset: offset + leaf.offset,
        })
    }
}

struct Generator {
    rng: Rng,
    rule: Rule,
    structs: Vec<String>,
}

impl Generator {
    fn any(&mut self, depth: u32, major: Major) -> Placed {
        match self.rng.u8(..if depth < 3 { 10 } else { 6 }) {
            0 | 1 => self.vector(1),
            2..=4 => {
                let len = self.rng.u32(2..=4);
                self.vector(len)
            }
            5 => self.matrix(major),
            6 | 7 => self.array(depth, major),
            _ => {
                let mut placed = self.members(depth + 1, major);
                let name = format!("S{}", self.structs.len());
                self.structs.push(format!("struct {name} {};\n", placed.name));
                placed.name = name;
                placed
            }
        }
    }

    fn vector(&mut self, len: u32) -> Placed {
        use Scalar::{Bool, F16, F32, I32, U32};
        let choices = [(F32, "float", ""), (F32, "float", ""), (I32, "int", "i"), (U32, "uint", "u")];
        let rare = [(Bool, "bool", "b"), (F16, "float16_t", "f16")];
        let (scalar, name, prefix) = self.rng.choice([&choices[..], &rare].concat()).unwrap();
        let (name, layout) = match len {
            1 => (name.to_owned(), self.rule.scalar(scalar)),
            _ => (format!("{prefix}vec{len}"), self.rule.vector(scalar, len)),
        };
        let leaf = |at| Leaf {
            path: Vec::from_iter((len > 1).then_some(Step::Index(at))),
            scalar,
            offset: at * scalar.size(),
        };
        Placed { name, lengths: String::new(), layout, leaves: (0..len).map(leaf).collect() }
    }

    fn matrix(&mut self, major: Major) -> Placed {
        let (scalar, prefix) = if self.rng.u8(..5) == 0 { (Scalar::F16, "f16") } else { (Scalar::F32, "") };
        let (columns, rows) = (self.rng.u32(2..=4), self.rng.u32(2..=4));
        let stride = self.rule.matrix_stride(scalar, columns, rows, major);
        let leaf = |index| {
            let (column, row) = (index / rows, index % rows);
            let (vector, component) = major.vectors(column, row);
            Leaf {
                path: vec![Step::Entry { column, row }],
                scalar,
                offset: vector * stride + component * scalar.size(),
            }
        };
        Placed {
            name: format!("{prefix}mat{columns}x{rows}"),
            lengths: String::new(),
            layout: self.rule.matrix(scalar, columns, rows, major),
            leaves: (0..columns * rows).map(leaf).collect(),
        }
    }

    fn array(&mut self, depth: u32, major: Major) -> Placed {
        let (element, len) = (self.any(depth + 1, major), self.rng.u32(1..=3));
        let stride = self.rule.array_stride(element.layout);
        Placed {
            leaves: (0..len).flat_map(|index| element.within(Step::Index(index), index * stride)).collect(),
            layout: self.rule.array(element.layout, len),
            lengths: format!("[{len}]{}", element.lengths),
            name: element.name,
        }
    }

    /// The body of a struct, as its name. Only a block's own members, at depth 0, can state an order.
    fn members(&mut self, depth: u32, inherited: Major) -> Placed {
        let (mut body, mut structure, mut leaves) = (String::new(), self.rule.structure(), Vec::new());
        for index in 0..self.rng.usize(1..=if depth == 0 { 6 } else { 3 }) {
            let (major, qualifier) = if depth == 0 && self.rng.u8(..4) == 0 { self.order() } else { (inherited, "") };
            let member = self.any(depth, major);
            body += &format!("    {qualifier}{} m{index}{};\n", member.name, member.lengths);
            leaves.extend(member.within(Step::Member(index), structure.push(member.layout)));
        }
        Placed { name: format!("{{\n{body}}}"), lengths: String::new(), layout: structure.finish(), leaves }
    }

    fn order(&mut self) -> (Major, &'static str) {
        if self.rng.bool() { (Major::Row, "layout(row_major) ") } else { (Major::Column, "layout(column_major) ") }
    }
}

impl Block {
    pub fn random(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let rules = [(Rule::Std140, "std140"), (Rule::Std430, "std430"), (Rule::Scalar, "scalar")];
        let (rule, rule_name) = rules[(seed % 3) as usize];
        let storage = if rng.bool() { "uniform" } else { "readonly buffer" };
        loop {
            let mut generator = Generator { rng: rng.fork(), rule, structs: Vec::new() };
            let (major, order) = generator.order();
            let Placed { name: body, layout, leaves, .. } = generator.members(0, major);
            if leaves.len() <= MOST_LEAVES {
                let structs = generator.structs.concat();
                let declarations =
                    format!("{structs}layout({rule_name}, binding = 0) {order}{storage} Block {body} block;\n");
                return Self { seed, glsl: kernel(&declarations, &leaves), declarations, leaves, size: layout.size };
            }
        }
    }

    /// The buffer, with a number in each scalar and zeros between.
    pub fn bytes(&self) -> Vec<u8> {
        // SPIR-V gives no struct a size, so shaderx may round each level of nesting up to 16 bytes.
        let mut bytes = vec![0; self.size.next_multiple_of(16) as usize + 64];
        for (leaf, number) in self.leaves.iter().zip(self.numbers()) {
            let bits = match leaf.scalar {
                Scalar::F32 => (number as f32).to_bits(),
                Scalar::F16 => F16::from_f32(number as f32).to_bits().into(),
                _ => number,
            };
            let size = leaf.scalar.size() as usize;
            bytes[leaf.offset as usize..][..size].copy_from_slice(&bits.to_le_bytes()[..size]);
        }
        bytes
    }

    /// Compares what someone read with what [`bytes`](Self::bytes) holds.
    pub fn check(&self, read: &[u32]) -> Result<(), String> {
        assert_eq!(read.len(), self.leaves.len());
        let wrong = self.leaves.iter().zip(self.numbers()).zip(read).find(|((_, number), read)| number != *read);
        wrong.map_or(Ok(()), |((leaf, number), read)| {
            Err(format!("{} at offset {} is {number}, but was read as {read}", leaf.in_glsl(), leaf.offset))
        })
    }

    fn numbers(&self) -> impl Iterator<Item = u32> {
        self.leaves.iter().zip(1..).map(|(leaf, number)| if leaf.scalar == Scalar::Bool { 1 } else { number })
    }
}

impl Leaf {
    fn in_glsl(&self) -> String {
        self.path.iter().fold("block".to_owned(), |place, step| match step {
            Step::Member(index) => format!("{place}.m{index}"),
            Step::Index(index) => format!("{place}[{index}]"),
            Step::Entry { column, row } => format!("{place}[{column}][{row}]"),
        })
    }
}

fn kernel(declarations: &str, leaves: &[Leaf]) -> String {
    let copy = |(index, leaf): (usize, &Leaf)| format!("    words[{index}] = uint({});\n", leaf.in_glsl());
    let copies: String = leaves.iter().enumerate().map(copy).collect();
    format!(
        "#version 450
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
{declarations}layout(std430, binding = 1) buffer Output {{ uint words[]; }};
void main() {{
{copies}}}
"
    )
}
