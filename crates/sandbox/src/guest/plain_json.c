// Writes plain data as JSON several times faster than QuickJS does, with the same result.
//
// It reads QuickJS's own structures, so build.rs puts this text into its source. It runs no script
// code, so on meeting anything else, such as a getter or a `toJSON`, it can leave the whole to QuickJS.

// Data that is deeper may be a cycle.
#define PLAIN_JSON_DEPTH 48

static bool write_plain_value(StringBuffer *out, JSValueConst value, int depth);

static bool needs_escapes(JSString *text) {
    if (text->is_wide_char) return true;
    const uint8_t *bytes = str8(text);
    for (uint32_t i = 0; i < text->len; i++) {
        if (bytes[i] < ' ' || bytes[i] == '"' || bytes[i] == '\\') return true;
    }
    return false;
}

static void write_plain_string(StringBuffer *out, JSValueConst text) {
    if (JS_VALUE_GET_TAG(text) != JS_TAG_STRING || needs_escapes(JS_VALUE_GET_STRING(text))) {
        string_buffer_concat_value_free(out, JS_ToQuotedString(out->ctx, text));
        return;
    }
    JSString *string = JS_VALUE_GET_STRING(text);
    string_buffer_putc8(out, '"');
    string_buffer_write8(out, str8(string), string->len);
    string_buffer_putc8(out, '"');
}

static bool write_plain_array(StringBuffer *out, JSObject *array, int depth) {
    // Its one property is its length, which is greater than its count if it ends in holes.
    if (!array->fast_array || array->shape->prop_count != 1) return false;
    JSValue length = array->prop[0].u.value;
    if (JS_VALUE_GET_TAG(length) != JS_TAG_INT) return false;
    if (JS_VALUE_GET_INT(length) != array->u.array.count) return false;

    string_buffer_putc8(out, '[');
    for (uint32_t i = 0; i < array->u.array.count; i++) {
        if (i > 0) string_buffer_putc8(out, ',');
        if (!write_plain_value(out, array->u.array.u.values[i], depth)) return false;
    }
    string_buffer_putc8(out, ']');
    return true;
}

static bool write_plain_object(StringBuffer *out, JSObject *object, int depth) {
    JSShapeProperty *properties = get_shape_prop(object->shape);
    bool is_first = true;
    string_buffer_putc8(out, '{');
    for (int i = 0; i < object->shape->prop_count; i++) {
        JSAtom name = properties[i].atom;
        uint32_t index;
        // Keys that are numbers would have to be sorted.
        if (name == JS_ATOM_toJSON || (name && JS_AtomIsArrayIndex(out->ctx, &index, name))) return false;
        if (!name || !(properties[i].flags & JS_PROP_ENUMERABLE)) continue;
        JSAtomStruct *key = out->ctx->rt->atom_array[name];
        if (key->atom_type != JS_ATOM_TYPE_STRING || properties[i].flags & JS_PROP_TMASK) return false;

        JSValue value = object->prop[i].u.value;
        if (JS_IsUndefined(value)) continue;
        if (!is_first) string_buffer_putc8(out, ',');
        is_first = false;
        write_plain_string(out, JS_MKPTR(JS_TAG_STRING, key));
        string_buffer_putc8(out, ':');
        if (!write_plain_value(out, value, depth)) return false;
    }
    string_buffer_putc8(out, '}');
    return true;
}

static bool is_plain_of_class(JSContext *ctx, JSObject *object, JSClassID class) {
    return object->class_id == class && object->shape->proto == JS_VALUE_GET_OBJ(ctx->class_proto[class]);
}

static bool write_plain_value(StringBuffer *out, JSValueConst value, int depth) {
    JSContext *ctx = out->ctx;
    if (JS_IsString(value)) {
        write_plain_string(out, value);
    } else if (JS_IsObject(value)) {
        JSObject *object = JS_VALUE_GET_OBJ(value);
        if (depth == PLAIN_JSON_DEPTH) return false;
        if (is_plain_of_class(ctx, object, JS_CLASS_ARRAY)) return write_plain_array(out, object, depth + 1);
        return is_plain_of_class(ctx, object, JS_CLASS_OBJECT) && write_plain_object(out, object, depth + 1);
    } else if (is_exact(value)) {
        string_buffer_concat_value_free(out, exact_text(ctx, value));
    } else if (JS_TAG_IS_FLOAT64(JS_VALUE_GET_TAG(value))) {
        string_buffer_concat_value(out, isfinite(JS_VALUE_GET_FLOAT64(value)) ? value : JS_NULL);
    } else if (JS_IsNumber(value) || JS_IsBool(value) || JS_IsNull(value)) {
        string_buffer_concat_value(out, value);
    } else {
        return false;
    }
    return true;
}

// The JSON of plain data, or else `undefined`.
static JSValue plain_json(JSContext *ctx, JSValueConst value) {
    // An array inherits from both prototypes, to which a script may have added.
    if (JS_HasProperty(ctx, ctx->class_proto[JS_CLASS_ARRAY], JS_ATOM_toJSON)) return JS_UNDEFINED;
    StringBuffer out;
    string_buffer_init(ctx, &out, 0);
    if (write_plain_value(&out, value, 0)) return string_buffer_end(&out);
    string_buffer_free(&out);
    return JS_UNDEFINED;
}

