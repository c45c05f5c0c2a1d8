// SPDX-License-Identifier: GPL-2.0-only
#include "harness/recording/store.h"

#include <sys/stat.h>

#include "src/base/error.h"
#include "src/base/folder.h"

struct store {
	char *folder;
	GRecMutex lock; /* held while a thing is made, which may take another */
	GHashTable *arrays, *trees;
};

struct store *store_new(GError **error)
{
	char *folder = folder_make_scratch(error);
	struct store *store;

	if (!folder)
		return NULL;
	store = g_new(struct store, 1);
	store->folder = folder;
	g_rec_mutex_init(&store->lock);
	store->arrays = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
					      (GDestroyNotify)g_array_unref);
	store->trees = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	return store;
}

void store_free(struct store *store)
{
	folder_remove(store->folder);
	g_free(store->folder);
	g_rec_mutex_clear(&store->lock);
	g_hash_table_unref(store->arrays);
	g_hash_table_unref(store->trees);
	g_free(store);
}

const char *store_folder(const struct store *store)
{
	return store->folder;
}

const GArray *store_array(struct store *store, const char *key,
			  GArray *(*make)(const void *data, GError **error), const void *data,
			  GError **error)
{
	GArray *array;

	g_rec_mutex_lock(&store->lock);
	array = g_hash_table_lookup(store->arrays, key);
	if (!array && (array = make(data, error)))
		g_hash_table_insert(store->arrays, g_strdup(key), array);
	g_rec_mutex_unlock(&store->lock);
	return array;
}

const char *store_tree(struct store *store, const char *name,
		       bool (*fill)(const char *folder, const void *data, GError **error),
		       const void *data, GError **error)
{
	g_autofree char *path = g_build_filename(store->folder, name, NULL);
	char *tree;

	g_rec_mutex_lock(&store->lock);
	tree = g_hash_table_lookup(store->trees, name);
	if (!tree && (!mkdir(path, 0700) || set_errno_error(error, path))) {
		if (fill(path, data, error))
			g_hash_table_insert(store->trees, g_strdup(name), tree = g_strdup(path));
		else
			folder_remove(path);
	}
	g_rec_mutex_unlock(&store->lock);
	return tree;
}
