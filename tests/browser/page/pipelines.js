// Makes a pipeline of one stage alone, with whatever else it needs made up from its reflection.

import {layoutEntries} from '/example/reflection.js';

const depthStencil = {format: 'depth32float', depthWriteEnabled: true, depthCompare: 'always'};

const located = ports => ports.filter(port => 'location' in port);
const scalarOf = port => ({i: 'sint', u: 'uint'})[port.type.match(/([fiu])\d\d/)?.[1]] ?? 'float';

function vertexShaderFor(inputs) {
  const members = inputs.map(({location, type, interpolation, sampling}) => {
    const mode = interpolation === 'flat' ? 'flat' : `${interpolation}, ${sampling}`;
    return `@location(${location}) @interpolate(${mode}) at${location}: ${type},`;
  }).join('\n');
  return `${members.includes('f16') ? 'enable f16;' : ''}
    struct Outputs { ${members} @builtin(position) position: vec4f }
    @vertex fn main() -> Outputs { return Outputs(); }`;
}

function createPipeline(device, layout, program, entry) {
  const inputs = located(entry.inputs);
  if (entry.stage === 'compute')
    return device.createComputePipelineAsync({layout, compute: program});
  if (entry.stage === 'vertex') {
    const attributes = inputs.map(
      input => ({shaderLocation: input.location, offset: 0, format: `${scalarOf(input)}32`}));
    const vertex = {...program, buffers: [{arrayStride: 4, attributes}]};
    return device.createRenderPipelineAsync({layout, vertex, depthStencil});
  }
  const targets = [];
  for (const output of located(entry.outputs))
    targets[output.location] = {format: `r16${scalarOf(output)}`};
  const vertex = {module: device.createShaderModule({code: vertexShaderFor(inputs)})};
  const fragment = {...program, targets: Array.from(targets, target => target ?? null)};
  return device.createRenderPipelineAsync({layout, vertex, fragment, depthStencil});
}

export function createLayouts(device, entryPoints) {
  const groups = layoutEntries(entryPoints);
  const bindGroupLayouts = groups.map(entries => device.createBindGroupLayout({entries}));
  return {groups, bindGroupLayouts, layout: device.createPipelineLayout({bindGroupLayouts})};
}

// The limits on a buffer's size hold only once one is bound.
function bindLeastBuffers(device, entries) {
  for (const entry of entries.filter(each => each.buffer)) {
    const buffer = device.createBuffer(
      {size: entry.buffer.minBindingSize, usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.STORAGE});
    const layout = device.createBindGroupLayout({entries: [entry]});
    device.createBindGroup({layout, entries: [{binding: entry.binding, resource: {buffer}}]});
    buffer.destroy();
  }
}

// A reader may rename an entry point, so it is named only where it must be. naga puts an underscore
// after a name that ends in a digit.
function nameOf(entry, entries, code) {
  if (entries.every(other => other === entry || other.stage !== entry.stage))
    return undefined;
  return code.includes(`fn ${entry.name}(`) ? entry.name : `${entry.name}_`;
}

// A module that has not been ported has no layouts in its reflection, and gets automatic ones.
export async function createEachPipeline(device, code, {entry_points: entries}) {
  const module = device.createShaderModule({code});
  for (const entry of entries) {
    const {groups = [], layout = 'auto'} =
      entry.bind_group_layouts ? createLayouts(device, [entry]) : {};
    bindLeastBuffers(device, groups.flat());
    await createPipeline(device, layout, {module, entryPoint: nameOf(entry, entries, code)}, entry);
  }
}
