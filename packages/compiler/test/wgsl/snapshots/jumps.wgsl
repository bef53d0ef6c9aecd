struct Launch {
  length_1: i32,
  items_left_x: u32,
  items_left_y: u32,
  items_left_z: u32,
}

override local_size_x: u32 = 1;
override local_size_y: u32 = 1;
override local_size_z: u32 = 1;

@group(0) @binding(0) var<storage, read_write> hashes: array<vec2u>;
var<immediate> launch: Launch;
@group(0) @binding(1) var<storage, read_write> print_buffer: array<atomic<u32>>;

fn long_multiply(a: vec2u, b: vec2u) -> vec2u {
  let left = vec2u(a.x & 0xffffu, a.x >> 16u);
  let right = vec2u(b.x & 0xffffu, b.x >> 16u);
  let inner = left.y * right.x + ((left.x * right.x) >> 16u);
  let outer = left.x * right.y + (inner & 0xffffu);
  let carry = left.y * right.y + (inner >> 16u) + (outer >> 16u);
  return vec2u(a.x * b.x, carry + a.x * b.y + a.y * b.x);
}

@compute @workgroup_size(local_size_x, local_size_y, local_size_z)
fn jumps(
  @builtin(global_invocation_id) global_id: vec3u,
) {
  if (any(global_id >= vec3u(launch.items_left_x, launch.items_left_y, launch.items_left_z))) {
    return;
  }
  var jump = 0;
  let length_1 = launch.length_1;
  var hash = hashes[0];
  switch (length_1 & 3) {
    case 2: {
      jump = 1;
    }
    case 1: {
      jump = 2;
    }
    default: {
      jump = 3;
    }
  }
  if (jump == 1) {
    jump = 0;
  }
  if (jump == 0) {
    hash ^= vec2u(0x84222325u, 0xcbf29ce4u);
  }
  if (jump == 2) {
    jump = 0;
  }
  if (jump == 0) {
    hash = long_multiply(hash, vec2u(435u, 256u));
  }
  jump = 0;
  for (var i = 1; i < length_1; i += 1) {
    if (all(hashes[i] == hash)) {
      jump = 4;
    }
    if (jump != 0) {
      break;
    }
  }
  if (jump == 0) {
    var record = arrayLength(&print_buffer);
    if (atomicLoad(&print_buffer[0]) < arrayLength(&print_buffer)) {
      record = 1u + atomicAdd(&print_buffer[0], 3u);
    }
    if (record < arrayLength(&print_buffer)) {
      atomicStore(&print_buffer[record], 0u);
    }
    if (record + 2u < arrayLength(&print_buffer)) {
      atomicStore(&print_buffer[record + 1u], hash.x);
      atomicStore(&print_buffer[record + 2u], hash.y);
    }
  }
  jump = 0;
  hashes[0] = hash;
}
