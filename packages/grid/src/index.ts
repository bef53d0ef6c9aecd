export { allocateGrid, arrayGrid } from './memory/memory-grid.js';
export type { ArrayGrid, MemoryGrid } from './memory/memory-grid.js';
export { copyGrid, readAll } from './memory/transfer.js';
export { cellCount, denseLayout, formatShape, slabsOf, wholeBox } from './model/box.js';
export type { Box, Layout, Shape } from './model/box.js';
export { arrayTypeOf, bytesPerCell, elementTypeOf, elementTypes } from './model/element-type.js';
export type { CellArray, CellArrayConstructor, ElementType } from './model/element-type.js';
export { formatBytes, GridInputError, GridStorageError } from './model/errors.js';
export type {
  Grid,
  GridDescription,
  GridFile,
  GridMetadata,
  GridOutput,
  Pending,
  ReadableGrid,
  WritableGrid,
} from './model/grid.js';
export type { Colormap, CreateOptions, OpenOptions, PictureOptions } from './model/options.js';
export { axesOf, batchItem, batchSize, spatialShape, withShape } from './model/views.js';
export type { ViewOf } from './model/views.js';
