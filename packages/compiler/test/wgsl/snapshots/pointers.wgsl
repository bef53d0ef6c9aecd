struct Particle {
  mass: f32,
  kind: i32,
}

struct Launch {
  first_item_x: u32,
  items_left_x: u32,
  items_left_y: u32,
  items_left_z: u32,
}

override local_size_x: u32 = 1;
override local_size_y: u32 = 1;
override local_size_z: u32 = 1;

@group(0) @binding(0) var<storage, read> particles: array<u32>;
@group(0) @binding(1) var<storage, read_write> even: array<f32>;
@group(0) @binding(2) var<storage, read_write> odd: array<f32>;
@group(0) @binding(3) var<storage, read_write> flags: array<atomic<u32>>;
const weights = array<i32, 3>(
  1, -2, 1,
);
var<immediate> launch: Launch;

fn scale(value: i32, by: f32) {
  even[value] *= by;
}

@compute @workgroup_size(local_size_x, local_size_y, local_size_z)
fn pointers(
  @builtin(global_invocation_id) global_id: vec3u,
) {
  if (any(global_id >= vec3u(launch.items_left_x, launch.items_left_y, launch.items_left_z))) {
    return;
  }
  let i = i32(global_id.x + launch.first_item_x);
  let offset = i * 2;
  let particle = Particle(bitcast<f32>(particles[offset]), i32(particles[offset + 1]));
  let side = select(vec2u(0u, 3u), vec2u(0u, 2u), (particle.kind & 1) != 0);
  let value = particle.mass * f32(weights[i % 3]);
  let address = vec2u(u32(i32(side.x) + i * 4), side.y);
  switch (address.y) {
    case 2u: {
      odd[i32(address.x) >> 2u] = value;
    }
    default: {
      even[i32(address.x) >> 2u] = value;
    }
  }
  scale(i, 2.0);
  let value_1 = extractBits(particle.kind, 0u, 8u);
  let shift = (u32(i) & 3u) * 8u;
  atomicAnd(&flags[i >> 2u], ~(255u << shift));
  atomicOr(&flags[i >> 2u], (u32(value_1) & 255u) << shift);
}
