/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "harness/recording/recording.h"
#include "src/base/manifest.h"

/* The files of a folder that works from any path, and on any machine. */
struct folder_files {
	GTree *files;	    /* by name */
	GPtrArray *renames; /* in pairs: a word in our own commands, and what it is in the folder */
};

struct folder_files *folder_files_new(void);
void folder_files_free(struct folder_files *files);

/* These replace a file of that name. A file that cannot be read is left out. */
void folder_files_add(struct folder_files *files, const char *name, const char *text, int mode);
void folder_files_copy(struct folder_files *files, const char *name, const char *path);

/*
 * Copies a file or all in a folder. A link that leads into /sys is left out; if @links is not NULL,
 * it gains the command that makes it.
 */
void folder_files_copy_tree(struct folder_files *files, const char *name, const char *path,
			    GString *links);

/* Adds the recording's files. With @programs, those come too, and perf.data names them by "./". */
void folder_files_add_recording(struct folder_files *files, const struct recording *recording,
				bool programs);

/* Has folder_files_relocate() write @word in place of @path. */
void folder_files_rename(struct folder_files *files, const char *path, const char *word);

/* A log of @commands, as they must read inside the folder. */
char *folder_files_relocate(const struct folder_files *files, const char *commands);

/* Fails if one of them would replace a file that @manifest does not list as it is. */
bool folder_files_may_write(const struct folder_files *files, const struct manifest *manifest,
			    GError **error);

/* Writes them through the folder's manifest, so nothing of the user's is replaced. */
bool folder_files_write(const struct folder_files *files, const char *folder, GError **error);

typedef struct folder_files FolderFiles;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FolderFiles, folder_files_free)
