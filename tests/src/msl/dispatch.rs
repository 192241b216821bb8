//! What a host gives a function.

use std::collections::BTreeMap;

use shaderx::compiler::model::{Count, Interface, Msl, MslSlot, Program, Resource, ResourceKind, Role, Value};
use shaderx::layout::Scalar;

/// A buffer of a [`Dispatch`].
#[derive(Clone, Debug, PartialEq)]
pub struct Buffer {
    /// Its buffer slot. Without one it is reached by address only.
    pub slot: Option<u32>,
    /// Its contents.
    pub bytes: Vec<u8>,
}

/// A function with all that it needs to run. The vertices or fragments of a run are one threadgroup.
#[derive(Clone, Debug, PartialEq)]
pub struct Dispatch<'a> {
    /// The code.
    pub msl: &'a Msl,
    /// The function's name.
    pub entry: String,
    /// The threads in a threadgroup.
    pub workgroup_size: [u32; 3],
    /// The threadgroups in the grid.
    pub workgroups: [u32; 3],
    /// The buffers.
    pub buffers: Vec<Buffer>,
    /// The id of the texture, sampler or acceleration structure at each attribute and slot. The ids of an
    /// array count up from its first. A pointer at a slot that no buffer has takes this as its address.
    pub handles: BTreeMap<(&'static str, u32), u64>,
    /// The function constants that are set, by index.
    pub constants: BTreeMap<u32, Value>,
    /// Preprocessor macros.
    pub macros: BTreeMap<String, String>,
    /// Whether it is compiled as Metal's compiler may: optimised, with fast math, and with signed overflow undefined.
    pub optimised: bool,
    /// Whether its outcome has the lines that were reached.
    pub records_lines: bool,
    /// Whether the code only supplies expected values. It is then spared Metal's rules, and texture fences.
    pub is_reference: bool,
    /// When to give up.
    pub cpu_seconds: u64,
}

/// The contents of the buffer at a set and binding.
pub type Bound = ((u32, u32), Vec<u8>);

/// The vertices or fragments of a run.
pub const STAGE_INVOCATIONS: [u32; 3] = [64, 1, 1];

/// The elements that an unsized array of textures or samplers gets.
pub const UNSIZED_LEN: u32 = 16;

/// How many textures, samplers or buffers make up a resource.
pub fn element_count(resource: &Resource) -> u32 {
    match resource.count {
        Count::One => 1,
        Count::Array(count) => count,
        Count::Unsized => UNSIZED_LEN,
    }
}

/// The id of a resource's first element.
pub fn handle_id(resource: &Resource) -> u64 {
    (u64::from(resource.set) + 1) << 48 | u64::from(resource.binding) << 24
}

/// Each buffer ends as close to an unmapped page as its alignment allows. The low half of its end is the float 1.
pub fn address(index: usize, size: usize) -> u64 {
    let end = 0x2000_3F80_0000 + ((index as u64) << 32);
    end - size.next_multiple_of(16) as u64
}

impl<'a> Dispatch<'a> {
    /// One threadgroup, with nothing bound.
    pub fn new(msl: &'a Msl, entry: &str, workgroup_size: [u32; 3]) -> Self {
        Self {
            msl,
            entry: entry.to_owned(),
            workgroup_size,
            workgroups: [1; 3],
            buffers: Vec::new(),
            handles: BTreeMap::new(),
            constants: BTreeMap::new(),
            macros: BTreeMap::new(),
            optimised: false,
            records_lines: false,
            is_reference: false,
            cpu_seconds: 20,
        }
    }

    /// One threadgroup of the program's entry point number `entry`, set up as its reflection says:
    /// slots, argument buffers, textures, buffer sizes, function constants, macros and the workgroup size.
    ///
    /// `buffers` are `((set, binding), bytes)`; the elements of an array repeat their key. They
    /// come first in the result of [`run`](super::run), in this order. `overrides` are by id.
    pub fn of_program(
        program: &'a Program,
        entry: usize,
        buffers: &[Bound],
        overrides: &BTreeMap<u32, f64>,
    ) -> Result<Self, String> {
        let interface = &program.interface;
        let entry_point = &interface.entry_points[entry];
        let msl = program.code[entry_point.module].msl.as_ref().ok_or("Metal was not a target")?;
        let msl = msl.as_ref().map_err(ToString::to_string)?;
        let size = entry_point.workgroup_size.unwrap_or(STAGE_INVOCATIONS);
        let mut dispatch = Self::new(msl, &entry_point.msl_name, size);
        for (size, id) in dispatch.workgroup_size.iter_mut().zip(entry_point.workgroup_size_overrides) {
            *size = id.and_then(|id| overrides.get(&id)).map_or(*size, |&value| value as u32);
        }
        dispatch.set_overrides(interface, overrides)?;
        dispatch.bind(interface, entry, buffers);
        Ok(dispatch)
    }

