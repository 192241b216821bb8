//! WESL: imports, conditions, names, and where errors point.

use std::fs;
use std::path::Path;

use shaderx::compiler::driver;
use shaderx::compiler::{self, Module, Options};
use shaderx_tests::shader;

use crate::wgsl_composition::{BUFFERS, project, read, run};
use crate::{cases, try_translate};

const KERNEL: &str = "@compute @workgroup_size(1) fn main()";

#[test]
fn a_module_comes_in_once_by_whichever_path() {
    let main = format!(
        "import package::{{buffers::{{input, out}}, parts::shadow as dark}};
        import noise::perlin::perlin;
        {KERNEL} {{
            out[0] = dark::shadow(); out[1] = perlin(); out[2] = tools::count::next(); out[3] = package::ONE + input[0];
        }}"
    );
    let files = [
        ("main.wesl", &*main),
        ("package.wesl", "const ONE = 1u;"),
        ("buffers.wgsl", BUFFERS),
        ("parts/shadow.wesl", "import super::steps::next; fn shadow() -> u32 { return next() * 10; }"),
        ("parts/steps.wesl", "@publish import tools::count::next;"),
        ("library/perlin.wesl", "fn perlin() -> u32 { return tools::count::next() * package::scale::SCALE; }"),
        ("library/scale.wesl", "enable f16; const SCALE = u32(0x64p0h);"),
        (
            "shared/tools/count.wesl",
            "import noise::scale::SCALE; const_assert SCALE == 100;
            var<private> calls = 0u; fn next() -> u32 { calls++; return calls; }",
        ),
    ];
    assert_eq!(run(&read(&files, &[]).unwrap(), &Options::default(), 4).1, [10, 200, 3, 1]);
}

#[test]
fn conditions_choose_each_kind_of_node() {
    let main = format!(
        "@if(A) import package::a::VALUE; @elif(B && !C) import package::b::VALUE;
        @else {{ const VALUE = 3u; }}
        {BUFFERS}
        struct Pair {{ @if(A) table: array<u32, constants::COUNT>, first: u32, @if(B || (C)) second: u32 }}
        fn sum(@if(A) extra: array<u32, 2>, x: u32) -> u32 {{ @if(A) return x + extra[1]; @else return x; }}
        @if(false) @vertex fn main() {{ é }}
        {KERNEL} {{
            @if(A) {{ let total = sum(array(0, 5), VALUE); @if(C) {{ out[3] = 9; }} }}
            @else {{ let total = sum(VALUE); }}
            out[0] = total + input[0];
            switch total {{ @if(B) case 2: {{ out[1] = 1; }} @if(!C) default {{ out[1] = 2; }} @else default {{ }} }}
            @if(A) if total > 9 {{ out[2] = 1; }} else if total > 0 {{ out[2] = Pair().table[COUNT - 1] + 2; }}
            @elif(B) for (var i = 0u; i < constants::COUNT; i++) {{ out[2] += Pair(1, 2).second; }}
        }}"
    );
    let files = [("main.wesl", &*main), ("a.wesl", "const VALUE = 1u;"), ("b.wesl", "const VALUE = 2u;")];
    let cases: [(&[_], _); 4] = [
        (&[("A", "1"), ("B", "1")], [6, 2, 2, 0]),
        (&[("A", ""), ("C", "true")], [6, 0, 2, 9]),
        (&[("A", "0"), ("B", "1")], [2, 1, 6, 0]),
        (&[], [3, 2, 0, 0]),
    ];
    for (defines, expected) in cases {
        let module = read(&files, &[defines, &[("COUNT", "3"), ("FOR_GLSL", "layout(std430) buffer")]].concat());
        assert_eq!(run(&module.unwrap(), &Options::default(), 4).1, expected, "{defines:?}");
    }
}

