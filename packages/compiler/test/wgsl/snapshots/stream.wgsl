enable subgroups;
diagnostic(off, subgroup_uniformity);

struct Launch {
  planes: i32,
  pitch: i32,
  first_group_x: u32,
}

@group(0) @binding(0) var<storage, read> in: array<vec4f>;
@group(0) @binding(1) var<storage, read_write> out: array<vec4f>;
var<immediate> launch: Launch;

@compute @workgroup_size(32, 1, 1)
fn stream(
  @builtin(workgroup_id) group_id: vec3u,
  @builtin(local_invocation_id) local_id: vec3u,
  @builtin(subgroup_invocation_id) subgroup_lane: u32,
) {
  var window: array<vec4f, 2>;
  let planes = launch.planes;
  let pitch = launch.pitch;
  var at = i32((group_id.x + launch.first_group_x) * 32u + local_id.x);
  window[0] = in[at];
  window[1] = in[at + pitch];
  for (var z = 2; z < planes; z += 2) {
    let here = window[0];
    let left = subgroupShuffle(here.w, subgroup_lane - 1u);
    out[at].x = fma(0.25, select(here.x, left, subgroup_lane > 0u), in[at].y);
    window[0] = in[at + 2 * pitch];
    at += pitch;
    let here_1 = window[1];
    let left_1 = subgroupShuffle(here_1.w, subgroup_lane - 1u);
    out[at].x = fma(0.25, select(here_1.x, left_1, subgroup_lane > 0u), in[at].y);
    window[1] = in[at + 2 * pitch];
    at += pitch;
  }
}
