// Runs the jobs of tests/execution/runner/job.h. Bytes come and go as base64.

import {createLayouts} from './pipelines.js';

const PICTURE_SIDE = 32, PIXEL_BYTES = 16, VERTEX_ATTRIBUTES = 3, ATTRIBUTE_BYTES = 16;

export const decode = text => Uint8Array.from(atob(text), letter => letter.charCodeAt(0));
export const encode = bytes => btoa(Array.from(bytes, byte => String.fromCharCode(byte)).join(''));

function createBuffer(device, bytes, usage) {
  const buffer = device.createBuffer(
    {size: bytes.length, usage: usage | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST});
  device.queue.writeBuffer(buffer, 0, bytes);
  return buffer;
}

function createView(device, bytes, format, usage) {
  const side = Math.sqrt(bytes.length / 4), size = [side, side];
  const texture = device.createTexture({size, format, usage: usage | GPUTextureUsage.COPY_DST});
  device.queue.writeTexture({texture}, bytes, {bytesPerRow: 4 * side}, size);
  return texture.createView();
}

function createResource(device, entry, bytes) {
  if (entry.buffer) {
    const usage = entry.buffer.type === 'uniform' ? GPUBufferUsage.UNIFORM : GPUBufferUsage.STORAGE;
    return {buffer: createBuffer(device, bytes, usage)};
  }
  if (entry.texture)
    return createView(device, bytes, 'rgba8unorm', GPUTextureUsage.TEXTURE_BINDING);
  if (entry.storageTexture)
    return createView(device, bytes, entry.storageTexture.format, GPUTextureUsage.STORAGE_BINDING);
  return device.createSampler(
    {magFilter: 'linear', minFilter: 'linear', addressModeU: 'repeat', addressModeV: 'repeat'});
}

// `contents` has the bytes of each "SET:BINDING". The storage buffers are returned by binding.
function bind(device, pass, {groups, bindGroupLayouts}, contents) {
  const storage = new Map();
  groups.forEach((layout, set) => {
    const entries = layout.map(entry => {
      const resource = createResource(device, entry, decode(contents[`${set}:${entry.binding}`]));
      if (entry.buffer?.type.endsWith('storage'))
        storage.set(entry.binding, resource.buffer);
      return {binding: entry.binding, resource};
    });
    pass.setBindGroup(set, device.createBindGroup({layout: bindGroupLayouts[set], entries}));
  });
  return storage;
}

// `copy` records the command that fills a buffer of that size.
async function readBack(device, size, copy) {
  const buffer =
    device.createBuffer({size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST});
  const encoder = device.createCommandEncoder();
  copy(encoder, buffer);
  device.queue.submit([encoder.finish()]);
  await buffer.mapAsync(GPUMapMode.READ);
  return encode(new Uint8Array(buffer.getMappedRange()));
}

const programOf = (device, {code, constants}) =>
  ({module: device.createShaderModule({code}), constants});
const layoutsOf = (device, stages) =>
  createLayouts(device, stages.map(stage => stage.reflection.entry_points[0]));

export async function compute(device, stage, contents) {
  const layouts = layoutsOf(device, [stage]);
  const pipeline = await device.createComputePipelineAsync(
    {layout: layouts.layout, compute: programOf(device, stage)});
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  const storage = bind(device, pass, layouts, contents);
  pass.dispatchWorkgroups(1);
  pass.end();
  device.queue.submit([encoder.finish()]);
  return Promise.all(Array.from(storage, async ([binding, source]) => [
    binding,
    await readBack(device, source.size,
      (copier, buffer) => copier.copyBufferToBuffer(source, 0, buffer, 0, source.size)),
  ]));
}

export async function draw(device, [vertex, fragment], contents, vertices) {
  const format = 'rgba32float', size = [PICTURE_SIDE, PICTURE_SIDE];
  const arrayStride = VERTEX_ATTRIBUTES * ATTRIBUTE_BYTES;
  const attributes = Array.from({length: VERTEX_ATTRIBUTES},
    (_, at) => ({shaderLocation: at, offset: at * ATTRIBUTE_BYTES, format: 'float32x4'}));
  const layouts = layoutsOf(device, [vertex, fragment]);
  const pipeline = await device.createRenderPipelineAsync({
    layout: layouts.layout,
    vertex: {...programOf(device, vertex), buffers: [{arrayStride, attributes}]},
    fragment: {...programOf(device, fragment), targets: [{format}]},
  });
  const texture = device.createTexture(
    {size, format, usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC});
  const corners = createBuffer(device, decode(vertices), GPUBufferUsage.VERTEX);
  const bytesPerRow = PICTURE_SIDE * PIXEL_BYTES;
  return readBack(device, PICTURE_SIDE * bytesPerRow, (encoder, buffer) => {
    const pass = encoder.beginRenderPass(
      {colorAttachments: [{view: texture.createView(), loadOp: 'clear', storeOp: 'store'}]});
    pass.setPipeline(pipeline);
    bind(device, pass, layouts, contents);
    pass.setVertexBuffer(0, corners);
    pass.draw(corners.size / arrayStride);
    pass.end();
    encoder.copyTextureToBuffer({texture}, {buffer, bytesPerRow}, size);
  });
}