#[test]
fn names_are_the_users_own_and_capture_nothing() {
    let main = format!(
        "import package::{{buffers, math, sky, mesh}};
        fn min(a: u32, b: u32) -> u32 {{ return 100; }}
        {KERNEL} {{
            // Kept as it is written.
            let out = 7u; let input = buffers::input[0] + out;
            buffers::out[0] = input; buffers::out[1] = math::max(1, 2) + max(10u, 20u);
            buffers::out[2] = min(1, 2) + math::least(); buffers::out[3] = sky::Item(1).x + mesh::Item(2, 3).Item;
        }}
        @fragment fn shade(@location(0) LEVEL: f32) -> @location(0) f32 {{ return LEVEL + math::LEVEL; }}"
    );
    let math =
        "const LEVEL = 2.0; fn max(a: u32, b: u32) -> u32 { return 5; } fn least() -> u32 { return min(3u, 4u); }";
    let files = [
        ("main.wesl", &*main),
        ("buffers.wesl", BUFFERS),
        ("math.wesl", math),
        ("sky.wesl", "struct Item { x: u32 }"),
        ("mesh.wesl", "alias x = u32; struct Item { x: x, Item: x }"),
    ];
    let program = compiler::translate(&[read(&files, &[]).unwrap()], &Options::default()).unwrap();
    assert_eq!(program.interface.resources[..2].iter().map(|it| &it.name).collect::<Vec<_>>(), ["input", "out"]);
    assert_eq!(program.interface.entry_points[1].inputs[0].name, "LEVEL");
    let text = &shader::wgsl(&program.code[0]).unwrap().source;
    for part in ["// Kept as it is written.", "struct sky_Item", "LEVEL + math_LEVEL"] {
        assert!(text.contains(part), "{part} is not in {text}");
    }

    let kernel_alone = &main[..main.find("@fragment").unwrap()];
    let module = read(&[&[("main.wesl", kernel_alone)], &files[1..]].concat(), &[]).unwrap();
    assert_eq!(run(&module, &Options::default(), 4).1, [7, 25, 103, 4]);
}

#[test]
fn commenting_out_a_use_moves_no_binding() {
    let resources = |body: &str| {
        let main = format!("import package::{{light::shade, all::second}}; {KERNEL} {{ {body} }}");
        let all = "@group(0) @binding(0) var<storage> first: u32; @group(0) @binding(1) var<storage> second: u32;
            @group(0) @binding(2) var<storage> third: u32; struct Never { x: missing }";
        let light = "import super::all::first; @group(1) @binding(0) var<uniform> own: u32; override gain = 2u;
            fn shade() -> u32 { return first + own * gain; }";
        let module = read(&[("main.wesl", &main), ("all.wesl", all), ("light.wesl", light)], &[]).unwrap();
        let interface = compiler::translate(&[module], &Options::default()).unwrap().interface;
        assert_eq!(interface.overrides.len(), 1);
        interface.resources.into_iter().map(|it| (it.name, it.msl)).collect::<Vec<_>>()
    };
    assert_eq!(resources("").iter().map(|(name, _)| name).collect::<Vec<_>>(), ["first", "second", "own"]);
    assert_eq!(resources(""), resources("_ = shade() + second;"));
}

#[test]
fn a_helpers_unused_bindings_give_way_to_the_shaders_own() {
    let main = format!(
        "import package::light::square; @group(0) @binding(0) var<storage> own: u32; {KERNEL} {{ _ = square(own); }}"
    );
    let light = "@group(0) @binding(0) var<uniform> view: u32; @group(0) @binding(1) var<uniform> sun: u32;
        fn shade() -> u32 { return view + sun; } fn square(x: u32) -> u32 { return x * x; }";
    let module = read(&[("main.wesl", &main), ("light.wesl", light)], &[]).unwrap();
    let interface = compiler::translate(&[module], &Options::default()).unwrap().interface;
    assert_eq!(interface.resources.iter().map(|it| &it.name).collect::<Vec<_>>(), ["own"]);
}

