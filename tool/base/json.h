/* SPDX-License-Identifier: GPL-2.0 */
/* Every command builds its answer as JSON, and its text is drawn from that. */
#ifndef TOOL_BASE_JSON_H
#define TOOL_BASE_JSON_H

#include <json-c/json.h>
#include <stdio.h>

#include "base/text.h"

typedef struct json_object json;

/* A NULL or empty value is left out. Keys must be string constants. */
void put_string(json *object, const char *key, const char *value);
PRINTF(3) void put_format(json *object, const char *key, const char *format, ...);
void put_number(json *object, const char *key, int64_t value);
/* Leaves out a negative one. */
void put_known_number(json *object, const char *key, int64_t value);
void put_seconds(json *object, const char *key, double value);
void put_bool(json *object, const char *key, bool value);
json *put_child(json *object, const char *key, json *child);

/* The array under @key, which is made if need be. */
json *array_at(json *object, const char *key);
json *add_object(json *array);
void add_string(json *array, const char *value);
PRINTF(2) void add_format(json *array, const char *format, ...);
/* Returns false if the array had it already. */
bool add_unique(json *array, const char *value);

/* These accept NULL, and give NULL or 0 for what is missing. */
json *get_child(json *object, const char *key);
const char *get_string(json *object, const char *key);
size_t length_of(json *array);
json *item_at(json *array, size_t index);
const char *string_at(json *array, size_t index);
void join_strings(struct text *text, json *array, const char *separator);

#endif
