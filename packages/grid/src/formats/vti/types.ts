import type { StoredType } from '../../storage/encoding.js';

/** VTK's names for number types. */
export const vtkTypes: Readonly<Record<string, StoredType>> = {
  Float32: 'f32',
  Float64: 'f64',
  Int8: 'i8',
  UInt8: 'u8',
  Int16: 'i16',
  UInt16: 'u16',
  Int32: 'i32',
  UInt32: 'u32',
  Int64: 'i64',
  UInt64: 'u64',
};
