/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <glib.h>

/*
 * A family whose members sign themselves in, so that a new one takes one file and no other edit.
 * The linker gathers them, as it does the kernel's initcalls. Each is a struct whose first member
 * is its name.
 */
#define REGISTER(family, member)                       \
	static const void *const member##_registration \
		__attribute__((used, section("perfvet_" #family))) = &(member)

/* Returns the members of @family as a new array, in the order of their names. */
#define REGISTERED(family)                                                                 \
	({                                                                                 \
		extern const void *const __start_perfvet_##family[] __attribute__((weak)); \
		extern const void *const __stop_perfvet_##family[] __attribute__((weak));  \
		registry_list(__start_perfvet_##family, __stop_perfvet_##family);          \
	})

GPtrArray *registry_list(const void *const *start, const void *const *stop);

/* Their names, with commas between. */
char *registry_names(const GPtrArray *members);

/* The one among @members that has this name. Otherwise NULL, and an error that lists the names. */
const void *registry_find(const GPtrArray *members, const char *kind, const char *name,
			  GError **error);
