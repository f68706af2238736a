/* An AOT cache's elements and warnings, in words and in JSON. */
#pragma once

#include "aot/checks.h"
#include "reports/common/json.h"

/* Training data goes by what it is about. It may be empty. */
const char *aot_name_text(const struct aot_cache *cache, int32_t number);
/* "cached, loaded, trained" */
char *aot_state_text(const struct aot_cache *cache, int32_t number);
const char *aot_file_kind_text(enum aot_file_kind kind);
/* "links to", or backward "linked from". */
const char *aot_relation_text(enum aot_relation relation, bool backward);
char *aot_warning_text(const struct aot_cache *cache, const struct aot_warning *warning);
/* Why a class is in the cache, or why not. */
char *aot_reason_text(const struct aot_cache *cache, int32_t class_number);

/* The members that every element has, into an object that is open. */
void aot_add_members(struct json *out, const struct aot_cache *cache, int32_t number);
