/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

/* The names in folder @path, sorted bytewise; NULL if it cannot be read. */
GPtrArray *folder_list(const char *path, GError **error);

/* A new folder for temporary files, by its absolute path. */
char *folder_make_scratch(GError **error);

/* A temporary file for reading and writing, which is gone once it is closed. */
FILE *folder_nameless_file(GError **error);

/* Removes a folder that perfvet made, and all in it. Symbolic links are not followed. */
void folder_remove(const char *path);

/* Copies a file, atomically and with @mode, and makes the folders that lead to the copy. */
bool file_copy(const char *from, const char *to, int mode, GError **error);

/* Waits until no other thread or process holds folder @path, and holds it until the result is
 * closed. */
int folder_lock(const char *path);
