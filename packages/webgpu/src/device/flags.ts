// WebGPU's constants, which Dawn offers only as globals to install.

export const BufferUsage = {
  mapRead: 0x1,
  mapWrite: 0x2,
  copySource: 0x4,
  copyTarget: 0x8,
  uniform: 0x40,
  storage: 0x80,
  queryResolve: 0x200,
} as const;

/** Memory that kernels and copies can both use. */
export const generalUsage = BufferUsage.storage | BufferUsage.copySource | BufferUsage.copyTarget;

export const MapMode = { read: 0x1, write: 0x2 } as const;

export const computeStage = 0x4;
