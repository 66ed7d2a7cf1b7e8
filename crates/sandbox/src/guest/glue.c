// Joins QuickJS to the host. It gives the prelude `host(name, ...values)`, `compile(module)` and
// `lastErrorFormat()`, and the host `start`, `step` and `prepare_snapshot`.
//
// An instance serves one message and is then thrown away, so only what could pile up is freed.
// Allocation cannot fail here: the host ends a call that passes its memory limit.

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "hooks.h"

#define IMPORT(name) __attribute__((import_module("pathways"), import_name(name)))
#define EXPORT(name) __attribute__((export_name(name)))

#define PAGE (64 * 1024)
#define MAX_ARGUMENTS 8
// Left below the interpreter's own stack check, for the C functions that do not check.
#define STACK_MARGIN (32 * 1024)
// Free heap in a snapshot, so that an ordinary message does not have to grow the memory.
#define FREE_HEAP (512 * 1024)
// More free heap after the prelude. A script that fits into it is kept as its changes; see image.rs.
#define SMALL_SCRIPT (256 * 1024)
// What a call may allocate before cycles are first collected, which would touch every page.
#define GARBAGE_ALLOWANCE (2 * 1024 * 1024)

size_t malloc_usable_size(void *pointer);

// abi.rs reads and writes this layout.
enum kind { NOTHING, NUMBER, TEXT, BYTES, JSON, REFUSAL };

struct value {
    uint32_t kind;
    uint32_t length;
    union {
        const void *pointer;
        double number;
    };
};

// Calls the host function named by the first value. A reply that has a length is then fetched.
IMPORT("call") void host_call(const struct value *values, uint32_t count, struct value *reply);
IMPORT("fetch") void host_fetch(void *buffer);

static size_t heap_end;
static size_t small_script_end;
static JSRuntime *runtime;
static JSContext *context;
static JSValue prelude_step;
static JSValue prelude_fail;
static int unhandled_rejections;
static JSValue last_rejection;
static const char *last_error_format = "";

// The linker puts constants between these two.
extern const char __global_base, __data_end;

// Makes the memory reach so far past the heap's end, and returns that end.
static size_t reserve(size_t length) {
    size_t size = __builtin_wasm_memory_size(0) * PAGE;
    if (!heap_end) heap_end = size;
    uint64_t wanted = (uint64_t)heap_end + length;
    if (wanted > size) __builtin_wasm_memory_grow(0, (wanted - size + PAGE - 1) / PAGE);
    return heap_end;
}

// The C library's own sbrk always grows the memory, and could not use the free heap of a snapshot.
void *sbrk(intptr_t length) {
    size_t start = reserve(length);
    heap_end += length;
    return (void *)start;
}

static struct value text_value(const char *text) {
    return (struct value){.kind = TEXT, .length = strlen(text), .pointer = text};
}

// The pending reply, with the final NUL that the parsers of QuickJS need. The buffer is a little
// larger, so that the hole which a 30 MB one leaves can take a later string of the same text.
static char *fetch_reply(const struct value *reply) {
    char *buffer = js_malloc(context, reply->length + reply->length / 32 + 1);
    host_fetch(buffer);
    buffer[reply->length] = '\0';
    return buffer;
}

static JSValue reply_to_js(const struct value *reply) {
    if (reply->kind == NOTHING) return JS_UNDEFINED;
    if (reply->kind == NUMBER) return JS_NewNumber(context, reply->number);

    char *buffer = fetch_reply(reply);
    JSValue result;
    switch (reply->kind) {
    case TEXT:
        result = JS_NewStringLen(context, buffer, reply->length);
        break;
    case BYTES:
        result = JS_NewUint8ArrayCopy(context, (uint8_t *)buffer, reply->length);
        break;
    case JSON:
        result = JS_ParseJSON(context, buffer, reply->length, "pathways:message");
        break;
    default:
        result = JS_ThrowTypeError(context, "%s", buffer);
    }
    js_free(context, buffer);
    return result;
}

static bool value_from_js(struct value *value, JSValueConst argument) {
    size_t length = 0;
    if (JS_IsUndefined(argument)) {
        value->kind = NOTHING;
    } else if (JS_IsNumber(argument)) {
        value->kind = NUMBER;
        JS_ToFloat64(context, &value->number, argument);
    } else if (JS_GetTypedArrayType(argument) == JS_TYPED_ARRAY_UINT8) {
        value->kind = BYTES;
        value->pointer = JS_GetUint8Array(context, &length, argument);
    } else if (JS_IsString(argument)) {
        value->kind = TEXT;
        value->pointer = JS_ToCStringLen(context, &length, argument);
    } else {
        JS_ThrowTypeError(context, "expected a string, a number or a Uint8Array");
    }
    value->length = length;
    return !JS_HasException(context);
}

static JSValue js_host(JSContext *ctx, JSValueConst self, int count, JSValueConst *arguments) {
    struct value values[MAX_ARGUMENTS], reply;
    if (count > MAX_ARGUMENTS) return JS_ThrowTypeError(ctx, "too many arguments");

    int ready = 0;
    while (ready < count && value_from_js(&values[ready], arguments[ready])) ready++;
    if (ready == count) host_call(values, count, &reply);
    for (int i = 0; i < ready; i++) {
        if (values[i].kind == TEXT) JS_FreeCString(ctx, values[i].pointer);
    }
    return ready == count ? reply_to_js(&reply) : JS_EXCEPTION;
}

