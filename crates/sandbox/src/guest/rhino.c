// The operators of Mirth's scripts.
//
// Rhino gives `==`, `+` and `typeof` a meaning of their own for XML and Java objects, which no proxy
// can imitate. So the interpreter asks library/mirth/rhino/operators.js, in scripts that have loaded it.

#include "hooks.h"

// Undefined in any other script.
static JSValue operators(JSContext *ctx) {
    static JSAtom name;
    if (!name) name = JS_NewAtom(ctx, "pathways:rhino");
    JSValue global = JS_GetGlobalObject(ctx);
    JSValue found = JS_GetProperty(ctx, global, name);
    JS_FreeValue(ctx, global);
    return found;
}

bool is_rhino(JSContext *ctx) {
    JSValue found = operators(ctx);
    JS_FreeValue(ctx, found);
    return JS_IsObject(found);
}

static JSValue ask(JSContext *ctx, const char *name, int count, JSValue *operands) {
    JSValue found = operators(ctx);
    if (!JS_IsObject(found)) return JS_UNDEFINED;
    JSValue function = JS_GetPropertyStr(ctx, found, name);
    JSValue answer = JS_Call(ctx, function, found, count, operands);
    JS_FreeValue(ctx, function);
    JS_FreeValue(ctx, found);
    return answer;
}

// Puts the answer in place of the two operands, as the interpreter's own operators do.
static Answered settle(JSContext *ctx, JSValue *operands, JSValue answer) {
    if (JS_IsUndefined(answer)) return UNANSWERED;
    JS_FreeValue(ctx, operands[0]);
    JS_FreeValue(ctx, operands[1]);
    operands[0] = JS_IsException(answer) ? JS_UNDEFINED : answer;
    operands[1] = JS_UNDEFINED;
    return JS_IsException(answer) ? THREW : ANSWERED;
}

Answered rhino_equal(JSContext *ctx, JSValue *operands, bool is_negated) {
    bool are_objects = JS_IsObject(operands[0]) && JS_IsObject(operands[1]);
    if (!are_objects && !JS_IsProxy(operands[0]) && !JS_IsProxy(operands[1])) return UNANSWERED;
    JSValue answer = ask(ctx, "equal", 2, operands);
    if (JS_IsBool(answer)) answer = JS_NewBool(ctx, JS_ToBool(ctx, answer) != is_negated);
    return settle(ctx, operands, answer);
}

static bool may_be_xml_or_undefined(JSValue value) {
    return JS_IsUndefined(value) || JS_IsProxy(value);
}

Answered rhino_add(JSContext *ctx, JSValue *operands) {
    if (!may_be_xml_or_undefined(operands[0]) || !may_be_xml_or_undefined(operands[1])) return UNANSWERED;
    return settle(ctx, operands, ask(ctx, "add", 2, operands));
}

JSAtom rhino_type(JSContext *ctx, JSValue value) {
    static JSAtom xml;
    if (!JS_IsProxy(value)) return JS_ATOM_NULL;
    JSValue answer = ask(ctx, "isXml", 1, &value);
    // `typeof` has no way to throw.
    if (JS_IsException(answer)) JS_FreeValue(ctx, JS_GetException(ctx));
    if (!JS_IsBool(answer) || !JS_ToBool(ctx, answer)) return JS_ATOM_NULL;
    if (!xml) xml = JS_NewAtom(ctx, "xml");
    return xml;
}
