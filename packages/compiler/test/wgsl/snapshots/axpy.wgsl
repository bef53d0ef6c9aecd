struct Launch {
  a: f32,
  first_item_x: u32,
  items_left_x: u32,
  items_left_y: u32,
  items_left_z: u32,
}

override local_size_x: u32 = 1;
override local_size_y: u32 = 1;
override local_size_z: u32 = 1;

@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;
var<immediate> launch: Launch;

@compute @workgroup_size(local_size_x, local_size_y, local_size_z)
fn axpy(
  @builtin(global_invocation_id) global_id: vec3u,
) {
  if (any(global_id >= vec3u(launch.items_left_x, launch.items_left_y, launch.items_left_z))) {
    return;
  }
  let a = launch.a;
  let i = global_id.x + launch.first_item_x;
  y[i] += a * x[i];
}
