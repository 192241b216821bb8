// Compiles WGSL with Tint on Dawn's null backend, which needs no GPU.
//
// Each line of input is one shader as a JSON string. The answer is a line of `verdict ` and Tint's
// first error as a JSON string, or null. Dawn prints its warnings in between.
import { createInterface } from 'node:readline';
import { create } from 'webgpu';

// Kept in a global, because Dawn must outlive every object made from it.
globalThis.gpu = create(['backend=null']);
const adapter = await globalThis.gpu.requestAdapter();
const device = await adapter.requestDevice({ requiredFeatures: [...adapter.features] });

async function firstError(code) {
  device.pushErrorScope('validation');
  const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
  const failure = await device.popErrorScope();
  const error = [...messages].find((message) => message.type === 'error');
  if (!error) {
    return failure?.message ?? null;
  }
  const line = code.split('\n')[error.lineNum - 1] ?? '';
  return `${error.message.split('\n')[0]}\n  line ${error.lineNum}: ${line.trim()}`;
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(`\nverdict ${JSON.stringify(await firstError(JSON.parse(line)))}`);
}
// Dawn keeps the event loop alive.
process.exit();
