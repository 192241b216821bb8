struct Table { rows: array<vec4f, 2048> }
@group(0) @binding(0) var<uniform> table: Table;
@group(0) @binding(1) var<storage, read_write> result: f32;
var<workgroup> tile: array<f32, 5001>;
var<workgroup> flag: bool;
@compute @workgroup_size(1) fn small() { result = table.rows[0].x; }
@compute @workgroup_size(512) fn large() { tile[0] = f32(flag); }
