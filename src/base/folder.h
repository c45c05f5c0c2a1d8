/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

/* The names in folder @path, sorted bytewise; NULL if it cannot be read. */
GPtrArray *folder_list(const char *path, GError **error);

/* A new folder for temporary files, by its absolute path. The janitor removes it if we die. */
char *folder_make_scratch(GError **error);

/* A temporary file for reading and writing, which is gone once it is closed. */
FILE *folder_nameless_file(GError **error);

/* Removes a folder that perfvet made, and all in it. Symbolic links are not followed. */
void folder_remove(const char *path);

/* Copies a file, atomically and with @mode, and makes the folders that lead to the copy. */
bool file_copy(const char *from, const char *to, int mode, GError **error);

/*
 * Waits until a program that we have written can be run. A child that another thread has started
 * meanwhile holds the file open for writing until its own exec.
 */
void file_await_runnable(const char *path);

/*
 * Waits until no other thread or process holds folder @path, and holds it until folder_unlock().
 * Gives up once @cancel_fd is readable; that may be -1.
 */
typedef int FolderLock;
FolderLock folder_lock(const char *path, int cancel_fd);
void folder_unlock(FolderLock lock);

G_DEFINE_AUTO_CLEANUP_FREE_FUNC(FolderLock, folder_unlock, -1)

/* The type of a lock that is held to the end of its block. */
#define held_lock G_GNUC_UNUSED g_auto(FolderLock)

/* Whether there is a file at @path with just these @bytes. */
bool file_holds(const char *path, GBytes *bytes);
