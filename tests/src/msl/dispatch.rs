//! What a host gives a kernel.

use std::collections::BTreeMap;

use shaderx::compiler::model::{Count, Interface, Msl, MslSlot, Program, Resource, ResourceKind, Role, Value};
use shaderx::layout::Scalar;

/// A buffer of a [`Dispatch`].
#[derive(Clone, Debug)]
pub struct Buffer {
    /// Its buffer slot. Without one it is reached by address only.
    pub slot: Option<u32>,
    /// Its contents.
    pub bytes: Vec<u8>,
}

/// A kernel with all that it needs to run.
#[derive(Clone, Debug)]
pub struct Dispatch<'a> {
    /// The code.
    pub msl: &'a Msl,
    /// The kernel's name.
    pub entry: String,
    /// The threads in a threadgroup.
    pub workgroup_size: [u32; 3],
    /// The threadgroups in the grid.
    pub workgroups: [u32; 3],
    /// The buffers.
    pub buffers: Vec<Buffer>,
    /// The function constants that are set, by index.
    pub constants: BTreeMap<u32, Value>,
    /// Preprocessor macros.
    pub macros: BTreeMap<String, String>,
}

/// The contents of the buffer at a set and binding.
type Bound = ((u32, u32), Vec<u8>);

impl<'a> Dispatch<'a> {
    /// One threadgroup, with nothing bound.
    pub fn new(msl: &'a Msl, entry: &str, workgroup_size: [u32; 3]) -> Self {
        let (buffers, constants, macros) = Default::default();
        Self { msl, entry: entry.to_owned(), workgroup_size, workgroups: [1; 3], buffers, constants, macros }
    }

    /// One threadgroup of the program's entry point number `entry`, set up as its reflection says:
    /// slots, argument buffers, buffer sizes, function constants, macros and the workgroup size.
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
        let size = entry_point.workgroup_size.ok_or("the entry point is not a kernel")?;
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

    /// Each buffer ends as close to an unmapped page as its alignment allows.
    pub(super) fn address(&self, index: usize) -> u64 {
        let end = 0x2000_0000_0000 + ((index as u64) << 32);
        end - self.buffers[index].bytes.len().next_multiple_of(16) as u64
    }

    fn set_overrides(&mut self, interface: &Interface, values: &BTreeMap<u32, f64>) -> Result<(), String> {
        for (it, &value) in interface.overrides.iter().filter_map(|it| Some((it, values.get(&it.id)?))) {
            let bits = match it.scalar {
                Scalar::Bool => u64::from(value != 0.0),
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
        let is_used = |it: &&Resource| it.active_in.contains(&entry) && matches!(it.kind, ResourceKind::Buffer { .. });
        for resource in interface.resources.iter().filter(is_used) {
            let elements = if let Role::BufferSizes { buffers: sized } = &resource.role {
                let sizes = sized.iter().flat_map(|&index| {
                    let resource = &interface.resources[index];
                    let sizes = elements_of(resource).into_iter().map(|element| buffers[element].1.len() as u32);
                    let count = if let Count::Array(count) = resource.count { count as usize } else { 1 };
                    sizes.chain(std::iter::repeat(0)).take(count)
                });
                self.add_buffer(None, &sizes.flat_map(u32::to_le_bytes).collect::<Vec<_>>());
                vec![self.buffers.len() - 1]
            } else {
                elements_of(resource)
            };
            match (resource.msl, tables.get_mut(&resource.set)) {
                (Some(MslSlot::Buffer(first)), _) => {
                    elements.into_iter().zip(first..).for_each(|(index, slot)| self.buffers[index].slot = Some(slot));
                }
                (Some(MslSlot::Argument(offset)), Some((_, table))) => {
                    let addresses = self.addresses(&elements, resource.count);
                    table[offset as usize..][..addresses.len()].copy_from_slice(&addresses);
                }
                _ => {}
            }
        }
        self.buffers.extend(tables.into_values().map(|(slot, bytes)| Buffer { slot: Some(slot), bytes }));
    }

    /// What an argument buffer holds for a resource made of these buffers.
    fn addresses(&mut self, elements: &[usize], count: Count) -> Vec<u8> {
        let addresses: Vec<_> = elements.iter().flat_map(|&index| self.address(index).to_le_bytes()).collect();
        if count == Count::Unsized { self.add_buffer(None, &addresses).to_le_bytes().to_vec() } else { addresses }
    }
}
