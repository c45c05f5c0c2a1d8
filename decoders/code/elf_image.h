/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "src/model/image.h"

/* Reads a 64-bit x86 or Arm ELF file's segments, functions and variables with libelf. */
struct image *elf_image_load(const char *path, GError **error);
