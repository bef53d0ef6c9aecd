enable chromium_disable_uniformity_analysis;

struct Launch {
  n: i32,
  first_item_x: u32,
  first_item_y: u32,
}

@group(0) @binding(0) var<storage, read> a: array<f32>;
@group(0) @binding(1) var<storage, read> b: array<f32>;
@group(0) @binding(2) var<storage, read_write> c: array<f32>;
var<workgroup> tile_a: array<f32, 256>;
var<workgroup> tile_b: array<f32, 256>;
var<immediate> launch: Launch;

@compute @workgroup_size(16, 16, 1)
fn multiply(
  @builtin(global_invocation_id) global_id: vec3u,
  @builtin(local_invocation_id) local_id: vec3u,
) {
  let n = launch.n;
  let column = i32(global_id.x + launch.first_item_x);
  let row = i32(global_id.y + launch.first_item_y);
  let x = i32(local_id.x);
  let y = i32(local_id.y);
  var sum = 0.0;
  for (var start = 0; start < n; start += 16) {
    tile_a[y * 16 + x] = a[row * n + start + x];
    tile_b[y * 16 + x] = b[(start + y) * n + column];
    workgroupBarrier();
    for (var k = 0; k < 16; k += 1) {
      sum += tile_a[y * 16 + k] * tile_b[k * 16 + x];
    }
    workgroupBarrier();
  }
  c[row * n + column] = sum;
}
