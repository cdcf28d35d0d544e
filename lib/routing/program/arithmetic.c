#include "routing/program/arithmetic.h"

const char *arithmetic_divide(int64_t a, int64_t b, bool remainder, int64_t *result)
{
    if (b == 0)
        return "division by zero";
    /* Many processors divide 32-bit numbers several times faster. */
    if ((uint64_t)(a | b) <= UINT32_MAX) {
        *result = remainder ? (uint32_t)a % (uint32_t)b : (uint32_t)a / (uint32_t)b;
        return NULL;
    }
    if (a == INT64_MIN && b == -1) {
        *result = 0;
        return remainder ? NULL : ARITHMETIC_OVERFLOW;
    }
    int64_t quotient = a / b, rest = a % b;
    if (rest < 0) {
        quotient += b > 0 ? -1 : 1;
        rest = b > 0 ? rest + b : rest - b;
    }
    *result = remainder ? rest : quotient;
    return NULL;
}

const char *arithmetic_power(int64_t a, int64_t b, int64_t *result)
{
    if (b < 0)
        return "an integer cannot be raised to a negative power";
    for (*result = 1; b; b >>= 1) {
        if ((b & 1) && __builtin_mul_overflow(*result, a, result))
            return ARITHMETIC_OVERFLOW;
        if (b > 1 && __builtin_mul_overflow(a, a, &a))
            return ARITHMETIC_OVERFLOW;
    }
    return NULL;
}

const char *arithmetic_shift(int64_t a, int64_t b, bool left, int64_t *result)
{
    if (b < 0)
        return "a shift or a bit's position cannot be negative";
    if (!left || a == 0) {
        *result = a >> MIN(b, 63);
        return NULL;
    }
    return b > 63 || __builtin_mul_overflow(a, UINT64_C(1) << b, result) ? ARITHMETIC_OVERFLOW
                                                                         : NULL;
}
