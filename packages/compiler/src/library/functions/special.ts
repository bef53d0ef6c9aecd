import { polynomial, type Topic } from '../topic.js';

const ERF = [
  1.1283791, -0.37612224, 0.11279039, -0.026664106, 0.0048285355, -0.00048537547, -2.556603e-5,
];
const SCALED_ERFC = [
  0.28213024, 0.28136513, 0.2528098, 0.15188497, 0.1320834, -0.025760397, -0.1380849, 0.06373038,
];
const RECIPROCAL_GAMMA = [
  0.5772157, -0.6558782, -0.042003676, 0.16654193, -0.042178303, -0.009652045, 0.00710271,
  -0.0010585575,
];

const STIRLING_CONSTANT = (Math.log(2 * Math.PI) - 1) / 2;

/** The error and gamma functions. */
export const special: Topic = {
  routines: {
    // For |x| up to 1.
    erf_near_zero: `
      float erf_near_zero(float x) {
        float z = x * x;
        return x * ${polynomial('z', ERF)};
      }`,

    // erfc(|x|) from 1/2 on. The exponent -x^2 is split so that its large part is exact.
    erfc_far_out: `
      float erfc_far_out(float x) {
        float size = min(fabs(x), 10.3f);
        float t = 2.0f / (2.0f + size);
        float high = leading_12_bits(size);
        float rest = exp_shifted(settle(high - size) * (high + size), 0);
        return settle(t * ${polynomial('t', SCALED_ERFC)} * rest) * exp_shifted(-high * high, 0);
      }`,

    // 1 / Γ(1 + t) - 1, for |t| up to 1/2.
    reciprocal_gamma_tail: `
      float reciprocal_gamma_tail(float t) {
        return t * ${polynomial('t', RECIPROCAL_GAMMA)};
      }`,

    // The factors that turn Γ(1 + t) into Γ(n + t): multipliers for n > 1, divisors for n < 1.
    gamma_factors: `
      float gamma_factors(int n, float t, float first) {
        float product = first;
        for (int k = 1; k < n; k++) product *= t + (float)k;
        for (int k = 0; k >= n; k--) product *= t + (float)k;
        return product;
      }`,

    // Stirling's series, for x of 10 or more.
    log_gamma_far_out: `
      float log_gamma_far_out(float x) {
        float inverse = 1.0f / min(x, 0x1p100f);
        float z = inverse * inverse;
        float series = mad(inverse, ${polynomial('z', [1 / 12, -1 / 360])}, ${STIRLING_CONSTANT}f);
        return mad(x - 0.5f, settle(log(x) - 1.0f), series);
      }`,

    is_gamma_negative: `
      bool is_gamma_negative(float x) {
        return is_zero(x) ? signbit(x) : x < 0.0f && sinpi(x) < 0.0f;
      }`,
  },

  lanewise: {
    'erf(x)': `
      if (isnan(x)) return x;
      return copysign(fabs(x) < 1.0f ? erf_near_zero(x) : 1.0f - erfc_far_out(x), x);`,

    'erfc(x)': `
      if (isnan(x)) return x;
      if (fabs(x) < 0.5f) return 1.0f - erf_near_zero(x);
      float tail = erfc_far_out(x);
      return x < 0.0f ? 2.0f - tail : tail;`,

    'tgamma(x)': `
      float n = rint(x);
      if (is_zero(x)) return copysign(INFINITY, x);
      if (isnan(x) || (x < 0.0f && n == x)) return NAN;
      if (x > 36.0f) return INFINITY;
      if (x < -40.0f) return copysign(0.0f, sinpi(x));
      float t = settle(x - n);
      float reciprocal = 1.0f + settle(reciprocal_gamma_tail(t));
      float product = gamma_factors((int)n, t, n > 0.0f ? 1.0f / reciprocal : reciprocal);
      return n > 0.0f ? product : 1.0f / product;`,

    'lgamma(x)': `
      float n = rint(x);
      if (isnan(x)) return x;
      if (isinf(x) || (x <= 0.0f && n == x)) return INFINITY;
      if (fabs(x) >= 10.0f) {
        float far_out = log_gamma_far_out(fabs(x));
        return x > 0.0f ? far_out : log(M_PI_F / fabs(x * sinpi(x))) - far_out;
      }
      float t = settle(x - n);
      float factors = log(fabs(gamma_factors((int)n, t, 1.0f)));
      return (n > 0.0f ? factors : -factors) - log1p(reciprocal_gamma_tail(t));`,

    'lgamma_r(x, sign)': `
      *sign = is_gamma_negative(x) ? -1 : 1;
      return lgamma(x);`,
  },
};
