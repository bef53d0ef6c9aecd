/** One kernel in OpenCL C and in WGSL. Both take two float arrays and write a third. */
export interface Case {
  readonly name: string;
  readonly openclC: string;
  readonly wgsl: string;
  /** Floats in each array. */
  readonly length: number;
  /** The kernels' last argument. */
  readonly size: number;
  readonly global: readonly number[];
  readonly local: readonly number[];
  readonly unit: string;
  /** Bytes or operations in one launch. */
  readonly work: number;
  /** One element of the result, computed on the host. */
  expected(left: Float32Array, right: Float32Array, index: number): number;
}

const wgslArguments = `
  @group(0) @binding(0) var<storage, read> left: array<f32>;
  @group(0) @binding(1) var<storage, read> right: array<f32>;
  @group(0) @binding(2) var<storage, read_write> result: array<f32>;
  var<immediate> size: u32;`;

const openclArguments =
  'global const float *left, global const float *right, global float *result, int size';

/** The hand-written kernel is one dispatch, which is at most 65,535 work-groups long. */
export function axpy(groups: number, groupSize: number): Case {
  const length = groups * groupSize;
  return {
    name: 'axpy',
    openclC: `
      kernel void axpy(${openclArguments}) {
        int i = get_global_id(0);
        if (i < size) result[i] = 0.5f * left[i] + right[i];
      }`,
    wgsl: `${wgslArguments}
      @compute @workgroup_size(${groupSize})
      fn axpy(@builtin(global_invocation_id) id: vec3u) {
        if (id.x < size) { result[id.x] = 0.5 * left[id.x] + right[id.x]; }
      }`,
    length,
    size: length,
    global: [length],
    local: [groupSize],
    unit: 'GB/s',
    work: 12 * length,
    expected: (left, right, index) => 0.5 * left[index]! + right[index]!,
  };
}

/** `size` is a multiple of 16. */
export function matrixProduct(size: number): Case {
  return {
    name: 'product',
    openclC: `
      #define TILE 16
      kernel void product(${openclArguments}) {
        local float leftTile[TILE][TILE], rightTile[TILE][TILE];
        int column = get_global_id(0), row = get_global_id(1);
        int x = get_local_id(0), y = get_local_id(1);
        float sum = 0;
        for (int start = 0; start < size; start += TILE) {
          leftTile[y][x] = left[row * size + start + x];
          rightTile[y][x] = right[(start + y) * size + column];
          barrier(CLK_LOCAL_MEM_FENCE);
          for (int k = 0; k < TILE; k++) sum += leftTile[y][k] * rightTile[k][x];
          barrier(CLK_LOCAL_MEM_FENCE);
        }
        result[row * size + column] = sum;
      }`,
    wgsl: `${wgslArguments}
      const TILE = 16u;
      var<workgroup> leftTile: array<array<f32, TILE>, TILE>;
      var<workgroup> rightTile: array<array<f32, TILE>, TILE>;
      @compute @workgroup_size(TILE, TILE)
      fn product(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) at: vec3u) {
        var sum = 0.0;
        for (var start = 0u; start < size; start += TILE) {
          leftTile[at.y][at.x] = left[id.y * size + start + at.x];
          rightTile[at.y][at.x] = right[(start + at.y) * size + id.x];
          workgroupBarrier();
          for (var k = 0u; k < TILE; k++) { sum += leftTile[at.y][k] * rightTile[k][at.x]; }
          workgroupBarrier();
        }
        result[id.y * size + id.x] = sum;
      }`,
    length: size * size,
    size,
    global: [size, size],
    local: [16, 16],
    unit: 'GFLOP/s',
    work: 2 * size ** 3,
    expected(left, right, index) {
      const column = index % size;
      let sum = 0;
      for (let k = 0; k < size; k++) sum += left[index - column + k]! * right[k * size + column]!;
      return sum;
    },
  };
}
