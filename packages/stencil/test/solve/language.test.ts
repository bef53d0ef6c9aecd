import { expect, it } from 'vitest';
import { checkStencil } from '../../src/index.js';

const checked = (entry, p = {}) =>
  checkStencil({
    shape: [8, 8],
    fields: { p: { boundary: 0, ...p }, f: { boundary: 0 } },
    update: [{ solve: 'laplace(p) == f', for: 'p', ...entry }],
  });

it.each([
  [{ solve: 'laplace(p) == p * p' }, /not linear in p: it multiplies p by p.*old\(p\)/s],
  [{ solve: 'laplace(p) == exp(p)' }, /it takes exp of p/],
  [{ solve: 'div_grad(p, p) == f' }, /not linear in p/],
  [{ solve: 'f / p == 1' }, /it divides by p/],
  [{ solve: '(p > 0 ? p : 2 * p) == f' }, /a condition looks at p/],
  [{ solve: 'laplace(p) - f' }, /needs an equation, with ==/],
  [{ solve: 'laplace(old(p)) == f' }, /does not depend on p/],
  [{ for: 'q' }, /there is no field q/],
  [{ for: 'p[1]' }, /p has no components/],
  [{ for: undefined }, /needs for/],
  [{ tolerance: 2 }, /tolerance must lie between 0 and 1/],
])('refuses %j', async (entry, message) => {
  await expect(checked(entry)).rejects.toThrow(message);
});

it('refuses an unknown of whole numbers, or with components', async () => {
  await expect(checked({}, { type: 'i32' })).rejects.toThrow(
    /Solve for a field of type f32 or f64/,
  );
  await expect(checked({}, { components: 2 })).rejects.toThrow(/Write for: p\[0\]/);
});

it('takes coefficients from the old value, and counts the unknown as written', async () => {
  const { fields, reach } = await checked({
    solve: 'p - div_grad(1 + old(p) * old(p), p) == old(p) + exp(f)',
  });
  expect(fields.map(({ written }) => written)).toEqual([true, false]);
  expect(reach).toEqual({ low: [1, 1], high: [1, 1] });
});
