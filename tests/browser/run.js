// Runs one dispatch or one draw with WebGPU. `tests/src/gpu/browser/job.rs` writes the job, and bytes
// pass both ways as base64.

const SECONDS_FOR_A_JOB = 120;
// What the runner's own textures need, whatever the shader does.
const OWN_FEATURES = ['float32-filterable', 'float32-blendable'];
const devices = new Map();

globalThis.run = (job) =>
  new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error('the job did not end')), SECONDS_FOR_A_JOB * 1000);
    execute(job)
      .then(resolve, reject)
      .finally(() => clearTimeout(timer));
  });

async function deviceWith(features) {
  const key = features.join();
  if (!devices.has(key)) {
    const adapter = await navigator.gpu.requestAdapter();
    const lacking = features.filter((feature) => !adapter.features.has(feature));
    if (lacking.length > 0) {
      throw new Error(`the adapter lacks ${lacking} (cases/exceptions.tsv names the cases that need it)`);
    }
    const requiredLimits = {};
    for (const name in adapter.limits) {
      requiredLimits[name] = adapter.limits[name];
    }
    devices.set(key, await adapter.requestDevice({ requiredFeatures: [...features, ...OWN_FEATURES], requiredLimits }));
  }
  return devices.get(key);
}

async function execute(job) {
  const device = await deviceWith(job.features);
  device.pushErrorScope('internal');
  device.pushErrorScope('validation');
  const objects = job.bindings.map(({ content }) => create(device, content));
  const { layout, bind } = bindings(device, job, objects);
  const stages = job.stages.map(({ code, ...stage }) => ({ module: device.createShaderModule({ code }), ...stage }));

  const encoder = device.createCommandEncoder();
  let attachments = { colors: [], depth: null };
  if (job.draw) {
    attachments = draw(device, encoder, job.draw, layout, stages, bind);
  } else {
    const pass = encoder.beginComputePass();
    pass.setPipeline(device.createComputePipeline({ layout, compute: stages[0] }));
    bind(pass);
    pass.dispatchWorkgroups(job.workgroups);
    pass.end();
  }
  const copy = (object) => object && download(device, encoder, object);
  const resources = objects.map((object, at) => copy(job.bindings[at].isWritable && object));
  const colors = attachments.colors.map(copy);
  const depth = copy(attachments.depth);
  device.queue.submit([encoder.finish()]);

  for (const error of await Promise.all([device.popErrorScope(), device.popErrorScope()])) {
    if (error) {
      throw new Error(error.message);
    }
  }
  const readAll = (copies) => Promise.all(copies.map(read));
  return { resources: await readAll(resources), colors: await readAll(colors), depth: await read(depth) };
}

// The pipeline layout, and a function that binds everything in a pass.
function bindings(device, job, objects) {
  const groups = [];
  for (const [at, { group, layout }] of job.bindings.entries()) {
    while (groups.length <= group) {
      groups.push({ layouts: [], entries: [] });
    }
    const { buffer, view, sampler } = objects[at];
    groups[group].layouts.push(layout);
    groups[group].entries.push({ binding: layout.binding, resource: view ?? sampler ?? { buffer } });
  }
  const bindGroupLayouts = groups.map(({ layouts }) => device.createBindGroupLayout({ entries: layouts }));
  const immediates = Uint8Array.fromBase64(job.immediates ?? '');
  const bind = (pass) => {
    for (const [index, { entries }] of groups.entries()) {
      pass.setBindGroup(index, device.createBindGroup({ layout: bindGroupLayouts[index], entries }));
    }
    if (immediates.length > 0) {
      pass.setImmediates(0, immediates);
    }
  };
  return { layout: device.createPipelineLayout({ bindGroupLayouts, immediateSize: immediates.length }), bind };
}

function draw(device, encoder, job, layout, [vertex, fragment], bind) {
  const colors = job.targets.map((target) => target && createTexture(device, target));
  const depth = createTexture(device, job.depth);
  const count = depth.texture.sampleCount;
  const withOneSample = (it) => it && createTexture(device, { ...it, descriptor: { ...it.descriptor, sampleCount: 1 } });
  const resolved = count > 1 ? job.targets.map(withOneSample) : [];
  const bySecondSource = { srcFactor: 'src1', dstFactor: 'zero' };
  const blend = job.isDualSource ? { color: bySecondSource, alpha: bySecondSource } : undefined;
  const pipeline = device.createRenderPipeline({
    layout,
    vertex: { ...vertex, buffers: [job.vertexLayout] },
    fragment: { ...fragment, targets: colors.map((color) => color && { format: color.texture.format, blend }) },
    depthStencil: alwaysWritten(depth.texture),
    multisample: { count },
  });
  const pass = beginClearing(encoder, colors, depth, resolved);
  pass.setPipeline(pipeline);
  bind(pass);
  pass.setVertexBuffer(0, createBuffer(device, job.vertices));
  pass.draw(...job.counts);
  pass.end();
  return count > 1 ? { colors: resolved, depth: null } : { colors, depth };
}

