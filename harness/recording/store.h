/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <glib.h>
#include <stdbool.h>

/*
 * What the recordings of one run have in common: a scratch folder, and all that need be made only
 * once, such as a workload's emulation. Several threads may use it. What it gives out is read-only.
 */
struct store;

struct store *store_new(GError **error);

/* Also removes its folder. */
void store_free(struct store *store);

const char *store_folder(const struct store *store);

/* What @make has given for @key. It is asked only once, unless it fails. */
const void *store_get(struct store *store, const char *key,
		      void *(*make)(const void *data, GError **error), const void *data,
		      GDestroyNotify destroy, GError **error);

/* The same for a folder called @name, which @fill gets empty. Returns its path. */
const char *store_tree(struct store *store, const char *name,
		       bool (*fill)(const char *folder, const void *data, GError **error),
		       const void *data, GError **error);

typedef struct store Store;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_free)
