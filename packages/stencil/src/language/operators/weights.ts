/**
 * The weights that give a derivative at 0 from values at some points, exactly for polynomials of as
 * high a degree as can be (Fornberg, Mathematics of Computation 51, 1988).
 */
export function weightsOf(derivative: number, points: readonly number[]): number[] {
  return points.map((point) => {
    // The derivatives at 0 of the point's Lagrange polynomial, which gains one factor at a time.
    let derivatives: number[] = Array.from({ length: derivative + 1 }, (_, m) => Number(m === 0));
    for (const other of points.filter((each) => each !== point)) {
      derivatives = derivatives.map(
        (value, m, all) => (m * (all[m - 1] ?? 0) - other * value) / (point - other),
      );
    }
    return derivatives[derivative]!;
  });
}
