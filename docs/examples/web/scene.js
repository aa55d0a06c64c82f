// What the application gave Vulkan. The port changes none of it.

// Two triangles. A vertex has a position and a texture coordinate, each a vec4.
export const vertices = new Float32Array(
  [[0, 0], [1, 0], [0, 1], [1, 0], [1, 1], [0, 1]]
    .flatMap(([u, v]) => [2 * u - 1, 2 * v - 1, 0, 1, u, v, 0, 0]));

// Binding 0: a mat4.
export const camera = new Float32Array([
  0.75, 0.125, 0, 0,
  -0.125, 0.75, 0, 0,
  0, 0, 1, 0,
  0, 0, 0, 1,
]);

// Binding 1: a letter, which would show if anything were mirrored.
const rows = [
  '........',
  '..####..',
  '..#.....',
  '..###...',
  '..#.....',
  '..#.....',
  '..#.....',
  '........',
];
export const pictureSide = rows.length;
export const picture = new Uint8Array(
  [...rows.join('')].flatMap(mark => mark === '#' ? [255, 255, 255, 255] : [30, 90, 200, 255]));

// The push constants: a mat2 that moves the texture, and a tint.
export const pushConstants = new Float32Array([1, 0, 0.125, 1, 1, 0.75, 0.5, 1]);
