/** Where each frame of a DICOM file lies, and what its numbers stand for. */
import type { Scaling } from '../rescale.js';
import type { Attributes, Keyword } from './dataset.js';

export interface Frame {
  readonly path: string;
  /** Its place among its file's frames. */
  readonly index: number;
  /** For a slice of a mosaic: its first column and row. */
  readonly corner?: readonly number[];
  /** The centre of its first pixel, in mm in LPS. */
  readonly position: readonly number[] | undefined;
  /** The unit vectors of x and y. */
  readonly orientation: readonly number[] | undefined;
  /** Along x and y, in mm. */
  readonly spacing: readonly number[] | undefined;
  readonly scaling: Scaling;
  /** Sorts frames that their positions do not. */
  readonly order: readonly number[];
}

/** What a file says of the axis along its frames, for when they have no positions. */
export interface FrameAxis {
  readonly axis: 'z' | 't';
  readonly spacing: number | undefined;
  readonly unit: string | undefined;
}

export function normalOf([a = 0, b = 0, c = 0, d = 0, e = 0, f = 0]: readonly number[]): number[] {
  return [b * f - c * e, c * d - a * f, a * e - b * d];
}

export function frameCountOf(attributes: Attributes): number {
  const [count = 1] = attributes.numbers('NumberOfFrames');
  if (!Number.isInteger(count) || count < 0) throw new Error('its NumberOfFrames is no count');
  return count || 1;
}

export function frameAxisOf(attributes: Attributes): FrameAxis {
  const [interval] = attributes.numbers('FrameTime');
  if (interval) return { axis: 't', spacing: interval, unit: 'ms' };
  if (attributes.element('FrameTimeVector'))
    return { axis: 't', spacing: undefined, unit: undefined };
  // Several pointers mean that slices take turns with gates, detectors or the like.
  const isOneAxis = attributes.words('FrameIncrementPointer').length <= 2;
  const [spacing] = isOneAxis ? attributes.numbers('SpacingBetweenSlices') : [];
  return { axis: 'z', spacing, unit: spacing ? 'mm' : undefined };
}

function complete(numbers: number[], count: number): number[] | undefined {
  return numbers.length === count && numbers.every(Number.isFinite) ? numbers : undefined;
}

export function framesOf(path: string, attributes: Attributes, count: number): Frame[] {
  const [shared] = attributes.items('SharedFunctionalGroupsSequence');
  const perFrame = attributes.items('PerFrameFunctionalGroupsSequence');
  const doseOffsets = attributes.numbers('GridFrameOffsetVector');
  const numberOf = (keyword: Keyword): number => attributes.numbers(keyword)[0] || 0;
  const fileOrder = (
    [
      'TemporalPositionIdentifier',
      'EchoNumbers',
      'AcquisitionNumber',
      'TriggerTime',
      'InstanceNumber',
    ] as const
  ).map(numberOf);

  return Array.from({ length: count }, (_, index): Frame => {
    /** An enhanced file has an attribute in a group of the frame's own, or in one that all share. */
    const lookUp = (group: Keyword, keyword: Keyword): number[] =>
      [perFrame[index]?.items(group)[0], shared?.items(group)[0], attributes]
        .map((holder) => holder?.numbers(keyword) ?? [])
        .find((numbers) => numbers.length > 0) ?? [];

    const stated = complete(lookUp('PlaneOrientationSequence', 'ImageOrientationPatient'), 6);
    const orientation = stated && Math.hypot(...normalOf(stated)) > 0.5 ? stated : undefined;
    let position = complete(lookUp('PlanePositionSequence', 'ImagePositionPatient'), 3);
    if (index > 0 && !perFrame[index]?.element('PlanePositionSequence')) {
      const offset = doseOffsets[index]! - doseOffsets[0]!;
      const normal = normalOf(orientation ?? []);
      position =
        orientation &&
        complete(position?.map((start, row) => start + offset * normal[row]!) ?? [], 3);
    }
    // The distance between rows comes first.
    const spacing = (
      [
        'PixelSpacing',
        'ImagerPixelSpacing',
        'ImagePlanePixelSpacing',
        'NominalScannedPixelSpacing',
      ] as const
    )
      .map((keyword) => complete(lookUp('PixelMeasuresSequence', keyword), 2)?.reverse())
      .find(Boolean);

    const [slope = 1] = lookUp('PixelValueTransformationSequence', 'RescaleSlope');
    const [intercept = 0] = lookUp('PixelValueTransformationSequence', 'RescaleIntercept');
    const [dose = 1] = attributes.numbers('DoseGridScaling');
    if (!Number.isFinite(slope + intercept + dose) || slope * dose === 0) {
      throw new Error('its RescaleSlope, RescaleIntercept or DoseGridScaling is no usable number');
    }
    const [content] = perFrame[index]?.items('FrameContentSequence') ?? [];
    const indices = (['TemporalPositionIndex', 'DimensionIndexValues'] as const).flatMap(
      (keyword) => content?.words(keyword, 32) ?? [],
    );
    return {
      ...{ path, index, position, orientation, spacing },
      scaling: { slope: slope * dose, intercept: intercept * dose },
      order: [...fileOrder, ...indices, index],
    };
  });
}
