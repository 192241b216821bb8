//! `shaderx layout`.

use std::fmt::Write;
use std::io;
use std::path::PathBuf;

use shaderx::compiler::Diagnostic;
use shaderx::compiler::driver::{self, Recipe};
use shaderx::compiler::model::{Resource, ResourceKind, Role, Type};
use shaderx::layout::{Major, Scalar};

use super::{SettingArguments, Terminal, outcome};
use crate::Report;

/// The bytes in one line of the picture.
const ROW: u32 = 16;
/// Of a longer array, only the first element is drawn.
const ELEMENTS_DRAWN: u32 = 4;
/// Arrays within arrays multiply, so the drawing of one block stops here.
const MOST_LINES: usize = 10_000;

#[derive(clap::Args)]
pub struct Arguments {
    /// The shader
    file: PathBuf,
    #[command(flatten)]
    settings: SettingArguments,
}

pub fn run(arguments: &Arguments, terminal: &Terminal) -> Result<(), Report> {
    let settings = arguments.settings.settings(&[])?;
    let recipe = Recipe { jobs: vec![settings.job(&arguments.file)], options: settings.options()? };
    let program = match Recipe::load_all(&[&recipe], &driver::to_spirv).remove(0).translate() {
        Ok(program) => program,
        Err(errors) => return outcome(errors),
    };
    let blocks: Vec<String> = program.interface.resources.iter().filter_map(draw_block).collect();
    let text = if blocks.is_empty() { "The shader declares no blocks.\n".to_owned() } else { blocks.join("\n") };
    match terminal.print(&text) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Diagnostic::new(format!("cannot print: {error}")).into())
        }
        _ => Ok(()),
    }
}

fn draw_block(resource: &Resource) -> Option<String> {
    let ResourceKind::Buffer { storage, ty, .. } = &resource.kind else { return None };
    let place = format!("set {}, binding {}", resource.set, resource.binding);
    let what = match (&resource.role, storage) {
        (Role::Declared, None) => format!("uniform buffer, {place}"),
        (Role::Declared, Some(_)) => format!("storage buffer, {place}"),
        (Role::PushConstants, _) => "push constants".to_owned(),
        _ => return None,
    };
    let elements = ty.runtime_stride().map_or(String::new(), |stride| format!(" and {stride} for each element"));
    let (title, root) =
        if let Type::Struct(block) = ty { (&block.name, "") } else { (&resource.name, &*resource.name) };

    let mut drawing = Drawing::default();
    drawing.add(ty, root, 0);
    drawing.pad_to(ty.size() + ty.runtime_stride().unwrap_or(0));
    Some(format!("\x1b[1m{}\x1b[0m: {what}, {} bytes{elements}\n{}", title.escape_debug(), ty.size(), drawing.table()))
}

struct Line {
    offset: u32,
    size: u32,
    name: String,
    ty: String,
    /// What its bytes are drawn with.
    mark: char,
}

#[derive(Default)]
struct Drawing {
    lines: Vec<Line>,
    /// The offset up to which bytes have been accounted for.
    end: u32,
}

impl Drawing {
    fn add(&mut self, ty: &Type, name: &str, offset: u32) {
        match ty {
            _ if self.lines.len() >= MOST_LINES => {}
            Type::Scalar(scalar) => self.put(offset, ty.size(), name, scalar_name(*scalar), '#'),
            Type::Vector { scalar, len } => {
                self.put(offset, ty.size(), name, format!("vec{len}<{}>", scalar_name(*scalar)), '#')
            }
            &Type::Matrix { scalar, columns, rows, major, stride } => {
                let (count, len) = major.vectors(columns, rows);
                let part = if major == Major::Row { "row" } else { "column" };
                for index in 0..count {
                    let ty = format!("mat{columns}x{rows}<{}>, {part} {index}", scalar_name(scalar));
                    self.put(offset + index * stride, scalar.size() * len, name, ty, '#');
                }
            }
            Type::Array { element, len, stride } => self.add_array(element, *len, *stride, name, offset),
            Type::Struct(inner) => {
                let dot = if name.is_empty() { "" } else { "." };
                for member in &inner.members {
                    self.add(&member.ty, &format!("{name}{dot}{}", member.name.escape_debug()), offset + member.offset);
                }
            }
        }
    }

    fn add_array(&mut self, element: &Type, len: Option<u32>, stride: u32, name: &str, offset: u32) {
        let drawn = len.filter(|&len| len <= ELEMENTS_DRAWN).unwrap_or(1);
        for index in 0..drawn {
            let subscript = if len.is_some() { index.to_string() } else { "i".to_owned() };
            self.add(element, &format!("{name}[{subscript}]"), offset + index * stride);
        }
        if let Some(len) = len.filter(|&len| len > drawn) {
            let note = format!("{} more like [0], {stride} bytes apart", len - 1);
            self.put(offset + stride, (len - 1).saturating_mul(stride), &format!("{name}[1..{len}]"), note, '=');
        }
    }

    fn put(&mut self, offset: u32, size: u32, name: &str, ty: String, mark: char) {
        self.pad_to(offset);
        self.lines.push(Line { offset, size, name: name.to_owned(), ty, mark });
        self.end = offset.saturating_add(size);
    }

    fn pad_to(&mut self, offset: u32) {
        if offset > self.end {
            let (name, mark) = if self.lines.len() < MOST_LINES { ("(padding)", '.') } else { ("(not drawn)", '?') };
            self.lines.push(Line {
                offset: self.end,
                size: offset - self.end,
                name: name.to_owned(),
                ty: String::new(),
                mark,
            });
        }
    }

    fn table(&self) -> String {
        let width = self.lines.iter().map(|line| line.name.chars().count()).fold("member".len(), usize::max);
        let mut text = format!("  offset    size  |0   4   8   12  |  {:width$}  type\n", "member");
        for Line { offset, size, name, ty, mark } in &self.lines {
            let covers = |column: u32| (column + ROW - offset % ROW) % ROW < *size;
            let bar: String = (0..ROW).map(|column| if covers(column) { *mark } else { ' ' }).collect();
            let line = format!("{offset:8}{size:8}  |{bar}|  {name:width$}  {ty}");
            let _ = writeln!(text, "\x1b[{}m{}\x1b[0m", if ty.is_empty() { 2 } else { 0 }, line.trim_end());
        }
        text
    }
}

fn scalar_name(scalar: Scalar) -> String {
    format!("{scalar:?}").to_lowercase()
}