#[test]
fn errors_are_in_the_users_own_file() {
    let main = "import package::part::f;\n@fragment fn main(@location(0) x: f32) { if x > 0 { f(x); } }";
    let cases = [
        ("\nfn f(x: f32) { let y: u32 = x; }", "u32", 2, Some(20)),
        ("@if(NO) fn f() {\n\n}\nfn f(x: f32) { x = ; }", "unexpected token `;`", 4, None),
        ("fn f(x: f32) {\n@if(NO) _ = 1;\n@else _ = package::other::A + missing; }", "missing", 3, Some(31)),
        ("\n\nfn f(x: f32) { _ = dpdx(x); }", "uniform control flow", 3, Some(20)),
        ("\nimport package::nowhere::g; fn f(x: f32) { g(); }", "cannot find the module `package::nowhere`", 2, None),
        ("fn f(x: f32) {\n _ = package::other::B; }", "`package::other` has no `B`", 2, None),
        ("\nimport super::other::f as g; fn f(x: f32) { g(); }", "only imports `f`", 2, None),
        ("fn f(x: f32) {\n _ = constants::SIZE; }", "no define `SIZE`", 2, None),
        ("fn f(x: f32) { _ = super::other::A;\n _ = A; }", "`A`", 2, Some(6)),
        ("fn f(x: f32) {}\nfn f(x: f32) {}", "`f` is declared twice", 2, None),
        ("\n@else fn f() {}", "does not follow an `@if`", 2, None),
        ("\n@if(A == 1) fn f() {}", "a condition is made of", 2, None),
        ("\n@if(A) @if(B) fn f() {}", "two conditions", 2, None),
        (&format!("\nconst A = {}1;", "1 + ".repeat(100_000)), "than the limit", 2, None),
    ];
    for (part, message, line, column) in cases {
        let files = [("main.wesl", main), ("part.wesl", part), ("other.wesl", "import package::part::f; const A = 1;")];
        let error = match read(&files, &[]) {
            Ok(module) => {
                compiler::translate(&[module], &Options::default()).unwrap().code[0].refusals().next().cloned()
            }
            Err(error) => Some(error),
        };
        let error = error.unwrap_or_else(|| panic!("{part} is taken"));
        let location = error.location.clone().unwrap();
        assert!(error.to_string().contains(message) && location.path.ends_with("part.wesl"), "{error}");
        assert_eq!((location.line, location.column), (Some(line), column), "{error}");
    }
}

#[test]
fn a_shader_cut_off_anywhere_gives_no_panic() {
    let text = "@if(A) import package::a; @else { const B = 1; } @if(!A) @compute @workgroup_size(1) fn main() { @if(true) {} }";
    for end in 1..text.len() {
        let error = Module::from_wgsl(&text[..end], Path::new("main.wesl")).err();
        assert!(error.as_ref().is_some_and(|errors| !errors[0].message.contains("internal")), "{end}: {error:?}");
    }
}

#[test]
fn what_was_read_or_looked_for_is_a_dependency() {
    let main = format!("{KERNEL} {{ package::part::f(); }}");
    let (folder, job) = project(&[("main.wesl", &main), ("part.wgsl", "@if(!SHADERX_TARGET_MSL) fn f() {}")], &[]);
    let outcome = driver::compile(&[job]).remove(0);
    let names: Vec<_> = outcome.dependencies.iter().map(|it| it.path.strip_prefix(&folder).unwrap()).collect();
    assert_eq!(names, ["main.wesl", "part.wesl", "part.wgsl"].map(Path::new));
    assert!(outcome.asks_for_target);
}

#[test]
fn wgsl_means_the_same_as_wesl() {
    let mut compared = 0;
    for path in cases("wgsl") {
        let text = fs::read_to_string(&path).unwrap();
        let metal = |name: &str| {
            let program = try_translate(name, &text, &Options::default()).ok()?;
            Some(shader::msl(&program.code[0]).ok()?.source.replace(name, ""))
        };
        // The linker's parser lacks some of the newest language features.
        if let Some(from_wesl) = metal("case.wesl") {
            assert_eq!(Some(from_wesl), metal("case.wgsl"), "{}", path.display());
            compared += 1;
        }
    }
    assert!(compared * 10 >= cases("wgsl").len() * 8, "only {compared}");
}