// The host's answer as a string to free, or NULL with its refusal thrown.
static char *ask_for_text(const struct value *values, uint32_t count, size_t *length) {
    struct value reply;
    host_call(values, count, &reply);
    *length = reply.length;
    if (reply.kind == TEXT) return fetch_reply(&reply);
    reply_to_js(&reply);
    return NULL;
}

static char *resolve_module(JSContext *ctx, const char *from, const char *name, void *opaque) {
    struct value values[] = {text_value("module.resolve"), text_value(from), text_value(name)};
    size_t length;
    return ask_for_text(values, 3, &length);
}

static JSModuleDef *compile_module(JSContext *ctx, const char *name, void *opaque) {
    struct value values[] = {text_value("module.source"), text_value(name)};
    size_t length;
    char *source = ask_for_text(values, 2, &length);
    if (!source) return NULL;

    int flags = JS_EVAL_TYPE_MODULE | JS_EVAL_FLAG_COMPILE_ONLY;
    JSValue module = JS_Eval(ctx, source, length, name, flags);
    js_free(ctx, source);
    if (JS_IsException(module)) return NULL;
    // The context's list of modules keeps its own reference.
    JS_FreeValue(ctx, module);
    return JS_VALUE_GET_PTR(module);
}

static JSValue js_compile(JSContext *ctx, JSValueConst self, int count, JSValueConst *arguments) {
    const char *name = JS_ToCString(ctx, arguments[0]);
    return name && compile_module(ctx, name, NULL) ? JS_UNDEFINED : JS_EXCEPTION;
}

// The words of the interpreter's own errors hold nothing of a message, unlike the values in them.
void note_error_format(const char *format) {
    bool is_constant = format >= &__global_base && format < &__data_end;
    last_error_format = is_constant ? format : "";
}

static JSValue js_last_error_format(JSContext *ctx, JSValueConst self, int count,
                                    JSValueConst *arguments) {
    return JS_NewString(ctx, last_error_format);
}

static void track_rejection(JSContext *ctx, JSValueConst promise, JSValueConst reason,
                            bool handled, void *opaque) {
    unhandled_rejections += handled ? -1 : 1;
    if (!handled) {
        JS_FreeValue(ctx, last_rejection);
        last_rejection = JS_DupValue(ctx, reason);
    }
}

static void report(JSValue error) {
    JS_Call(context, prelude_fail, JS_UNDEFINED, 1, &error);
}

static void drain_jobs(void) {
    JSContext *owner;
    int status;
    do {
        status = JS_ExecutePendingJob(runtime, &owner);
    } while (status > 0);
    if (status < 0) report(JS_GetException(context));
}

// QuickJS does not know this target's malloc_usable_size, and without it never sees a reason
// to collect cycles.
static void *heap_calloc(void *opaque, size_t count, size_t size) { return calloc(count, size); }
static void *heap_malloc(void *opaque, size_t size) { return malloc(size); }
static void heap_free(void *opaque, void *pointer) { free(pointer); }
static void *heap_realloc(void *opaque, void *pointer, size_t size) { return realloc(pointer, size); }
static size_t heap_size_of(const void *pointer) { return malloc_usable_size((void *)pointer); }

static const JSMallocFunctions heap = {heap_calloc, heap_malloc, heap_free, heap_realloc, heap_size_of};

static void define_global(const char *name, JSCFunction *function) {
    JSValue value = JS_NewCFunction(context, function, name, 1);
    JS_SetPropertyStr(context, JS_GetGlobalObject(context), name, value);
}

// Sets up the interpreter and runs the prelude.
EXPORT("start") void start(void) {
    runtime = JS_NewRuntime2(&heap, NULL);
    JS_SetMaxStackSize(runtime, GUEST_STACK_SIZE - STACK_MARGIN);
    JS_SetModuleLoaderFunc(runtime, resolve_module, compile_module, NULL);
    context = JS_NewContext(runtime);
    define_global("host", js_host);
    define_global("compile", js_compile);
    define_global("lastErrorFormat", js_last_error_format);

    JSValue loaded = JS_LoadModule(context, "pathways:", "./main.js", JS_UNDEFINED);
    drain_jobs();
    if (JS_PromiseState(context, loaded) != JS_PROMISE_FULFILLED) abort();
    JSValue prelude = JS_PromiseResult(context, loaded);
    prelude_step = JS_GetPropertyStr(context, prelude, "step");
    prelude_fail = JS_GetPropertyStr(context, prelude, "fail");
    last_rejection = JS_UNDEFINED;
    JS_SetHostPromiseRejectionTracker(runtime, track_rejection, NULL);
    JS_RunGC(runtime);
    small_script_end = reserve(SMALL_SCRIPT + FREE_HEAP) + SMALL_SCRIPT;
}

// Runs one step of the prelude, with everything that it awaits.
EXPORT("step") void step(int32_t number) {
    JSValue argument = JS_NewInt32(context, number);
    if (JS_IsException(JS_Call(context, prelude_step, JS_UNDEFINED, 1, &argument))) {
        report(JS_GetException(context));
        return;
    }
    drain_jobs();
    if (unhandled_rejections > 0) report(last_rejection);
}

// Makes the memory ready for a snapshot.
EXPORT("prepare_snapshot") void prepare_snapshot(void) {
    JSMemoryUsage usage;
    // Collecting relinks every object, which would all count among a small script's changes.
    if (heap_end > small_script_end) JS_RunGC(runtime);
    JS_ComputeMemoryUsage(runtime, &usage);
    JS_SetGCThreshold(runtime, usage.malloc_size + GARBAGE_ALLOWANCE);
    reserve(FREE_HEAP);
}
