// Grids in memory.
export { openGrid, openGrid as openGroup, scratchGrid } from './files/none.js';
export { statisticsOf } from './memory/statistics.js';
export { allocateGrid, arrayGrid } from './memory/memory-grid.js';
export { copyGrid, readAll } from './memory/transfer.js';
export { disagreement, mergeGeometry, orientationOf } from './model/agreement.js';
export {
  cellCount,
  denseLayout,
  formatShape,
  originWithin,
  shiftLayout,
  slabsOf,
  wholeBox,
} from './model/box.js';
export { arrayTypeOf, bytesPerCell, elementTypeOf, elementTypes } from './model/element-type.js';
export { formatBytes, GridInputError, GridStorageError } from './model/errors.js';
export { lengthUnitOf } from './model/geometry.js';
export { reverseAxes } from './model/reversal.js';
export { convertUnit } from './model/units.js';
export { axesOf, batchItem, batchSize, spatialShape, withShape } from './model/views.js';
