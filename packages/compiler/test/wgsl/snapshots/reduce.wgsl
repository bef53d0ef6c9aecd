enable chromium_disable_uniformity_analysis;

struct Launch {
  first_item_x: u32,
}

override local_size_x: u32 = 1;
override local_size_y: u32 = 1;
override local_size_z: u32 = 1;
override scratch_length: u32 = 1;

@group(0) @binding(0) var<storage, read> bytes: array<u32>;
@group(0) @binding(1) var<storage, read_write> sum: array<atomic<u32>>;
var<workgroup> scratch: array<u32, scratch_length>;
var<immediate> launch: Launch;
var<private> current_local_id: vec3u;

fn fold(scratch_1: i32) {
  let lane = current_local_id.x;
  let constant = local_size_x;
  for (var reach = constant / 2u; reach > 0u; reach >>= 1u) {
    workgroupBarrier();
    if (lane < reach) {
      scratch[scratch_1 + i32(lane)] += scratch[scratch_1 + i32(lane + reach)];
    }
  }
}

@compute @workgroup_size(local_size_x, local_size_y, local_size_z)
fn total(
  @builtin(local_invocation_id) local_id: vec3u,
  @builtin(global_invocation_id) global_id: vec3u,
) {
  current_local_id = local_id;
  let offset = i32(global_id.x + launch.first_item_x);
  scratch[local_id.x] = extractBits(bytes[offset >> 2u] >> ((u32(offset) & 3u) * 8u), 0u, 8u);
  fold(0);
  if (local_id.x == 0u) {
    atomicAdd(&sum[0], scratch[0]);
  }
}
