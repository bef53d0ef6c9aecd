/** The shader that colours a canvas straight from a buffer of cells. */

/** A cell's value from the words of its buffer, by the class of the buffer's arrays. */
export const cellReaders: Readonly<Record<string, string>> = {
  Float32Array: 'bitcast<f32>(words[i])',
  Int32Array: 'f32(bitcast<i32>(words[i]))',
  Uint32Array: 'f32(words[i])',
  Int16Array: 'f32(extractBits(bitcast<i32>(words[i / 2]), 16 * (i % 2), 16))',
  Uint16Array: 'f32(extractBits(words[i / 2], 16 * (i % 2), 16))',
  Int8Array: 'f32(extractBits(bitcast<i32>(words[i / 4]), 8 * (i % 4), 8))',
  Uint8Array: 'f32(extractBits(words[i / 4], 8 * (i % 4), 8))',
};

export const LEVELS = 256;

export const shaderFor = (reader: string): string => /* wgsl */ `
struct View {
  shape: vec3u, first: u32,
  // A slice: the axes that go right and up, and the cell at which it starts.
  across: vec3u, along: vec3u, origin: vec3u,
  // A volume: half its box, whose corners lie on the unit sphere, and the camera's axes.
  half: vec3f, clear: f32,
  right: vec3f, density: f32,
  up: vec3f, zoom: f32,
  pixels: vec2f, low: f32, scale: f32,
  colors: array<vec4f, ${LEVELS}>,
}
@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage> words: array<u32>;

fn valueAt(cell: vec3u) -> f32 {
  let i = view.first + cell.x + view.shape.x * (cell.y + view.shape.y * cell.z);
  return ${reader};
}
fn isMissing(value: f32) -> bool { return (bitcast<u32>(value) & 0x7fffffff) > 0x7f800000; }
fn levelOf(value: f32) -> f32 { return saturate((value - view.low) * view.scale); }
fn colorOf(level: f32) -> vec3f { return view.colors[u32(level * ${LEVELS - 1} + 0.5)].rgb; }

@vertex fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
  return vec4f(f32(corner & 1) * 4 - 1, f32(corner >> 1) * 4 - 1, 0, 1);
}

@fragment fn slice(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
  let size = vec2u(dot(view.shape, view.across), dot(view.shape, view.along));
  let at = min(vec2u(vec2f(pixel.x, view.pixels.y - pixel.y) / view.pixels * vec2f(size)), size - 1);
  let value = valueAt(view.origin + at.x * view.across + at.y * view.along);
  return select(vec4f(colorOf(levelOf(value)), 1), vec4f(), isMissing(value));
}

fn levelAt(point: vec3f) -> f32 {
  let last = view.shape - 1;
  let place = clamp((point / view.half + 1) / 2 * vec3f(view.shape) - 0.5, vec3f(), vec3f(last));
  var level = 0.0;
  for (var corner = 0u; corner < 8; corner++) {
    let side = vec3u(corner, corner >> 1, corner >> 2) & vec3u(1);
    let weight = mix(1 - fract(place), fract(place), vec3f(side));
    let value = valueAt(min(vec3u(place) + side, last));
    level += weight.x * weight.y * weight.z * select(levelOf(value), view.clear, isMissing(value));
  }
  return level;
}

fn strengthOf(level: f32) -> f32 { return abs(level - view.clear) / max(view.clear, 1 - view.clear); }

// The box's edge, at a point on one of its faces.
fn edgeAt(point: vec3f, width: f32) -> vec4f {
  let gap = view.half - abs(point);
  let second = max(min(gap.x, gap.y), min(max(gap.x, gap.y), gap.z));
  return vec4f(0.5, 0.52, 0.56, 1) * saturate(1.2 - second / width);
}

@fragment fn volume(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
  let pixelSize = 2 / min(view.pixels.x, view.pixels.y) / view.zoom;
  let screen = (pixel.xy - view.pixels / 2) * pixelSize;
  let start = screen.x * view.right - screen.y * view.up;
  let ray = cross(view.up, view.right) + 1e-7;
  let reach = view.half / abs(ray);
  let nears = -start / ray - reach;
  let fars = -start / ray + reach;
  let near = max(nears.x, max(nears.y, nears.z));
  let far = min(fars.x, min(fars.y, fars.z));
  if (near >= far) { return vec4f(); }

  let cells = 2 * view.half / vec3f(view.shape);
  let stride = max(min(cells.x, min(cells.y, cells.z)) * 0.75, 1.0 / 256);
  let toLight = 2 * stride * normalize(view.up - 0.5 * view.right - ray);
  // Starting each ray at another depth turns rings into fine grain.
  let jitter = fract(dot(pixel.xy, vec2f(0.7548777, 0.5698403)));
  var seen = edgeAt(start + near * ray, 1.5 * pixelSize);
  for (var depth = near + jitter * stride; depth < far && seen.a < 0.99; depth += stride) {
    let point = start + depth * ray;
    let level = levelAt(point);
    let strength = strengthOf(level);
    if (strength < 0.02) { continue; }
    let light = clamp(0.9 + 1.5 * (strength - strengthOf(levelAt(point + toLight))), 0.55, 1.2);
    let opacity = 1 - exp(-view.density * strength * strength * stride);
    seen += (1 - seen.a) * opacity * vec4f(saturate(colorOf(level) * light), 1);
  }
  return seen + (1 - seen.a) * 0.5 * edgeAt(start + far * ray, 1.5 * pixelSize);
}`;