    /// Adds a buffer and returns its address, which an argument buffer can hold.
    pub fn add_buffer(&mut self, slot: Option<u32>, bytes: &[u8]) -> u64 {
        self.buffers.push(Buffer { slot, bytes: bytes.to_vec() });
        self.address(self.buffers.len() - 1)
    }

    pub(super) fn address(&self, index: usize) -> u64 {
        address(index, self.buffers[index].bytes.len())
    }

    fn set_overrides(&mut self, interface: &Interface, values: &BTreeMap<u32, f64>) -> Result<(), String> {
        for (it, &value) in interface.overrides.iter().filter_map(|it| Some((it, values.get(&it.id)?))) {
            let bits = match it.scalar {
                Scalar::Bool => u64::from(value != 0.0),
                Scalar::F16 => half::f16::from_f64(value).to_bits().into(),
                Scalar::F32 => (value as f32).to_bits().into(),
                scalar if scalar.is_integer() => value as i64 as u64 & u64::MAX >> (64 - 8 * scalar.size()),
                scalar => return Err(format!("{}: set an {} in `constants`", it.name, scalar.name())),
            };
            match &it.msl_macro {
                Some(name) => _ = self.macros.insert(name.clone(), value.to_string()),
                None => _ = self.constants.insert(it.id, Value { scalar: it.scalar, bits }),
            }
        }
        Ok(())
    }

    fn bind(&mut self, interface: &Interface, entry: usize, buffers: &[Bound]) {
        self.buffers.extend(buffers.iter().map(|(_, bytes)| Buffer { slot: None, bytes: bytes.clone() }));
        let elements_of = |resource: &Resource| -> Vec<usize> {
            (0..buffers.len()).filter(|&index| buffers[index].0 == (resource.set, resource.binding)).collect()
        };
        let mut tables: BTreeMap<_, _> =
            interface.argument_buffers.iter().map(|it| (it.set, (it.slot, vec![0; it.size as usize]))).collect();
        for resource in interface.resources.iter().filter(|it| it.active_in.contains(&entry)) {
            if !matches!(resource.kind, ResourceKind::Buffer { .. }) {
                self.bind_handles(resource, tables.get_mut(&resource.set).map(|(_, table)| table));
                continue;
            }
            let elements = if let Role::BufferSizes { buffers: sized } = &resource.role {
                let mut table = Vec::new();
                for resource in sized.iter().map(|&index| &interface.resources[index]) {
                    let sizes = elements_of(resource).into_iter().map(|element| buffers[element].1.len() as u32);
                    let sizes = sizes.chain(std::iter::repeat(0)).take(element_count(resource) as usize);
                    let mut bytes: Vec<u8> = sizes.flat_map(u32::to_le_bytes).collect();
                    if resource.count == Count::Unsized {
                        table.resize(table.len().next_multiple_of(8), 0);
                        bytes = self.add_buffer(None, &bytes).to_le_bytes().to_vec();
                    }
                    table.append(&mut bytes);
                }
                self.add_buffer(None, &table);
                vec![self.buffers.len() - 1]
            } else {
                elements_of(resource)
            };
            match (resource.msl, tables.get_mut(&resource.set)) {
                (Some(MslSlot::Buffer(first)), _) => {
                    elements.into_iter().zip(first..).for_each(|(index, slot)| self.buffers[index].slot = Some(slot));
                }
                (Some(MslSlot::Argument(offset)), Some((_, table))) => {
                    let addresses: Vec<_> = elements.iter().map(|&index| self.address(index)).collect();
                    self.set_argument(&mut table[offset as usize..], &addresses, resource.count);
                }
                _ => {}
            }
        }
        self.buffers.extend(tables.into_values().map(|(slot, bytes)| Buffer { slot: Some(slot), bytes }));
    }

    /// `table` is the argument buffer of the resource's set.
    fn bind_handles(&mut self, resource: &Resource, table: Option<&mut Vec<u8>>) {
        let first = handle_id(resource);
        match (resource.msl, table) {
            (Some(MslSlot::Buffer(slot)), _) => _ = self.handles.insert(("buffer", slot), first),
            (Some(MslSlot::Texture(slot)), _) => _ = self.handles.insert(("texture", slot), first),
            (Some(MslSlot::Sampler(slot)), _) => _ = self.handles.insert(("sampler", slot), first),
            (Some(MslSlot::Argument(offset)), Some(table)) => {
                let ids: Vec<_> = (first..).take(element_count(resource) as usize).collect();
                self.set_argument(&mut table[offset as usize..], &ids, resource.count);
            }
            _ => {}
        }
    }

    /// Puts a resource's addresses or ids at the start of `place`. Those of an unsized array go in a further buffer.
    fn set_argument(&mut self, place: &mut [u8], elements: &[u64], count: Count) {
        let mut bytes = bytemuck::cast_slice(elements).to_vec();
        if count == Count::Unsized {
            bytes = self.add_buffer(None, &bytes).to_le_bytes().to_vec();
        }
        place[..bytes.len()].copy_from_slice(&bytes);
    }
}
