// SPDX-License-Identifier: GPL-2.0-only
#include "harness/recording/store.h"

#include <sys/stat.h>

#include "src/base/error.h"
#include "src/base/folder.h"

struct store {
	char *folder;
	GRecMutex lock; /* held while a thing is made, which may take another */
	GData *things;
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
	g_datalist_init(&store->things);
	return store;
}

void store_free(struct store *store)
{
	folder_remove(store->folder);
	g_free(store->folder);
	g_rec_mutex_clear(&store->lock);
	g_datalist_clear(&store->things);
	g_free(store);
}

const char *store_folder(const struct store *store)
{
	return store->folder;
}

const void *store_get(struct store *store, const char *key,
		      void *(*make)(const void *data, GError **error), const void *data,
		      GDestroyNotify destroy, GError **error)
{
	void *thing;

	g_rec_mutex_lock(&store->lock);
	thing = g_datalist_id_get_data(&store->things, g_quark_from_string(key));
	if (!thing && (thing = make(data, error)))
		g_datalist_set_data_full(&store->things, key, thing, destroy);
	g_rec_mutex_unlock(&store->lock);
	return thing;
}

struct tree {
	const char *path;
	bool (*fill)(const char *folder, const void *data, GError **error);
	const void *data;
};

static void *make_tree(const void *data, GError **error)
{
	const struct tree *tree = data;

	if ((!mkdir(tree->path, 0700) || set_errno_error(error, tree->path)) &&
	    tree->fill(tree->path, tree->data, error))
		return g_strdup(tree->path);
	folder_remove(tree->path);
	return NULL;
}

const char *store_tree(struct store *store, const char *name,
		       bool (*fill)(const char *folder, const void *data, GError **error),
		       const void *data, GError **error)
{
	g_autofree char *path = g_build_filename(store->folder, name, NULL);

	return store_get(store, path, make_tree, &(struct tree){ path, fill, data }, g_free, error);
}
