// SPDX-License-Identifier: GPL-2.0-only
#include "harness/reproducer/files.h"

#include <string.h>
#include <unistd.h>

#include "src/base/each.h"
#include "src/base/folder.h"
#include "src/base/text.h"
#include "src/model/account.h"

#define PROGRAMS "bin/"

struct file {
	GBytes *bytes;
	int mode;
};

static void file_free(void *file)
{
	g_bytes_unref(((struct file *)file)->bytes);
	g_free(file);
}

static int by_name(const void *a, const void *b, void *unused)
{
	return strcmp(a, b);
}

struct folder_files *folder_files_new(void)
{
	struct folder_files *files = g_new(struct folder_files, 1);

	files->files = g_tree_new_full(by_name, NULL, g_free, file_free);
	files->renames = g_ptr_array_new_with_free_func(g_free);
	return files;
}

void folder_files_free(struct folder_files *files)
{
	g_tree_unref(files->files);
	g_ptr_array_unref(files->renames);
	g_free(files);
}

static void take(struct folder_files *files, const char *name, GBytes *bytes, int mode)
{
	g_tree_replace(files->files, g_strdup(name),
		       g_memdup2(&(struct file){ bytes, mode }, sizeof(struct file)));
}

void folder_files_add(struct folder_files *files, const char *name, const char *text, int mode)
{
	take(files, name, g_bytes_new(text, strlen(text)), mode);
}

/* The mapping is private, so what is changed in it stays ours. */
void folder_files_copy(struct folder_files *files, const char *name, const char *path)
{
	g_autoptr(GMappedFile) file = NULL;
	FILE *stream = fopen(path, "re");

	if (!stream)
		return;
	file = g_mapped_file_new_from_fd(fileno(stream), TRUE, NULL);
	fclose(stream);
	if (file)
		take(files, name, g_mapped_file_get_bytes(file), access(path, X_OK) ? 0666 : 0777);
}

void folder_files_copy_tree(struct folder_files *files, const char *name, const char *path,
			    GString *links)
{
	g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);

	g_ptr_array_add(parts, g_strdup(""));
	for (guint i = 0; i < parts->len; i++) {
		g_autofree char *from = g_strconcat(path, parts->pdata[i], NULL),
				*to = g_strconcat(name, parts->pdata[i], NULL),
				*target = g_file_read_link(from, NULL);
		bool in_sysfs = target && g_str_has_prefix(target, "/sys/");
		g_autoptr(GPtrArray) names = in_sysfs ? NULL : folder_list(from, NULL);

		if (in_sysfs && links)
			g_string_append_printf(links, "[ -h %s ] || ln -s %s %s\n", to, target, to);
		else if (!in_sysfs && !names)
			folder_files_copy(files, to, from);
		for (guint part = 0; names && part < names->len; part++)
			g_ptr_array_add(
				parts, g_strconcat(parts->pdata[i], "/", names->pdata[part], NULL));
	}
}

/* A record pads a file's name with zeros, so a shorter one can take its place. */
static void rename_inside(const struct file *file, const char *path, const char *shorter)
{
	size_t size, length = strlen(path) + 1;
	char *start = (char *)g_bytes_get_data(file->bytes, &size), *at = start;

	while (at && (at = memmem(at, size - (size_t)(at - start), path, length))) {
		memset(at, 0, length);
		g_strlcpy(at, shorter, length);
	}
}

static void add_program(struct folder_files *files, const struct image *image)
{
	g_autofree char *base = g_path_get_basename(image->path),
			*name = g_strconcat("./" PROGRAMS, base, NULL),
			*word = text_shell_words((const char *[]){ name, NULL });
	const struct file *data = g_tree_lookup(files->files, RECORDING_FILE) ?:
					  g_tree_lookup(files->files, RECORDING_FILE "/data");

	if (!g_path_is_absolute(image->path) || strlen(name) > strlen(image->path))
		return;
	take(files, name + strlen("./"), g_bytes_ref(image->bytes), 0777);
	folder_files_rename(files, image->path, word);
	if (data)
		rename_inside(data, image->path, name);
}

void folder_files_add_recording(struct folder_files *files, const struct recording *recording,
				bool programs)
{
	static const char *const names[] = { RECORDING_FILE,   RECORDING_SYMFS,	 RECORDING_PROGRAM,
					     RECORDING_STDERR, RECORDING_REPORT, ACCOUNT_FILE };

	table_for_each(name, names) {
		g_autofree char *path = g_build_filename(recording->folder, *name, NULL);

		folder_files_copy_tree(files, *name, path, NULL);
	}
	ptr_array_for_each(const struct image, image, recording->space->images)
		if (programs && !recording->has_symfs)
			add_program(files, image);
}

void folder_files_rename(struct folder_files *files, const char *path, const char *word)
{
	g_ptr_array_add(files->renames, text_shell_words((const char *[]){ path, NULL }));
	g_ptr_array_add(files->renames, g_strdup(word));
}

char *folder_files_relocate(const struct folder_files *files, const char *commands)
{
	char *text = g_strdup(commands);

	for (guint i = 0; i < files->renames->len; i += 2) {
		g_autofree char *old = text,
				*word = g_regex_escape_string(files->renames->pdata[i], -1),
				*pattern = g_strdup_printf("(?<!\\S)%s(?![^\\s);])", word);
		g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);

		text = g_regex_replace_literal(regex, old, -1, 0, files->renames->pdata[i + 1], 0,
					       NULL);
	}
	return text;
}

bool folder_files_may_write(const struct folder_files *files, const struct manifest *manifest,
			    GError **error)
{
	for (GTreeNode *node = g_tree_node_first(files->files); node; node = g_tree_node_next(node))
		if (!manifest_may_write(manifest, g_tree_node_key(node), error))
			return false;
	return true;
}

bool folder_files_write(const struct folder_files *files, const char *folder, GError **error)
{
	g_autoptr(Manifest) manifest = manifest_open(folder);

	for (GTreeNode *node = g_tree_node_first(files->files); node;
	     node = g_tree_node_next(node)) {
		const struct file *file = g_tree_node_value(node);

		if (!manifest_write(manifest, g_tree_node_key(node),
				    g_bytes_get_data(file->bytes, NULL),
				    g_bytes_get_size(file->bytes), file->mode, error))
			return false;
	}
	return true;
}
