/** What `Math` lacks, in double precision and by other methods than the kernels use. */

function isNegative(x: number): boolean {
  return x < 0 || Object.is(x, -0);
}

export function copySign(x: number, sign: number): number {
  return isNegative(sign) ? -Math.abs(x) : Math.abs(x);
}

export function roundToEven(x: number): number {
  return copySign(Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x), x);
}

export function exponentOf(x: number): number {
  return Math.floor(Math.log2(Math.abs(x)));
}

export function sinPi(x: number): number {
  const turn = Math.abs(x) % 2;
  const folded = Math.min(turn % 1, 1 - (turn % 1));
  return (isNegative(x) !== turn > 1 ? -1 : 1) * Math.sin(Math.PI * folded);
}

export function cosPi(x: number): number {
  return sinPi(0.5 - (Math.abs(x) % 2)) + 0;
}

/** As C has it: unlike `**`, it gives 1 for 1 to any power, and for -1 to an infinite one. */
export function power(x: number, y: number): number {
  return x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y;
}

export function root(x: number, n: number): number {
  if (n === 0 || (x < 0 && n % 2 === 0)) return NaN;
  return copySign(Math.abs(x) ** (1 / n), n % 2 === 0 ? 1 : x);
}

export function remainder(x: number, y: number): number {
  const size = Math.abs(y);
  const twice = Math.abs(x) % (2 * size);
  const rest = twice <= size / 2 ? twice : twice < 1.5 * size ? twice - size : twice - 2 * size;
  return isNegative(x) ? -rest : rest;
}

/** The product is exact in a double. Where the sum is not, what it loses decides a tie. */
export function fusedMultiplyAdd(x: number, y: number, z: number): number {
  const product = x * y;
  const sum = product + z;
  const fromZ = sum - product;
  const lost = product - (sum - fromZ) + (z - fromZ);
  const below = Math.fround(sum - Math.abs(sum) * Number.EPSILON);
  const above = Math.fround(sum + Math.abs(sum) * Number.EPSILON);
  return !lost || below + above !== 2 * sum ? Math.fround(sum) : lost > 0 ? above : below;
}

/** By its power series. */
export function erf(x: number): number {
  if (!(Math.abs(x) < 2)) return Math.sign(x) * (1 - erfc(Math.abs(x)));
  let sum = x;
  for (let n = 1, term = x; n < 60; n++) sum += term *= (2 * x * x) / (2 * n + 1);
  return (2 / Math.sqrt(Math.PI)) * Math.exp(-x * x) * sum;
}

/** By Laplace's continued fraction. */
export function erfc(x: number): number {
  if (x < 2) return 1 - erf(x);
  let fraction = x;
  for (let n = 100; n > 0; n--) fraction = x + n / 2 / fraction;
  return Math.exp(-x * x) / Math.sqrt(Math.PI) / fraction;
}

/** Of |Γ(x)|: by Stirling's series from 30 on, recurrence below that, and reflection below 0. */
export function logGamma(x: number): number {
  if (Math.abs(x) === Infinity) return Infinity;
  if (x <= 0) return Math.log(Math.PI / Math.abs(sinPi(x))) - logGamma(1 - x);
  if (x < 30) return logGamma(x + 1) - Math.log(x);
  const series = 1 / (12 * x) - 1 / (360 * x ** 3) + 1 / (1260 * x ** 5);
  return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + series;
}

export function gamma(x: number): number {
  if (x < 0 && x === Math.round(x)) return NaN;
  return copySign(Math.exp(logGamma(x)), x > 0 ? 1 : sinPi(x));
}
