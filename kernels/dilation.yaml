# Grey dilation of a volume or a picture: the greatest value in a box around each cell
#
# NaN marks a missing cell. It is left out, and stays missing.
rank: any
params:
  radius: { type: length, value: 1 }
functions: |
  // Along the axis whose unit vector is (i, j, l). min and max pass over NaN.
  u_type greatest(real reach, int i, int j, int l) {
    u_type value = u(0,0,0);
    for (int k = 1; k <= round(reach); k++)
      value = max(value, max(u(-k * i, -k * j, -k * l), u(k * i, k * j, k * l)));
    return value;
  }
fields:
  u: { type: input, input: required, boundary: reflect }
  missing: { type: u8 }
update: # one axis after another
  - |
    if (u_masked) missing = isnan((real)u);
    u = greatest(radius.x, 1, 0, 0);
  - if (nz > 1) u = greatest(radius.z, 0, 0, 1);
  - |
    u = greatest(radius.y, 0, 1, 0);
    if (u_masked && missing) u = NAN;
