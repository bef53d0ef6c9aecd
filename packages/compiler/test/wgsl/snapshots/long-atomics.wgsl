override local_size_x: u32 = 1;
override local_size_y: u32 = 1;
override local_size_z: u32 = 1;
override tally_length: u32 = 1;

var<workgroup> tally: array<atomic<u32>, tally_length>;
var<workgroup> local_lock: atomic<u32>;

fn long_add(a: vec2u, b: vec2u) -> vec2u {
  let low = a.x + b.x;
  return vec2u(low, a.y + b.y + u32(low < a.x));
}

@compute @workgroup_size(local_size_x, local_size_y, local_size_z)
fn count() {
  atomicStore(&local_lock, 0u);
  workgroupBarrier();
  let lock = &local_lock;
  let constant = 1;
  var found: vec2u;
  for (var is_done = false; !is_done;) {
    if ((atomicOr(lock, 1u) & 1u) == 0u) {
      found = vec2u(atomicOr(&tally[0], 0u), atomicOr(&tally[constant], 0u));
      let next = long_add(found, vec2u(1u, 0u));
      let stored = atomicExchange(&tally[0], next.x) ^ atomicExchange(&tally[constant], next.y);
      is_done = (atomicExchange(lock, stored << 1u) & 1u) == 1u;
    }
  }
}
