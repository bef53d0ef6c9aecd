export { createGrid, joinGrid } from './files/create.js';
export { isFigure } from './files/figures.js';
export { createGroup, openGroup } from './files/group.js';
export type { Group, GroupOutput } from './files/group.js';
export { listGrids } from './files/listing.js';
export type { ListedGrid } from './files/listing.js';
export { openGrid } from './files/open.js';
export { overwrites } from './files/overlap.js';
export { createFile } from './files/plain-file.js';
export type { FileOutput } from './files/plain-file.js';
export { createSeries, isSeries } from './files/series.js';
export type { Frames, GridSeries, SeriesOptions } from './files/series.js';
export { statisticsOf } from './memory/statistics.js';
export type { GridStatistics } from './memory/statistics.js';
export { allocateGrid, arrayGrid } from './memory/memory-grid.js';
export type { ArrayGrid, MemoryGrid } from './memory/memory-grid.js';
export { copyGrid, readAll } from './memory/transfer.js';
export { disagreement, mergeGeometry, orientationOf } from './model/agreement.js';
export type { Disagreement } from './model/agreement.js';
export {
  cellCount,
  denseLayout,
  formatShape,
  originWithin,
  shiftLayout,
  slabsOf,
  wholeBox,
} from './model/box.js';
export type { Box, Layout, Shape } from './model/box.js';
export { arrayTypeOf, bytesPerCell, elementTypeOf, elementTypes } from './model/element-type.js';
export type { CellArray, CellArrayConstructor, ElementType } from './model/element-type.js';
export { formatBytes, GridInputError, GridStorageError } from './model/errors.js';
export { lengthUnitOf } from './model/geometry.js';
export type { Coordinate, Geometry } from './model/geometry.js';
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
export type {
  Colormap,
  CreateOptions,
  OpenOptions,
  PictureOptions,
  RecordOptions,
} from './model/options.js';
export { reverseAxes } from './model/reversal.js';
export { convertUnit } from './model/units.js';
export { axesOf, batchItem, batchSize, spatialShape, withShape } from './model/views.js';
export type { ViewOf } from './model/views.js';
export { scratchGrid } from './storage/scratch-grid.js';
export type { ScratchGrid } from './storage/scratch-grid.js';
