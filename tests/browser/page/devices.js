import {requestDevice} from '/example/reflection.js';

const devices = new Map();

// A device with just what the reflections require; for none, a default one.
async function deviceFor(reflections) {
  const key = JSON.stringify(reflections.map(each => [each.required_limits, each.required_features])
    .filter(([limits, features]) => Object.keys(limits).length || features.length));
  if (!devices.has(key)) {
    const device = await requestDevice(await navigator.gpu.requestAdapter(), reflections);
    device.lost.then(() => devices.delete(key));
    devices.set(key, device);
  }
  return devices.get(key);
}

// Awaits `work(device)`, and throws the first error that WebGPU reports of it.
export async function onDevice(reflections, work) {
  const device = await deviceFor(reflections);
  const scopes = ['internal', 'out-of-memory', 'validation'];
  scopes.forEach(scope => device.pushErrorScope(scope));
  const [outcome] = await Promise.allSettled([work(device)]);
  const errors = await Promise.all(scopes.map(() => device.popErrorScope()));
  const error = errors.find(Boolean) ?? outcome.reason;
  if (error)
    throw new Error(error.message);
  return outcome.value;
}
