// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>
#include <stdio.h>

#include "base/json.h"

#define MAX_FORMATTED 2048

json *put_child(json *object, const char *key, json *child)
{
	if (json_object_object_add_ex(object, key, child, JSON_C_OBJECT_KEY_IS_CONSTANT))
		out_of_memory();
	return child;
}

void put_string(json *object, const char *key, const char *value)
{
	if (value && *value)
		put_child(object, key, json_object_new_string(value));
}

void put_format(json *object, const char *key, const char *format, ...)
{
	char value[MAX_FORMATTED];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(value, sizeof(value), format, arguments);
	va_end(arguments);
	put_string(object, key, value);
}

void put_number(json *object, const char *key, int64_t value)
{
	put_child(object, key, json_object_new_int64(value));
}

void put_known_number(json *object, const char *key, int64_t value)
{
	if (value >= 0)
		put_number(object, key, value);
}

void put_seconds(json *object, const char *key, double value)
{
	char digits[40];

	if (!(value > -1e18 && value < 1e18))
		return;
	snprintf(digits, sizeof(digits), "%.6f", value);
	put_child(object, key, json_object_new_double_s(value, digits));
}

void put_bool(json *object, const char *key, bool value)
{
	put_child(object, key, json_object_new_boolean(value));
}

json *array_at(json *object, const char *key)
{
	return get_child(object, key) ?: put_child(object, key, json_object_new_array());
}

json *add_object(json *array)
{
	json *object = json_object_new_object();

	json_object_array_add(array, object);
	return object;
}

void add_string(json *array, const char *value)
{
	json_object_array_add(array, json_object_new_string(value));
}

void add_format(json *array, const char *format, ...)
{
	char value[MAX_FORMATTED];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(value, sizeof(value), format, arguments);
	va_end(arguments);
	add_string(array, value);
}

bool add_unique(json *array, const char *value)
{
	size_t i;

	for (i = 0; i < length_of(array); i++) {
		if (equals(string_at(array, i), value))
			return false;
	}
	add_string(array, value);
	return true;
}

json *get_child(json *object, const char *key)
{
	json *child = NULL;

	json_object_object_get_ex(object, key, &child);
	return child;
}

const char *get_string(json *object, const char *key)
{
	return json_object_get_string(get_child(object, key));
}

size_t length_of(json *array)
{
	return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

json *item_at(json *array, size_t index)
{
	return index < length_of(array) ? json_object_array_get_idx(array, index) : NULL;
}

const char *string_at(json *array, size_t index)
{
	return json_object_get_string(item_at(array, index));
}

void join_strings(struct text *text, json *array, const char *separator)
{
	size_t i;

	for (i = 0; i < length_of(array); i++)
		text_join(text, separator, "%s", string_at(array, i));
}
