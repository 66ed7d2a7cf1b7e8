// Numbers that keep the text they were read from.
//
// A JavaScript number cannot hold the last zero of 1.50, nor every digit of a long id. So where
// JSON has such a number, the script gets an exact one. It is an ordinary number in arithmetic and
// comparisons, and its text goes wherever it is copied to. Any result of arithmetic is plain again.

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "hooks.h"

// A double holds so many decimal digits, whatever they are.
#define SAFE_DIGITS 15
#define LARGEST_SAFE_INTEGER 9007199254740991.0

double *exact_values;
static size_t capacity;

static bool is_integer(const char *text, size_t length) {
    return strspn(text, "-0123456789") >= length;
}

// Whether JavaScript writes the number just so.
static bool is_plain(JSContext *ctx, JSValue number, const char *text, size_t length) {
    bool is_minus_zero = length == 2 && text[0] == '-' && text[1] == '0';
    if (length <= SAFE_DIGITS && is_integer(text, length)) return !is_minus_zero;

    size_t written_length;
    const char *written = JS_ToCStringLen(ctx, &written_length, number);
    bool is_same = written_length == length && !memcmp(written, text, length);
    JS_FreeCString(ctx, written);
    return is_same;
}

// The atom is never freed, since copies of the number are not counted. Equal texts share one.
JSValue number_from_json(JSContext *ctx, const char *text, size_t length) {
    double value = strtod(text, NULL);
    JSValue plain = JS_NewFloat64(ctx, value);
    if (is_plain(ctx, plain, text, length) || is_rhino(ctx)) return plain;

    JSAtom atom = JS_NewAtomLen(ctx, text, length);
    if (atom >= capacity) {
        capacity = 2 * (size_t)atom;
        exact_values = realloc(exact_values, capacity * sizeof(double));
    }
    exact_values[atom] = value;
    return JS_MKVAL(EXACT_TAG, atom);
}

JSValue exact_text(JSContext *ctx, JSValue number) {
    return JS_AtomToString(ctx, (JSAtom)number);
}

// Whether it keeps its digits in a string too, and not only in JSON. 2.5E3 and -0 state no
// precision, and few readers of text expect them, so they are written as JavaScript writes them.
bool keeps_digits_in_text(JSContext *ctx, JSValue value) {
    if (!is_exact(value)) return false;
    const char *text = JS_AtomToCString(ctx, (JSAtom)value);
    bool is_ordinary = !strpbrk(text, "eE") && strcmp(text, "-0");
    JS_FreeCString(ctx, text);
    return is_ordinary;
}

JSValue plain_number(JSContext *ctx, JSValue value) {
    return is_exact(value) ? JS_NewFloat64(ctx, float64_of(value)) : value;
}

// 2.0 must find the same element as 2, but two long ids must not find the same one.
JSValue number_as_key(JSContext *ctx, JSValue value) {
    bool is_long = is_exact(value) && fabs(float64_of(value)) > LARGEST_SAFE_INTEGER;
    return is_long ? value : plain_number(ctx, value);
}

// `BigInt(id)` gets all the digits. It takes over `value`, and gives what to convert instead.
JSValue number_for_bigint(JSContext *ctx, JSValue value) {
    if (!is_exact(value)) return value;
    const char *text = JS_AtomToCString(ctx, (JSAtom)value);
    bool has_only_digits = is_integer(text, strlen(text));
    JS_FreeCString(ctx, text);
    return has_only_digits ? exact_text(ctx, value) : value;
}
