struct Total { sum: u32 }

@group(0) @binding(0) var<storage, read_write> total: Total;
