// What QuickJS calls of ours. build.rs puts the calls into its source, after it has included this.

#include "quickjs.h"

// An exact number is a NaN of a kind that QuickJS never makes, so it passes for a number and is
// copied like one. Its low half is the atom of its text. See numbers.c.
#define EXACT_TAG (0x7ffc0000 - JS_FLOAT64_TAG_ADDEND)

// The value of each exact number, by its atom.
extern double *exact_values;

static inline bool is_exact(JSValue value) {
    return JS_VALUE_GET_TAG(value) == EXACT_TAG;
}

static inline double float64_of(JSValue value) {
    if (__builtin_expect(is_exact(value), 0)) return exact_values[(uint32_t)value];
    return JS_VALUE_GET_FLOAT64(value);
}

#define JS_VALUE_GET_FLOAT64(value) float64_of(value)

JSValue number_from_json(JSContext *ctx, const char *text, size_t length);
JSValue exact_text(JSContext *ctx, JSValue number);
bool keeps_digits_in_text(JSContext *ctx, JSValue value);
JSValue plain_number(JSContext *ctx, JSValue value);
JSValue number_as_key(JSContext *ctx, JSValue value);
JSValue number_for_bigint(JSContext *ctx, JSValue value);

void note_error_format(const char *format);

// See rhino.c. An operator that has an answer returns it as the interpreter's own do.
typedef enum { THREW = -1, ANSWERED = 0, UNANSWERED = 1 } Answered;

bool is_rhino(JSContext *ctx);
Answered rhino_equal(JSContext *ctx, JSValue *operands, bool is_negated);
Answered rhino_add(JSContext *ctx, JSValue *operands);
JSAtom rhino_type(JSContext *ctx, JSValue value);