function alwaysWritten({ format }) {
  return { format, depthWriteEnabled: true, depthCompare: 'always' };
}

function beginClearing(encoder, colors, depth, resolved = []) {
  const attach = (color, at) =>
    color && { view: color.view, resolveTarget: resolved[at]?.view, loadOp: 'clear', storeOp: 'store' };
  return encoder.beginRenderPass({
    colorAttachments: colors.map(attach),
    depthStencilAttachment: depth && { view: depth.view, depthClearValue: 1, depthLoadOp: 'clear', depthStoreOp: 'store' },
  });
}

function create(device, { buffer, texture, sampler }) {
  if (texture) {
    return createTexture(device, texture);
  }
  return sampler ? { sampler: device.createSampler(sampler) } : { buffer: createBuffer(device, buffer) };
}

function createBuffer(device, text) {
  const bytes = Uint8Array.fromBase64(text);
  const { UNIFORM, STORAGE, VERTEX, COPY_SRC, COPY_DST } = GPUBufferUsage;
  const buffer = device.createBuffer({ size: bytes.length, usage: UNIFORM | STORAGE | VERTEX | COPY_SRC | COPY_DST });
  device.queue.writeBuffer(buffer, 0, bytes);
  return buffer;
}

function createTexture(device, { descriptor, viewDimension, texelSize, levels, painter }) {
  const texture = device.createTexture(descriptor);
  for (const [mipLevel, { size, bytes }] of levels.entries()) {
    const layout = { bytesPerRow: size[0] * texelSize, rowsPerImage: size[1] };
    device.queue.writeTexture({ texture, mipLevel }, Uint8Array.fromBase64(bytes), layout, size);
  }
  const object = { texture, view: texture.createView({ dimension: viewDimension }), texelSize };
  if (painter) {
    paint(device, object, painter);
  }
  return object;
}

// Fills a multisampled texture, which cannot be written to.
function paint(device, object, code) {
  const { format, sampleCount } = object.texture;
  const isDepth = format.startsWith('depth');
  const module = device.createShaderModule({ code });
  const encoder = device.createCommandEncoder();
  const pass = isDepth ? beginClearing(encoder, [], object) : beginClearing(encoder, [object]);
  pass.setPipeline(
    device.createRenderPipeline({
      layout: 'auto',
      vertex: { module },
      fragment: { module, targets: isDepth ? [] : [{ format }] },
      depthStencil: isDepth ? alwaysWritten(object.texture) : undefined,
      multisample: { count: sampleCount },
    }),
  );
  pass.draw(3);
  pass.end();
  device.queue.submit([encoder.finish()]);
}

// Copies a buffer or a texture to where `read` can map it.
function download(device, encoder, { buffer, texture, texelSize }) {
  const row = buffer?.size ?? texture.width * texelSize;
  const rows = buffer ? 1 : texture.height * texture.depthOrArrayLayers;
  const bytesPerRow = Math.ceil(row / 256) * 256;
  const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ;
  const staging = device.createBuffer({ size: bytesPerRow * rows, usage });
  if (buffer) {
    encoder.copyBufferToBuffer(buffer, 0, staging, 0, row);
  } else {
    encoder.copyTextureToBuffer({ texture }, { buffer: staging, bytesPerRow, rowsPerImage: texture.height }, texture);
  }
  return { staging, row, rows, bytesPerRow };
}

async function read(copy) {
  if (!copy) {
    return null;
  }
  const { staging, row, rows, bytesPerRow } = copy;
  await staging.mapAsync(GPUMapMode.READ);
  const padded = new Uint8Array(staging.getMappedRange());
  const bytes = new Uint8Array(row * rows);
  for (let at = 0; at < rows; at++) {
    bytes.set(padded.subarray(at * bytesPerRow, at * bytesPerRow + row), at * row);
  }
  staging.destroy();
  return bytes.toBase64();
}
