kernel void jumps(global ulong *hashes, int length) {
  ulong hash = hashes[0];
  switch (length & 3) {
    case 2: hash ^= 0xcbf29ce484222325;
    case 1: hash *= 0x100000001b3;
  }
  for (int i = 1; i < length; i++) {
    if (hashes[i] == hash) goto done;
  }
  printf("%lx is new\n", hash);
done:
  hashes[0] = hash;
}
