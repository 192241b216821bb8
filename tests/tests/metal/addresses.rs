//! Buffer device addresses, which only Metal has.

use shaderx::compiler::{Options, Target};
use shaderx_tests::msl::{self, Dispatch};
use shaderx_tests::shader;
use shaderx_tests::spirv::Flavor;

use crate::{assert_refuses, bytes_of, checked_msl, translate, translate_validated, words_of};

const HEADER: &str = "#version 460
    #extension GL_EXT_buffer_reference2 : require
    #extension GL_EXT_buffer_reference_uvec2 : require
    #extension GL_EXT_scalar_block_layout : require
    #extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
";

/// Runs a kernel whose only binding holds the address of `heap`, and returns that afterwards.
fn run(msl: &shaderx::compiler::model::Msl, entry: &str, heap: &dyn Fn(u64) -> Vec<u32>) -> Vec<u32> {
    let mut dispatch = Dispatch::new(msl, entry, [1; 3]);
    let address = dispatch.add_buffer(None, &bytes_of(&heap(0)));
    dispatch.buffers[0].bytes = bytes_of(&heap(address));
    dispatch.add_buffer(Some(0), &address.to_le_bytes());
    words_of(&msl::run(&dispatch).unwrap_or_else(|error| panic!("{error}\n{}", msl.source))[0])
}

fn assert_glsl_gives(code: &str, heap: impl Fn(u64) -> Vec<u32>, expected: impl Fn(&mut [u32])) {
    for flavor in [Flavor { minor: 5, ..Flavor::PLAIN }, Flavor { minor: 5, optimised: true, debug: false }] {
        let program = translate_validated("a.comp", [HEADER, code].concat(), flavor, &Options::default());
        assert_refuses(&program, Target::Wgsl, "a buffer device address cannot be translated to WGSL");
        let found = run(checked_msl(&program), "compute_main", &heap);
        let mut wanted = found.clone();
        expected(&mut wanted);
        assert_eq!(found, wanted, "{flavor}");
    }
}

#[test]
fn a_linked_list_is_followed() {
    let code = "
        layout(buffer_reference) buffer Node;
        layout(buffer_reference, std430) buffer Node { Node next; uint value; uint sum; };
        layout(push_constant) uniform Roots { Node first; };
        uint value_of(Node node) { return node.value; }
        void main() {
            for (Node node = first; uint64_t(node) != 0; node = node.next) {
                atomicAdd(first.sum, value_of(node));
            }
            (first + 2).sum = Node(uvec2(first) + uvec2(16, 0)).value;
        }";
    let heap = |at: u64| {
        let node = |next: u64, value| [next as u32, (next >> 32) as u32, value, 0];
        [node(at + 32, 1), node(0, 20), node(at + 16, 300)].concat()
    };
    assert_glsl_gives(code, heap, |words| (words[3], words[11]) = (321, 20));
}

#[test]
fn layouts_hold_at_an_address_that_is_barely_aligned() {
    let code = "
        struct Item { vec3 at; float weight; };
        layout(buffer_reference, scalar, buffer_reference_align = 4) buffer Data {
            layout(row_major) mat2 turn;
            Item items[];
        };
        layout(push_constant) uniform Roots { uint64_t start; };
        void main() {
            Data data = Data(start + 4), alias = Data(start + 4);
            Item item = data.items[1];
            float before = data.items[0].weight;
            alias.items[0] = Item(vec3(data.turn[1], item.at.z), item.weight);
            data.turn[0][1] = before + data.items[0].weight;
        }";
    let heap = |_| (0..16).map(|word| (word as f32).to_bits()).collect();
    let expected = [0., 1., 2., 20., 4., 2., 4., 11., 12., 9., 10., 11., 12., 13., 14., 15.].map(f32::to_bits);
    assert_glsl_gives(code, heap, |words| words.copy_from_slice(&expected));
}

#[test]
fn slang_pointers_are_indexed_and_taken_of_members() {
    let source = "
        struct Item { uint3 parts; uint sum; }
        struct Roots { Item* items; }
        [[vk::push_constant]] Roots roots;
        [noinline] void add(uint* sum, uint3* parts) { *sum += (*parts).x + (*parts).z; }

        [shader(\"compute\")] [numthreads(1, 1, 1)]
        void total() {
            Item* last = roots.items + roots.items->sum;
            add(&last[-1].sum, &last->parts);
        }";
    let program = translate("pointers.slang", source, &shader::options(|it| it.targets = [Target::Msl].into()));
    let heap = run(checked_msl(&program), "total_", &|_| vec![0, 0, 0, 2, 0, 0, 0, 1000, 5, 6, 70, 0]);
    assert_eq!(heap, [0, 0, 0, 2, 0, 0, 0, 1075, 5, 6, 70, 0]);
}
