// Turns the reflections of a pipeline's stages into WebGPU's objects. Nothing here knows a shader.

export function requestDevice(adapter, reflections) {
  const requiredLimits = {};
  for (const [name, value] of reflections.flatMap(each => Object.entries(each.required_limits)))
    requiredLimits[name] = Math.max(value, requiredLimits[name] ?? 0);
  const requiredFeatures = reflections.flatMap(each => each.required_features);
  return adapter.requestDevice({requiredLimits, requiredFeatures});
}

// Makes `entry` serve another stage that uses the same binding.
function widen(entry, other) {
  entry.visibility |= other.visibility;
  if (other.buffer?.minBindingSize > entry.buffer?.minBindingSize)
    entry.buffer = other.buffer;
  if (other.texture?.sampleType === 'float')
    entry.texture = other.texture;
  if (other.sampler?.type === 'non-filtering')
    entry.sampler = other.sampler;
}

// For each group up to the last in use, the entries of createBindGroupLayout.
export function layoutEntries(entryPoints) {
  const groups = [];
  for (const {group, entries} of entryPoints.flatMap(each => each.bind_group_layouts)) {
    const byBinding = groups[group] ??= new Map();
    for (const entry of entries) {
      if (byBinding.has(entry.binding))
        widen(byBinding.get(entry.binding), entry);
      else
        byBinding.set(entry.binding, {...entry});
    }
  }
  return Array.from(groups, byBinding => [...byBinding?.values() ?? []]);
}

// What a binding stands for: "push_constants", "draw_parameters", or Vulkan's "SET:BINDING", with
// "[ELEMENT]" after it for part of an array.
export function originOf(reflections, set, binding) {
  const find = list => reflections.flatMap(each => each.host_changes[list])
    .find(change => change.set === set && change.binding === binding);
  const added = find('added_buffers'), moved = find('bindings');
  if (added)
    return added.holds;
  if (!moved)
    return `${set}:${binding}`;
  const element = 'old_element' in moved ? `[${moved.old_element}]` : '';
  return `${moved.old_set}:${moved.old_binding}${element}`;
}
