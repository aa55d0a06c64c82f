import * as naga from './naga-wasm/index.js';
import {layoutEntries, originOf, requestDevice} from './reflection.js';
import * as scene from './scene.js';

async function load(name) {
  const response = await fetch(name);
  if (!response.ok)
    throw new Error(`${name}: ${response.statusText}`);
  return response;
}

// naga negates the position's y, so the picture is the way up that Vulkan has it. For Tint, which
// does not, port the vertex shader with --flip-y.
async function loadStage(name) {
  const source = new Uint8Array(await (await load(`${name}.spv`)).arrayBuffer());
  return {
    code: naga.translate({from: 'spirv', to: 'wgsl', source}),
    reflection: await (await load(`${name}.json`)).json(),
  };
}

function createBuffer(device, data, usage) {
  const buffer =
    device.createBuffer({size: data.byteLength, usage: usage | GPUBufferUsage.COPY_DST});
  device.queue.writeBuffer(buffer, 0, data);
  return buffer;
}

// By where Vulkan had each, and then by the member of the layout entry that asks for it.
function createResources(device) {
  const size = [scene.pictureSide, scene.pictureSide];
  const texture = device.createTexture({
    size, format: 'rgba8unorm', usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST,
  });
  device.queue.writeTexture({texture}, scene.picture, {bytesPerRow: 4 * scene.pictureSide}, size);
  const sampler = device.createSampler(
    {magFilter: 'linear', minFilter: 'linear', addressModeU: 'repeat', addressModeV: 'repeat'});
  const uniforms = data => ({buffer: createBuffer(device, data, GPUBufferUsage.UNIFORM)});
  return {
    '0:0': {buffer: uniforms(scene.camera)},
    '0:1': {texture: texture.createView(), sampler},
    'push_constants': {buffer: uniforms(scene.pushConstants)},
  };
}

function createBindGroups(device, reflections, groups, layouts) {
  const resources = createResources(device);
  return groups.map((entries, set) => device.createBindGroup({
    layout: layouts[set],
    entries: entries.map(entry => {
      const parts = resources[originOf(reflections, set, entry.binding)];
      const member = Object.keys(parts).find(name => name in entry);
      return {binding: entry.binding, resource: parts[member]};
    }),
  }));
}

function createPipeline(device, [vertex, fragment], bindGroupLayouts, format) {
  const attributes =
    [0, 1].map(at => ({shaderLocation: at, offset: 16 * at, format: 'float32x4'}));
  return device.createRenderPipelineAsync({
    layout: device.createPipelineLayout({bindGroupLayouts}),
    vertex: {
      module: device.createShaderModule({code: vertex.code}),
      buffers: [{arrayStride: 32, attributes}],
    },
    fragment: {module: device.createShaderModule({code: fragment.code}), targets: [{format}]},
  });
}

function draw(device, context, pipeline, bindGroups) {
  const view = context.getCurrentTexture().createView();
  const encoder = device.createCommandEncoder();
  const pass =
    encoder.beginRenderPass({colorAttachments: [{view, loadOp: 'clear', storeOp: 'store'}]});
  pass.setPipeline(pipeline);
  bindGroups.forEach((group, set) => pass.setBindGroup(set, group));
  pass.setVertexBuffer(0, createBuffer(device, scene.vertices, GPUBufferUsage.VERTEX));
  pass.draw(6);
  pass.end();
  device.queue.submit([encoder.finish()]);
}

async function main() {
  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter)
    throw new Error('this browser offers no WebGPU');
  await naga.init();
  const stages = await Promise.all(['sprite.vert', 'sprite.frag'].map(loadStage));
  const reflections = stages.map(stage => stage.reflection);
  const groups = layoutEntries(reflections.map(each => each.entry_points[0]));
  document.querySelector('#layouts').textContent = JSON.stringify(groups, null, 2);
  document.querySelector('#wgsl').textContent = stages.map(stage => stage.code).join('\n');

  const device = await requestDevice(adapter, reflections);
  device.pushErrorScope('validation');
  const context = document.querySelector('canvas').getContext('webgpu');
  const format = navigator.gpu.getPreferredCanvasFormat();
  context.configure({device, format});
  const layouts = groups.map(entries => device.createBindGroupLayout({entries}));
  const pipeline = await createPipeline(device, stages, layouts, format);
  draw(device, context, pipeline, createBindGroups(device, reflections, groups, layouts));
  const error = await device.popErrorScope();
  if (error)
    throw error;
}

document.querySelector('#status').textContent =
  await main().then(() => 'Drawn.', error => `Not drawn: ${error.message}`);
